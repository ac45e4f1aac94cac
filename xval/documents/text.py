"""Bytes to text."""

import re
from typing import NamedTuple

from w3lib.encoding import html_to_unicode, resolve_encoding

from xval.core.errors import InputError
from xval.core.translation import to_say

# What an editor can pick, by Python's name for it. `say` gives its name in words.
ENCODINGS = {
    "utf-8": to_say("Unicode (UTF-8)"),
    "cp949": to_say("Korean (CP949, EUC-KR)"),
    "cp1252": to_say("Western (Windows-1252)"),
    "utf-16-le": to_say("Unicode (UTF-16)"),
    "utf-16-be": to_say("Unicode (UTF-16, big-endian)"),
    "mac-roman": to_say("Western (Mac)"),
    "cp850": to_say("Western (DOS)"),
    "cp1250": to_say("Central European (Windows-1250)"),
    "cp1251": to_say("Cyrillic (Windows-1251)"),
    "cp1253": to_say("Greek (Windows-1253)"),
    "cp1254": to_say("Turkish (Windows-1254)"),
    "cp1255": to_say("Hebrew (Windows-1255)"),
    "cp1256": to_say("Arabic (Windows-1256)"),
    "cp932": to_say("Japanese (Shift JIS)"),
    "euc_jp": to_say("Japanese (EUC-JP)"),
    "gb18030": to_say("Simplified Chinese (GB18030)"),
    "big5hkscs": to_say("Traditional Chinese (Big5)"),
}
_SENT_UNASKED = ("iso-8859-1", "us-ascii")  # by servers and mail programs, whatever the text is in
_NOT_IN_BROWSERS = ("cp850", "iso-2022-kr", "utf-7", "utf-32")
# The library prefers the scripts of a site's country. For this one, "£66" and "5µg" are Western, and
# a word of Korean is still Korean.
_AS_IF_FROM = "http://example.us"
_NO_TEXT = "\0\1\2\3\4\5\6\7\b\ufffd"
# A dash or curly quotation mark, an accent within a word, three syllables, or a word of Cyrillic or Greek.
_IN_UTF_8 = re.compile(
    rb"\xe2\x80[\x90-\xa6]|[a-z]\xc3[\xa0-\xbf][ -~]|(?:[\xea-\xed][\x80-\xbf]{2}){3}|(?:[\xce-\xd1][\x80-\xbf]){5}"
)


class EncodingError(InputError):
    """The bytes are not text in the encoding that was guessed or given. Another one may read them."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> str:
    """The text exactly as it was saved. Raises EncodingError where the bytes are not text."""
    return decoded(data).text


def decoded(data: bytes, chosen: str | None = None, declared: str | None = None) -> Decoded:
    """The text and its encoding, as a browser finds them. Raises EncodingError where the result is garbled.

    The first of these holds: a byte order mark, the `chosen` encoding, the one that a header has `declared`,
    the one that a page or XML declares itself, UTF-8, and Firefox's guess.
    """
    label = (chosen or ("" if declared in _SENT_UNASKED else declared) or "").lower()
    if label in _NOT_IN_BROWSERS:
        return Decoded(data.decode(label, "replace"), label)
    encoding, text = html_to_unicode(f"text/plain; charset={label}", data, url=_AS_IF_FROM)
    if not chosen:
        _require_legible(data, text, encoding)
    return Decoded(text, encoding)


def require_known(encoding: str | None) -> None:
    if encoding and encoding.lower() not in _NOT_IN_BROWSERS and not resolve_encoding(encoding):
        raise InputError(
            'There is no encoding "{encoding}". Some that are known: {known}.',
            encoding=encoding,
            known=", ".join(ENCODINGS),
        )


def _require_legible(data: bytes, text: str, encoding: str) -> None:
    if sum(map(text.count, _NO_TEXT)) - data.count("\ufffd".encode()) > 1 + len(text) // 50:
        raise EncodingError(
            "The file holds binary data, or text in an encoding that could not be told. "
            "Pick its encoding, or save it as UTF-8 text."
        )
    if not encoding.startswith("utf") and _IN_UTF_8.search(data):
        before, fault, _ = data.decode(errors="replace").partition("\ufffd")
        if not fault:
            raise EncodingError(
                "The file is in UTF-8, but declares another encoding. Pick the encoding UTF-8."
            )
        raise EncodingError(
            "The file has mixed encodings: it is in UTF-8, but part of line {number:,} is not. "
            "Correct that line, and save the file as UTF-8 text.",
            number=1 + before.count("\n"),
        )
