"""The headers of an e-mail as text. Korean programs encode them in ways that the standard does not allow."""

import email.header
import email.utils
import re
from email.errors import HeaderParseError
from email.message import Message
from typing import cast

from xval.documents.layout import clean
from xval.documents.text import EncodingError, decoded

_ENCODED_WORD = r"=\?[\w*.:-]+\?[BbQq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*")  # a letter's bytes may span two
_LONGEST_HEADER = 20_000


def content_of(part: Message) -> bytes:
    """Decoded from base64 or quoted-printable, which the library skips if a space or remark follows the name."""
    if named := re.search(r"[\w-]+", raw_header(part, "Content-Transfer-Encoding")):
        part.replace_header("Content-Transfer-Encoding", named[0])
    return cast(bytes, part.get_payload(decode=True))


def raw_header(part: Message, name: str) -> str:
    return ", ".join(str(value) for key, value in part.raw_items() if key.lower() == name.lower())


def file_name(part: Message) -> str:
    """Asked of a copy in Latin-1, since the library would replace a name's raw Korean bytes."""
    copy = Message()
    for header in ("Content-Disposition", "Content-Type"):
        copy[header] = raw_header(part, header).encode("utf-8", "surrogateescape").decode("latin-1")
    name = copy.get_param("filename", header="Content-Disposition") or copy.get_param("name") or ""
    if isinstance(name, tuple):
        return _text(name[2].encode("latin-1"), name[0], None)
    return name.encode("latin-1").decode("ascii", "surrogateescape")


def words_of(raw: str, chosen: str | None, declared: str | None) -> str:
    """A header's value, whether it is in encoded words or in the raw bytes of the body's charset."""
    text = " ".join(_text(raw[:_LONGEST_HEADER].encode("utf-8", "surrogateescape"), chosen, declared).split())
    return " ".join(clean(_ENCODED_WORDS.sub(_decoded_words, text)).split())


def _decoded_words(words: re.Match[str]) -> str:
    try:
        pieces = email.header.decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(
        piece if isinstance(piece, str) else _text(piece, charset, None) for piece, charset in pieces
    )


def _text(data: bytes, chosen: str | None, declared: str | None) -> str:
    try:
        return decoded(data, chosen, declared).text
    except EncodingError:
        return data.decode(errors="replace")


def readable_date(written: str) -> str:
    """In the sender's own time zone. One that cannot be understood stays as it is."""
    try:
        return " ".join(email.utils.parsedate_to_datetime(written).strftime("%Y-%m-%d %H:%M %z (%A)").split())
    except (ValueError, OverflowError):
        return written
