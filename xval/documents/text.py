"""Bytes to text."""

import codecs
import re
from typing import NamedTuple

from xval.core.errors import InputError

# What an editor can pick, by Python's name for it.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp949": "Korean (CP949, EUC-KR)",
    "cp1252": "Western (Windows-1252)",
    "utf-16-le": "Unicode (UTF-16)",
    "utf-16-be": "Unicode (UTF-16, big-endian)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
}
_ONLY_IN_MAIL = ("iso-2022-kr", "utf-7")  # browsers refuse these
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class EncodingError(InputError):
    """The bytes are not text in the encoding that was guessed or given. Another one may read them."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> str:
    """The text exactly as it was saved. Raises EncodingError where the bytes are not text."""
    return decoded(data).text


def decoded(data: bytes, chosen: str | None = None, declared: str | None = None) -> Decoded:
    """The text and its encoding. Raises EncodingError where the bytes are not text.

    A byte order mark outranks the `chosen` encoding, and that the one which the file has `declared`.
    An editor that saves a file anew leaves the old declaration in it, so that holds only where it fits.
    """
    if data.startswith(_BYTE_ORDER_MARKS):
        return _guessed(data)
    if codec := _codec(chosen):
        return Decoded(data.decode(codec, "replace"), codec)
    if (codec := _codec(declared)) and data.count(b"\0") <= 1 + len(data) // 50:  # or it is UTF-16
        in_utf_8 = _is_mostly_utf_8(data)
        codec = "utf-8" if in_utf_8 else codec
        text = data.decode(codec, "replace")
        if in_utf_8 or text.count("\ufffd") * 20 <= len(text) - len(text.encode("ascii", "ignore")):
            return Decoded(text, codec)
    return _guessed(data)


def decoded_page(data: bytes, chosen: str | None = None, declared: str | None = None) -> Decoded:
    """Like `decoded`, for HTML or XML, which may declare its encoding in its first lines."""
    from w3lib.encoding import html_body_declared_encoding

    return decoded(data, chosen, declared or html_body_declared_encoding(data))


def require_known(encoding: str | None) -> None:
    if encoding and not _codec(encoding):
        raise InputError(f'There is no encoding "{encoding}". Some that are known: {", ".join(ENCODINGS)}.')


def _guessed(data: bytes) -> Decoded:
    marked = data.startswith(_BYTE_ORDER_MARKS)
    wide = b"\0" in data or (marked and not data.startswith(codecs.BOM_UTF8))
    if not wide and _fits(data, "utf-8"):
        return Decoded(data.decode("utf-8-sig"), "utf-8")
    if not wide and (marked or _is_mostly_utf_8(data)):
        number = 1 + data.decode(errors="replace").partition("\ufffd")[0].count("\n")
        raise EncodingError(
            f"The file has mixed encodings: it is in UTF-8, but part of line {number:,} is not. "
            "Correct that line, and save the file as UTF-8 text."
        )
    from charset_normalizer import from_bytes

    candidates = _UNICODE if wide else _legacy_candidates(data)
    # Text is never too untidy to be read: the measure of untidiness only ranks the candidates.
    best = from_bytes(data, cp_isolation=candidates, threshold=5, preemptive_behaviour=False).best()
    if best is None or len(re.findall("[\0-\b\ue000-\uefff]", str(best)[:4096])) > len(data[:4096]) / 50:
        raise EncodingError(
            "The file holds binary data, or text in an encoding that could not be told. Save it as UTF-8 text."
        )
    return Decoded(str(best), codecs.lookup(best.encoding).name)


def _legacy_candidates(data: bytes) -> list[str]:
    """On a word or two the library errs both ways: "It’s" as "It뭩", and "원" as "¿ø"."""
    if not re.search(rb"[\xa1-\xfe]{2}", data):
        return ["cp1252"]
    if _fits(data, "euc-kr") and re.search("[가-힣]", data.decode("euc-kr")):
        return ["cp949"]
    # No Western word is made of accented letters alone.
    is_cyrillic = len(re.findall(rb"[\x81-\xff]{5,}", data[:65_536])) > 1 + data[:65_536].count(b" ") // 10
    return ["cp949", "cp1251" if is_cyrillic else "cp1252"]


def _codec(label: str | None) -> str | None:
    """As browsers read a label: "euc-kr" and "ks_c_5601-1987" mean CP949. None for an unknown one."""
    if not label or label in ENCODINGS:
        return label or None
    if label.lower() in _ONLY_IN_MAIL:
        return label.lower()
    from w3lib.encoding import resolve_encoding

    name = resolve_encoding(label)
    return codecs.lookup(name).name if name else None


def _fits(data: bytes, codec: str) -> bool:
    try:
        data.decode(codec)
    except UnicodeError:
        return False
    return True


def _is_mostly_utf_8(data: bytes) -> bool:
    """Other encodings pass for UTF-8 here and there, a word or two of Korean most easily."""
    text = data.decode(errors="replace")
    faults = text.count("\ufffd")
    letters = len(text) - len(text.encode("ascii", "ignore")) - faults
    if _fits(data, "euc-kr"):
        return not faults and (letters > 3 or bool(re.search("[\xa0-\xff]", text)))
    return letters >= max(faults, 1) or bool(re.search("[–—‘’“”]", text))
