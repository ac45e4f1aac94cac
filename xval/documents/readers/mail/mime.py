"""E-mail in the Internet's format: who wrote to whom and when, the body, and the attachments."""

import base64
import email
import email.header
import email.policy
import email.utils
import mimetypes
import re
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.message import Message
from typing import cast

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.layout import Layout, clean
from xval.documents.readers import markup
from xval.documents.readers.mail import bodies
from xval.documents.readers.rich_text import document as rich_text
from xval.documents.text import EncodingError, decoded, decoded_page

ENCRYPTED = "The e-mail is encrypted. Open it in your mail program, and save it as a PDF or paste its text."

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_ENCODED_WORD = r"=\?[\w*.:-]+\?[BbQq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*")  # a letter's bytes may span two
_LONGEST_HEADER = 20_000
_UNCHANGED = email.policy.default.clone(refold_source="none")


def read(data: bytes, encoding: str | None = None) -> tuple[Source, list[tuple[str, bytes]]]:
    """The message, and the name and content of each file that is attached to it."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again by a text editor
        data = decoded(data).text.encode()
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not any(name in message for name in (*_HEADERS, "Content-Type")):
        raise InputError(
            "The file is not an e-mail: it has no sender. If it is plain text, rename it to end in .txt."
        )
    return read_message(message, encoding)


def read_message(message: Message, encoding: str | None = None) -> tuple[Source, list[tuple[str, bytes]]]:
    parts = list(_parts(message))
    declared = next(filter(None, (part.get_content_charset() for part in parts)), None)

    def in_words(part: Message, name: str) -> str:
        return _words(_raw(part, name), encoding, declared)

    layout, attached, used = Layout(), [], ""
    headers = {name: in_words(message, name) for name in _HEADERS} | _dated(in_words(message, "Date"))
    layout.paragraph("\n".join(f"{name}: {value}" for name, value in headers.items() if value))
    for number, part in enumerate(parts, 1):
        kind, name = part.get_content_type(), _words(_file_name(part), encoding, declared)
        is_attached = part.get_content_disposition() == "attachment"
        if kind in ("text/plain", "text/html") and not name and not is_attached:
            decode = decoded_page if kind == "text/html" else decoded
            text, codec = decode(_content(part), encoding, part.get_content_charset())
            bodies.write(layout, part, text)
            used = used or codec
        elif kind == "text/rtf" and not name and not is_attached:
            markup.write(layout, rich_text.tree(_content(part)))
        elif kind.startswith("image/") and "Content-ID" in part and not is_attached:
            pass  # a picture that the body shows, and that is counted there
        elif kind == "message/rfc822":
            subject = in_words(cast(Message, part.get_payload(0)), "Subject")
            attached.append((f"{(name or subject or str(number)).removesuffix('.eml')}.eml", _content(part)))
        elif not _SIGNATURE.fullmatch(kind):
            attached.append((name or f"part-{number}{mimetypes.guess_extension(kind) or ''}", _content(part)))
    day = re.match(r"\d{4}-\d\d-\d\d", headers["Date"])
    return layout.source(title=headers["Subject"][:500], date=day[0] if day else "", encoding=used), attached


def _parts(part: Message) -> Iterator[Message]:
    """Of a body that comes as plain text and as HTML, the HTML: it has the tables, and shows what is struck."""
    if _SEALED.fullmatch(part.get_content_type()):
        raise InputError(ENCRYPTED)
    if part.get_content_maintype() != "multipart":
        yield part
        return
    if not part.is_multipart() or any(
        isinstance(fault, CloseBoundaryNotFoundDefect) for fault in part.defects
    ):
        raise InputError("The e-mail is damaged or cut off. Save it again from your mail program.")
    children = cast(list[Message], part.get_payload())
    if part.get_content_subtype() == "alternative":
        readable = [
            child
            for child in children
            if child.get_content_type().startswith(("multipart/", "text/html", "text/plain"))
            and (child.is_multipart() or _content(child).strip())
        ]
        children = sorted(readable, key=lambda child: child.get_content_type() != "text/plain")[-1:]
    for child in children:
        yield from _parts(child)


def _content(part: Message) -> bytes:
    if not part.is_multipart():
        return cast(bytes, part.get_payload(decode=True))
    inner = cast(list[Message], part.get_payload())
    if str(part.get("Content-Transfer-Encoding", "")).strip().lower() == "base64":  # against the standard
        return base64.b64decode(inner[0].as_bytes())
    return b"".join(each.as_bytes(policy=_UNCHANGED) for each in inner)


def _raw(part: Message, name: str) -> str:
    return ", ".join(str(value) for key, value in part.raw_items() if key.lower() == name.lower())


def _file_name(part: Message) -> str:
    """Asked of a copy in Latin-1, since the library would replace a name's raw Korean bytes."""
    copy = Message()
    for header in ("Content-Disposition", "Content-Type"):
        copy[header] = _raw(part, header).encode("utf-8", "surrogateescape").decode("latin-1")
    name = copy.get_param("filename", header="Content-Disposition") or copy.get_param("name") or ""
    if isinstance(name, tuple):
        return _text(name[2].encode("latin-1"), None, name[0])
    return name.encode("latin-1").decode("ascii", "surrogateescape")


def _words(raw: str, chosen: str | None, declared: str | None) -> str:
    """A header's value, whether it is in encoded words or in the raw bytes of the body's charset."""
    text = " ".join(_text(raw[:_LONGEST_HEADER].encode("utf-8", "surrogateescape"), chosen, declared).split())
    return " ".join(clean(_ENCODED_WORDS.sub(_decoded_words, text)).split())


def _decoded_words(words: re.Match[str]) -> str:
    try:
        pieces = email.header.decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(
        piece if isinstance(piece, str) else _text(piece, None, charset) for piece, charset in pieces
    )


def _text(data: bytes, chosen: str | None, declared: str | None) -> str:
    try:
        return decoded(data, chosen, declared).text
    except EncodingError:
        return data.decode(errors="replace")


def _dated(written: str) -> dict[str, str]:
    """In the sender's own time zone."""
    try:
        return {
            "Date": email.utils.parsedate_to_datetime(written)
            .strftime("%Y-%m-%d %H:%M %z (%A)")
            .replace("  ", " ")
        }
    except (ValueError, OverflowError):
        return {}
