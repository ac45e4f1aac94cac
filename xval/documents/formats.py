"""What a file really is, judged by its content, and the refusals that need no parser."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from xval.core import limits
from xval.core.errors import InputError
from xval.documents.isolation import DAMAGED

UNPACKED_BYTES = 300 * 1024**2
PASSWORD = (
    "The file is encrypted and needs a password. Open it, save a copy without the password, and add that."
)

KINDS = {
    **{suffix: suffix for suffix in ("pdf", "docx", "hwp", "hwpx", "pptx", "xlsx", "html", "csv")},
    **{"htm": "html", "xhtml": "html", "mhtml": "mhtml", "mht": "mhtml", "tsv": "csv"},
    **{"md": "text", "markdown": "text", "txt": "text"},
}
_NAMES = {
    "pdf": "a PDF",
    "docx": "a Word document",
    "hwp": "a Hangul document",
    "hwpx": "a Hangul document",
    "pptx": "a PowerPoint presentation",
    "xlsx": "an Excel workbook",
    "html": "a web page",
    "txt": "plain text",
}
_ZIP_PARTS = {
    "word/document": "docx",
    "ppt/presentation": "pptx",
    "xl/workbook.xml": "xlsx",
    "Contents/section": "hwpx",
}
_OLE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyphei", re.DOTALL
)
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html)", re.I
)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name before each refusal."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def require_small_enough(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {limits.FILE_BYTES // 1024**2} MB. "
            "Split it into smaller parts."
        )


def kind_of(name: str, data: bytes) -> str:
    """One of the values of `KINDS`. Raises InputError for a file that cannot be read as its name says."""
    require_small_enough(len(data))
    if not data.strip():
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    suffix = PurePath(name).suffix.lower().lstrip(".")
    named = KINDS.get(suffix)
    real = "pdf" if named == "pdf" and b"%PDF-" in data[:1024] else _content(data)
    if named is None:
        return real if real != "txt" else "text"
    if real == named or {real, named} == {"hwp", "hwpx"}:
        return real
    if real in ("txt", "html") and named in ("text", "csv", "html", "mhtml"):
        return named
    if real == "txt" and re.search(rb"[\x00-\x08]", data[:4096]):
        raise InputError(DAMAGED)
    raise InputError(
        f"The file is mislabelled: its name ends in .{suffix}, but it is {_NAMES[real]}. "
        f"Rename it to end in .{real}, or download it again."
    )


def _content(data: bytes) -> str:
    if _PDF.match(data):
        return "pdf"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_content(data)
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(PASSWORD)
        if b"HWP Document File" in data and "WordDocument".encode("utf-16-le") not in data:
            return "hwp"
        raise InputError(
            "The file is in an old Office format (.doc, .xls or .ppt), or is damaged. "
            "Open it and save it as .docx, .xlsx, .pptx or PDF."
        )
    if data.startswith((b"{\\rtf", b"HWP Document File")):
        raise InputError(
            "The file is in RTF or an old Hangul format. Open it and save it as .docx, .hwpx or PDF."
        )
    if _PICTURE.match(data):
        raise InputError("The file is a picture, which has no text. Run text recognition (OCR) on it first.")
    return "html" if _WEB_PAGE.match(data) else "txt"


def _zip_content(data: bytes) -> str:
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise InputError(DAMAGED) from None
    if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {UNPACKED_BYTES // 1024**2} MB. "
            "Split it into smaller parts."
        )
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(PASSWORD)
    for part, kind in _ZIP_PARTS.items():
        if any(entry.filename.startswith(part) for entry in entries):
            return kind
    raise InputError(
        "The file is a ZIP archive, or a document in a format that xval does not read. "
        "Unpack it, or save the document as PDF or .docx."
    )
