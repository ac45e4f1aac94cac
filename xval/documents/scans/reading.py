"""Reads a PDF or a picture, and recognises the pages that need it."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.isolation import AT_A_TIME, by_name, isolated
from xval.documents.scans import language_data

Progress = Callable[[int, int], None]  # the pages that are done, and those that need recognition

_NOTHING = (
    "No text could be recognised (OCR) in the file: its pages are empty, or the scan or picture is too poor. "
    "Use a sharper copy, or paste its text."
)
_MOST_PAGES_A_PROCESS = 4
_RECOGNISERS = AT_A_TIME - 1  # so that a long scan keeps nobody's other files waiting
_TURNS = threading.BoundedSemaphore(_RECOGNISERS)


def read_pages(data: bytes, *, is_picture: bool = False, progress: Progress | None = None) -> Source:
    """The source, with its PDF. `progress` is called on the caller's thread, and may raise to stop the work."""
    pdf = isolated(by_name, "xval.documents.scans.pictures:as_pdf", data) if is_picture else data
    source = _read(pdf)
    numbers = _step("not_blank", pdf, source.unread_pages) if source.unread_pages else []
    folder = language_data.folder()
    if numbers and folder and (layers := _recognise(pdf, numbers, folder, progress or (lambda *_: None))):
        source = _read(_step("with_layers", pdf, layers))
    if len(source.unread_pages) == len(source.page_starts):
        missing = f"The file is a scan or a picture. {language_data.HOW_TO_GET}"
        raise InputError(missing if numbers and not folder else _NOTHING)
    return source


def _read(pdf: bytes) -> Source:
    source: Source = isolated(by_name, "xval.documents.readers.pdf:read", pdf)
    return replace(source, pdf=pdf)


def _step(name: str, *arguments: Any) -> Any:
    return isolated(by_name, f"xval.documents.scans.pages:{name}", *arguments)


def _recognise(pdf: bytes, numbers: Sequence[int], folder: Path, progress: Progress) -> dict[int, Any]:
    """The text layer of each page that has legible words."""

    def layers_of(batch: Sequence[int]) -> Any:
        with _TURNS:
            return _step("layers_of", pdf, batch, folder)

    size = min(_MOST_PAGES_A_PROCESS, len(numbers) // (4 * _RECOGNISERS) + 1)
    layers: dict[int, Any] = {}
    progress(0, len(numbers))
    pool = ThreadPoolExecutor(_RECOGNISERS)
    try:
        batches = [pool.submit(layers_of, numbers[at : at + size]) for at in range(0, len(numbers), size)]
        for batch in as_completed(batches):
            layers |= batch.result()
            progress(len(layers), len(numbers))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return {number: layers[number] for number in numbers if layers[number]}
