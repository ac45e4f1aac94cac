"""Files to sources."""

import os
import re
import stat
import unicodedata
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from xval.core import limits
from xval.core.errors import InputError
from xval.core.notices import Progress
from xval.core.source import Source
from xval.documents.delimited import guess_rows
from xval.documents.formats import KINDS, kind_of, naming, require_small_enough
from xval.documents.isolation import isolated
from xval.documents.layout import Layout, clean, require_short_enough
from xval.documents.text import decoded, decoded_page

SUFFIXES: tuple[str, ...] = tuple(KINDS)

_READERS = {
    "pdf": "pdf",
    "docx": "word",
    "hwp": "hangul",
    "hwpx": "hangul",
    "pptx": "slides",
    "xlsx": "workbook",
    "html": "web_page",
    "mhtml": "web_archive",
}


def read_source(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """The text of a file. Raises InputError, naming the file, the cause and the way out."""
    return read_bytes(Path(path).name, file_bytes(path), encoding, report)


def file_bytes(path: str | Path) -> bytes:
    """A file's content, within the limit on its size."""
    with naming(str(path)):
        try:
            path = os.path.expanduser(path)
            details = os.stat(path)
            if stat.S_ISDIR(details.st_mode):
                raise InputError("This is a folder (a directory), not a file. Choose a file inside it.")
            require_small_enough(details.st_size)
            with open(path, "rb") as file:
                return file.read(limits.FILE_BYTES + 1)  # a pipe states no size
        except FileNotFoundError:
            raise InputError("The file was not found. Check its name and its folder.") from None
        except OSError as error:
            raise InputError(
                f"The file could not be opened ({error.strerror}). "
                "Close it in other programs and check that you may read it."
            ) from None


def read_bytes(name: str, data: bytes, encoding: str | None = None, report: Progress | None = None) -> Source:
    """Like `read_source`, for an upload or a download. Safe to call from several threads.

    `encoding` is the editor's choice or an HTTP header's charset, and bears only on text formats.
    `report` is told how a slow reading is going.
    """
    name = unicodedata.normalize("NFC", name)
    with naming(name):
        kind = kind_of(name, data)
        source = _read(kind, data, encoding, report or (lambda _: None))
        require_short_enough(len(source.text))
        if not re.search(r"\w", source.text):
            raise InputError(
                "The file is empty: it holds no text. If its words are in pictures, "
                "run text recognition (OCR) on it first."
            )
    return replace(source, name=name, pdf=data if kind == "pdf" else None)


def _read(kind: str, data: bytes, encoding: str | None, report: Progress) -> Source:
    if kind not in ("text", "csv", "html"):
        return isolated(_parse, kind, data)
    text, encoding = (decoded_page if kind == "html" else decoded)(data, encoding)
    source = Source(clean(text)) if kind == "text" else isolated(_parse, kind, text.encode())
    return replace(source, encoding=encoding)


def _parse(kind: str, data: bytes) -> Source:
    """A reader of a text format is given UTF-8, whatever the text itself declares."""
    if kind == "csv":
        text, layout = data.decode(), Layout()
        require_short_enough(len(text) - sum(map(text.count, ' \t\r\n,;|"')))  # before the slow part
        layout.sheet((row.number, row.cells) for row in guess_rows(text))
        return layout.source(page_unit="sheet")
    source: Source = import_module(f"xval.documents.readers.{_READERS[kind]}").read(data)
    return source
