"""Files to sources."""

import os
import re
import stat
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

from xval.core import limits
from xval.core.errors import InputError
from xval.core.notices import Code, Progress, notice
from xval.core.source import LeftOut, Omission, Source
from xval.documents.formats import KINDS, TEXT_KINDS, kind_of, naming, require_small_enough
from xval.documents.isolation import by_name, isolated
from xval.documents.layout import clean, require_short_enough
from xval.documents.scans.reading import read_pages
from xval.documents.text import decoded

SUFFIXES: tuple[str, ...] = tuple(KINDS)

_READERS = {
    "docx": "word",
    "hwp": "hangul",
    "hwpx": "hangul",
    "pptx": "slides",
    "xlsx": "workbook",
    "csv": "delimited_sheet",
    "html": "web_page",
    "mhtml": "web_archive",
    "eml": "mail.mime",
    "msg": "mail.outlook",
    "subtitles": "subtitles",
    "doc": "old_word.document",
    "rtf": "rich_text.document",
    "xls": "old_workbook",
    "xml_workbook": "xml_workbook",
    "odt": "open_document.text",
    "odp": "open_document.slides",
    "ods": "open_document.sheets",
    "epub": "ebook",
}
MOST_ATTACHMENTS = 50
_DEEPEST_ATTACHMENT = 8

Attached = list[tuple[str, bytes]]  # each file's name and content


def read_source(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """The text of a file. Raises InputError, naming the file, the cause and the way out."""
    source = read_bytes(Path(path).name, data := file_bytes(path), encoding, report)
    return replace(source, original=(source.hash, data))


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
                "The file could not be opened ({cause}). "
                "Close it in other programs and check that you may read it.",
                cause=error.strerror,
            ) from None


def read_bytes(name: str, data: bytes, encoding: str | None = None, report: Progress | None = None) -> Source:
    """Like `read_source`, for an upload or a download. Safe to call from several threads.

    `encoding` is the editor's choice or an HTTP header's charset, and bears only on text formats.
    `report` is told how a slow reading is going.
    """
    return _Reading(report or (lambda _: None)).file(name, data, encoding)


class _Reading:
    """One file. The attachments of an e-mail, and of the e-mails in it, share its limits."""

    def __init__(self, report: Progress) -> None:
        self._report = report
        self._attachments = 0
        self._characters = 0

    def file(self, name: str, data: bytes, encoding: str | None = None, depth: int = 0) -> Source:
        name = unicodedata.normalize("NFC", name)
        with naming(name):
            source, attached = self._content(kind_of(name, data), data, encoding)
            require_short_enough(self._characters + len(source.text))
            if not re.search(r"\w", source.text):
                raise InputError(
                    "The file is empty: it holds no text. If its words are in pictures, "
                    "save it as a PDF, and xval will recognise them."
                )
        self._characters += len(source.text)
        return self._with_attachments(replace(source, name=name), attached, depth + 1)

    def _content(self, kind: str, data: bytes, encoding: str | None) -> tuple[Source, Attached]:
        if kind in ("eml", "msg"):
            message, attached = _parsed(kind, data, encoding) if kind == "eml" else _parsed(kind, data)
            return message, attached
        if kind == "mhtml":
            return _parsed(kind, data, encoding), []
        if kind in ("pdf", "picture"):
            return read_pages(data, is_picture=kind == "picture", progress=self._recognising), []
        if kind not in TEXT_KINDS:
            return _parsed(kind, data), []
        if kind == "text":  # guessing an encoding is slow, and no character takes more than four bytes
            require_short_enough(len(data) // 4)
        text, encoding = decoded(data, encoding)
        source = Source(clean(text)) if kind == "text" else _parsed(kind, text.encode())
        return replace(source, encoding=encoding), []

    def _recognising(self, done: int, total: int) -> None:
        self._report(notice(Code.RECOGNISING, done=done, total=total))

    def _with_attachments(self, source: Source, attached: Attached, depth: int) -> Source:
        read = [(name, self._attachment(name, data, depth)) for name, data in attached]
        unread = tuple(name for name, attachment in read if attachment is None)
        omitted = [Omission(LeftOut.ATTACHMENTS, len(unread), unread)] if unread else []
        attachments = tuple(attachment for _, attachment in read if attachment)
        return replace(source, attachments=attachments, left_out=(*source.left_out, *omitted))

    def _attachment(self, name: str, data: bytes, depth: int) -> Source | None:
        self._attachments += 1
        if self._attachments > MOST_ATTACHMENTS or depth > _DEEPEST_ATTACHMENT:
            return None
        try:
            return self.file(name, data, depth=depth)
        except InputError:
            return None


def _parsed(kind: str, data: bytes, *choices: Any) -> Any:
    """A reader of CSV, HTML or subtitles is given UTF-8, whatever the text itself declares."""
    return isolated(by_name, f"xval.documents.readers.{_READERS[kind]}:read", data, *choices)
