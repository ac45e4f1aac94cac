"""What a file really is, judged by its content, and the refusals that need no parser."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

from xval.core import limits
from xval.core.errors import InputError
from xval.core.translation import to_say
from xval.documents.isolation import DAMAGED

UNPACKED_BYTES = 300 * 1024**2
PASSWORD = to_say(
    "The file is encrypted and needs a password. Open it, save a copy without the password, and add that."
)

_PICTURES = ("png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif")
KINDS = {
    **{suffix: suffix for suffix in ("pdf", "docx", "doc", "rtf", "odt", "hwp", "hwpx", "pptx", "odp")},
    **{suffix: suffix for suffix in ("xlsx", "xls", "ods", "csv", "html", "epub", "eml", "msg")},
    **{"htm": "html", "xhtml": "html", "mhtml": "mhtml", "mht": "mhtml", "tsv": "csv"},
    **{"srt": "subtitles", "vtt": "subtitles", "md": "text", "markdown": "text", "txt": "text"},
    **dict.fromkeys(_PICTURES, "picture"),
}
TEXT_KINDS = ("text", "csv", "html", "mhtml", "eml", "subtitles")
# Programs export web pages, RTF and plain text under these names, and Word and Excel open them all.
_LOOSE_NAMES = ("doc", "rtf", "xls")
_FAMILIES = (
    {"docx", "doc", "rtf", "odt"},
    {"xlsx", "xls", "ods", "xml_workbook"},
    {"hwp", "hwpx"},
    {"eml", "msg"},
)
_NAMES = {
    "pdf": to_say("a PDF"),
    **dict.fromkeys(("docx", "doc"), to_say("a Word document")),
    "rtf": to_say("a rich text document"),
    "odt": to_say("an OpenDocument text"),
    "ods": to_say("an OpenDocument spreadsheet"),
    "odp": to_say("an OpenDocument presentation"),
    **dict.fromkeys(("hwp", "hwpx"), to_say("a Hangul document")),
    "pptx": to_say("a PowerPoint presentation"),
    **dict.fromkeys(("xlsx", "xls", "xml_workbook"), to_say("an Excel workbook")),
    "epub": to_say("an e-book"),
    **dict.fromkeys(("html", "mhtml"), to_say("a web page")),
    "eml": to_say("an e-mail"),
    "msg": to_say("an Outlook e-mail"),
    "subtitles": to_say("a subtitle file"),
    "picture": to_say("a picture"),
    "text": to_say("plain text"),
}
_ENDINGS = {
    "xml_workbook": "xls",
    "subtitles": "srt",
    "picture": "png",
    "text": "txt",
}  # of others, their kind
_ZIP_PARTS = {
    "word/document": "docx",
    "ppt/presentation": "pptx",
    "xl/workbook.xml": "xlsx",
    "Contents/section": "hwpx",
}
_ZIP_TYPES = {
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
    b"application/epub+zip": "epub",
}
_OLE = b"\xd0\xcf\x11\xe0"
# Outermost first: an e-mail may hold a document, and a document a workbook.
_OLE_STREAMS = {
    "__properties_version1.0": "msg",
    "PowerPoint Document\0": "ppt",
    "WordDocument\0": "doc",
    "HwpSummaryInformation": "hwp",
    "Workbook\0": "xls",
    "Book\0": "xls",
}
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\x00|MM\x00[*+]|RIFF....WEBP|....ftyphei|BM....\x00{4}", re.DOTALL
)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_PROLOGUE = r"\s*+(?:<(?:\?|!--)[^>]*+>\s*+)*+"
_WEB_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html)", re.IGNORECASE)
_WEB_FRAGMENT = re.compile(rf"{_PROLOGUE}<(?:table|meta|head|body|style|div|p|h\d)\b", re.IGNORECASE)
_XML_WORKBOOK = re.compile(rf"{_PROLOGUE}<(?:ss:)?Workbook\b")
_OFFICE_XML = re.compile(rf"{_PROLOGUE}<(?:w:wordDocument|pkg:package|office:document)\b")
_MAIL_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++", re.ASCII)
_SUBTITLES = re.compile(r"WEBVTT|\s*+\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name before each refusal."""
    try:
        yield
    except InputError as error:
        error.args, error.values = (
            (to_say("{name}: {error}"),),
            {"name": name, "error": InputError(*error.args, **error.values)},
        )
        raise


def all_of(refusals: Iterable[InputError]) -> InputError:
    """One error that gives each of them a line."""
    return InputError(_Lines(refusals))


class _Lines(list[InputError]):
    def __str__(self) -> str:
        return "\n".join(map(str, self))


def require_small_enough(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            "The file is larger than the limit of {limit} MB. Split it into smaller parts.",
            limit=limits.FILE_BYTES // 1024**2,
        )


def kind_of(name: str, data: bytes) -> str:
    """One of the values of `KINDS`. Raises InputError for a file that cannot be read as its name says."""
    require_small_enough(len(data))
    if not data.strip():
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    suffix = PurePath(name).suffix.lower().lstrip(".")
    named = KINDS.get(suffix)
    real = "pdf" if named == "pdf" and b"%PDF-" in data[:1024] else _content(data, named)
    if named in (None, real) or any({real, named} <= family for family in _FAMILIES):
        return real
    if named in _LOOSE_NAMES:
        return "csv" if (named, real) == ("xls", "text") else real
    if named in TEXT_KINDS and real in TEXT_KINDS:
        return real if real in ("subtitles", "mhtml", "eml") and named != "mhtml" else named
    if real == "text" and re.search(rb"[\x00-\x08]", data[:4096]):
        raise InputError(DAMAGED)
    raise InputError(
        "The file is mislabelled: its name ends in .{suffix}, but it is {kind}. "
        "Rename it to end in .{ending}, or download it again.",
        suffix=suffix,
        kind=InputError(_NAMES[real]),
        ending=_ENDINGS.get(real, real),
    )


def _content(data: bytes, named: str | None) -> str:
    if _PDF.match(data):
        return "pdf"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_content(data)
    if data.startswith(_OLE):
        return _ole_content(data, named)
    if _RTF.match(data):
        return "rtf"
    if data.startswith(b"HWP Document File"):
        raise InputError("The file is in an old Hangul format. Open it and save it as .hwpx or PDF.")
    return "picture" if _PICTURE.match(data) else _text_content(data, named)


def _text_content(data: bytes, named: str | None) -> str:
    # Markup is ASCII, which this leaves standing in every encoding.
    start = data[:65_536].replace(b"\0", b"").replace(b"\r\n", b"\n").decode("ascii", "ignore")
    if _WEB_PAGE.match(start) or (named in _LOOSE_NAMES and _WEB_FRAGMENT.match(start)):
        return "html"
    if _XML_WORKBOOK.match(start):
        return "xml_workbook"
    if named in _LOOSE_NAMES and _OFFICE_XML.match(start):
        raise InputError(
            "The file is in an XML format that xval does not read. Open it and save it as .docx or PDF."
        )
    if _SUBTITLES.match(start):
        return "subtitles"
    headers = match[0].lower() if (match := _MAIL_HEADERS.match(start)) else ""
    if re.search(r"^(?:mime-version|message-id|received):", headers, re.MULTILINE):
        is_page = "multipart/related" in headers and not re.search(
            r"^(?:to|received):", headers, re.MULTILINE
        )
        return "mhtml" if is_page and named != "eml" else "eml"
    return "text"


def _ole_content(data: bytes, named: str | None) -> str:
    held = [kind for stream, kind in _OLE_STREAMS.items() if stream.encode("utf-16-le") in data]
    held += ["hwp"] if b"HWP Document File" in data else []
    if named in held:
        return str(named)
    if "msg" not in held and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(PASSWORD)
    if not held:
        raise InputError(DAMAGED)
    if held[0] == "ppt":
        raise InputError("The file is in an old Office format (.ppt). Open it and save it as .pptx or PDF.")
    return held[0]


def _zip_content(data: bytes) -> str:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise InputError(DAMAGED) from None
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
        raise InputError(
            "The file unpacks to more than the limit of {limit} MB. Split it into smaller parts.",
            limit=UNPACKED_BYTES // 1024**2,
        )
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(PASSWORD)
    declared = _declared_type(archive)
    for media_type, kind in _ZIP_TYPES.items():
        if declared.startswith(media_type):
            return kind
    for part, kind in _ZIP_PARTS.items():
        if any(entry.filename.startswith(part) for entry in entries):
            return kind
    raise InputError(
        "The file is a ZIP archive, or a document in a format that xval does not read. "
        "Unpack it, or save the document as PDF or .docx."
    )


def _declared_type(archive: zipfile.ZipFile) -> bytes:
    if "mimetype" not in archive.namelist():
        return b""
    try:
        with archive.open("mimetype") as part:
            return part.read(100).strip()
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        raise InputError(DAMAGED) from None
