"""Reads a PDF or a picture, and recognises the pages that need it.

A picture is made into a PDF, and the PDF reader names the pages without text. For each of those, `ink` and
`ground` isolate the letters, `regions` cuts them into lines and cells, and Tesseract reads each piece.
`text_layer` writes the words invisibly onto the page, and the PDF is read again. That PDF is stored with the
source, so highlighting needs no second recognition.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.translation import to_say
from xval.documents.isolation import AT_A_TIME, by_name, isolated, keeping_processes
from xval.documents.scans import language_data
from xval.documents.scans.limits import PAGES, require_few_pages

Progress = Callable[[int, int], None]  # the pages that are done, and those that need recognition

_NOTHING = to_say(
    "No text could be recognised (OCR) in the file: its pages are empty, or the scan or picture is too poor. "
    "Use a sharper copy, or paste its text."
)
_MOST_FAILED_PAGES = 2  # that crash or pass a limit; they stay unread
_RECOGNISERS = AT_A_TIME - 1  # so that a long scan keeps nobody's other files waiting
_TURNS = threading.BoundedSemaphore(_RECOGNISERS)


def read_pages(data: bytes, *, is_picture: bool = False, progress: Progress | None = None) -> Source:
    """The source, with its PDF. `progress` is called on the caller's thread, and may raise to stop the work."""
    pdf = isolated(by_name, "xval.documents.scans.pictures:as_pdf", data) if is_picture else data
    source = _read(pdf)
    numbers = _step("not_blank", pdf, source.unread_pages) if source.unread_pages else []
    if len(numbers) > PAGES and len(source.unread_pages) < len(source.page_starts):
        return source  # with its typeset pages, and the others named as unread
    require_few_pages(len(numbers))
    folder = language_data.folder()
    if numbers and folder and (layers := _recognise(pdf, numbers, folder, progress or (lambda *_: None))):
        source = _read(_step("with_layers", pdf, layers))
    if len(source.unread_pages) == len(source.page_starts):
        if numbers and not folder:
            raise InputError(
                "The file is a scan or a picture. {steps}", steps=InputError(language_data.HOW_TO_GET)
            )
        raise InputError(_NOTHING)
    return source


def _read(pdf: bytes) -> Source:
    source: Source = isolated(by_name, "xval.documents.readers.pdf:read", pdf)
    return replace(source, pdf=pdf)


def _step(name: str, *arguments: Any) -> Any:
    return isolated(by_name, f"xval.documents.scans.pages:{name}", *arguments)


def _recognise(pdf: bytes, numbers: Sequence[int], folder: Path, progress: Progress) -> dict[int, Any]:
    """The text layer of each page that has legible words. The limits on time and memory hold for each page."""

    def layer_of(number: int) -> Any:
        with _TURNS:
            return _step("recognised_layer", pdf, number, folder)

    layers, failed = {}, 0
    progress(0, len(numbers))
    pool = ThreadPoolExecutor(_RECOGNISERS)
    try:
        with keeping_processes():
            pages = {pool.submit(layer_of, number): number for number in numbers}
            for done, page in enumerate(as_completed(pages), 1):
                try:
                    layers[pages[page]] = page.result()
                except InputError:
                    if (failed := failed + 1) > _MOST_FAILED_PAGES:
                        raise
                progress(done, len(numbers))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return {number: layer for number, layer in sorted(layers.items()) if layer}
