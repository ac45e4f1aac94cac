"""E-mail in the Internet's format: who wrote to whom and when, the body, and the attachments."""

import base64
import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from functools import partial
from typing import cast

from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.translation import to_say
from xval.documents.layout import Layout
from xval.documents.readers.mail import bodies
from xval.documents.readers.mail.headers import content_of, file_name, raw_header, readable_date, words_of
from xval.documents.text import decoded

ENCRYPTED = to_say(
    "The e-mail is encrypted. Open it in your mail program, and save it as a PDF or paste its text."
)

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_NO_WORDS = re.compile(rb"(?i)<(?:style|title)[^<>]*+>[^<]*+|<[^<>]*+>|&nbsp;|\s+")
_MOST_LISTED = 50
_UNCHANGED = email.policy.default.clone(refold_source="none")


def read(data: bytes, encoding: str | None = None) -> tuple[Source, list[tuple[str, bytes]]]:
    """The message, and the name and content of each file that is attached to it."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again by a text editor
        data, encoding = decoded(data).text.encode(), "utf-8"
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not any(name in message for name in (*_HEADERS, "Content-Type")):
        raise InputError(
            "The file is not an e-mail: it has no sender. If it is plain text, rename it to end in .txt."
        )
    return read_message(message, encoding)


def read_message(message: Message, encoding: str | None = None) -> tuple[Source, list[tuple[str, bytes]]]:
    parts = list(_parts(message))
    declared = next(filter(None, (part.get_content_charset() for part in parts)), None)
    in_words = partial(words_of, chosen=encoding, declared=declared)
    has_page = any(part.get_content_type() == "text/html" for part in parts)
    texts, attached = [], []
    for number, part in enumerate(parts, 1):
        kind, name = part.get_content_type(), in_words(file_name(part))
        is_inline = part.get_content_disposition() != "attachment"
        if kind in bodies.KINDS and is_inline and not name:
            texts.append(part)
        elif kind == "message/rfc822":
            name = (
                name
                or in_words(raw_header(cast(Message, part.get_payload(0)), "Subject"))
                or f"part-{number}"
            )
            attached.append((name if name.lower().endswith(".eml") else f"{name}.eml", _content(part)))
        elif not _SIGNATURE.fullmatch(kind) and not (is_inline and has_page and _is_picture_with_id(part)):
            attached.append((name or f"part-{number}{mimetypes.guess_extension(kind) or ''}", _content(part)))
    headers = {name: in_words(raw_header(message, name)) for name in _HEADERS}
    headers["Date"] = readable_date(headers["Date"])
    headers["Attachments"] = ", ".join(name for name, _ in attached[:_MOST_LISTED])
    layout = Layout()
    layout.paragraph("\n".join(f"{name}: {value}" for name, value in headers.items() if value))
    codecs = [bodies.write(layout, part, _content(part), encoding) for part in texts]
    day = re.match(r"\d{4}-\d\d-\d\d", headers["Date"])
    details = {
        "title": headers["Subject"][:500],
        "date": day[0] if day else "",
        "encoding": "".join(codecs[:1]),
    }
    return layout.source(**details), attached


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
        children = sorted(readable, key=_richness)[-1:]
    for child in children:
        yield from _parts(child)


def _richness(body: Message) -> int:
    """A page that is only a picture says less than the plain text beside it."""
    if body.get_content_type() == "text/plain":
        return 1
    pages = [_content(part) for part in body.walk() if part.get_content_type() == "text/html"]
    has_words = not pages or any(_NO_WORDS.sub(b"", page) for page in pages)
    has_files = any(part.get_content_disposition() == "attachment" for part in body.walk())
    return 2 if has_words or has_files else 0


def _content(part: Message) -> bytes:
    if not part.is_multipart():
        return content_of(part)
    inner = cast(list[Message], part.get_payload())
    if "base64" in raw_header(part, "Content-Transfer-Encoding").lower():  # against the standard
        return base64.b64decode(inner[0].as_bytes())
    return b"".join(each.as_bytes(policy=_UNCHANGED) for each in inner)


def _is_picture_with_id(part: Message) -> bool:
    """An HTML body shows such a picture, which is mostly a logo. It is counted there as left out."""
    return part.get_content_maintype() == "image" and "Content-ID" in part
