"""RTF as a stream of groups, control words and text. The text is already decoded by its font's code page."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from xval.core.errors import InputError
from xval.documents.isolation import DAMAGED

OPEN, CLOSE, TEXT = "{", "}", ""

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}]++)++)|\\(.)|([{}])", re.DOTALL
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_CHARSETS = {
    **{0: 1252, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 255: 850},
}
_CHARACTERS = {
    **{"~": "\xa0", "_": "-", "-": "", "tab": " ", "emspace": " ", "enspace": " ", "qmspace": " "},
    **{"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"},
    **{"ldblquote": "“", "rdblquote": "”"},
}
_DEEPEST = 1_000


class Token(NamedTuple):
    word: str  # a control word, or OPEN, CLOSE or TEXT
    number: int | None = None
    text: str = ""
    font: str = ""


@dataclass
class _Group:
    font: int = -1  # the default one
    fallback: int = 1  # how many characters follow each \u, for programs that know no Unicode
    double_byte: bool = False
    in_font_table: bool = False


def tokens(data: bytes) -> Iterator[Token]:
    """Raises InputError for a file that is cut off."""
    groups, at, to_skip = [_Group()], data.index(b"{"), 0
    fonts = _Fonts()
    while match := _TOKEN.search(data, at):
        at, group = match.end(), groups[-1]
        word, number = (match[1] or match[4] or b"").decode("latin-1"), int(match[2]) if match[2] else None
        if match[5] == b"{":
            if len(groups) > _DEEPEST:
                break
            groups.append(replace(group))
            to_skip = 0
            yield Token(OPEN)
        elif match[5]:
            groups.pop()
            to_skip = 0
            yield Token(CLOSE)
            if len(groups) == 1:
                return
        elif match[3]:
            raw = _ESCAPE.sub(
                lambda found: bytes([int(found[1], 16)]) if found[1] else found[2] or b"", match[3]
            )
            raw, to_skip = raw[to_skip:], max(0, to_skip - len(raw))
            if raw:
                yield fonts.text(raw, group)
        elif word == "bin":
            at += max(0, number or 0)
        elif word == "u" and number is not None:
            to_skip = group.fallback
            yield Token(TEXT, text=chr(number % 0x10000), font=fonts.name(group))
        elif word in _CHARACTERS:
            yield Token(TEXT, text="" if to_skip else _CHARACTERS[word])
            to_skip = max(0, to_skip - 1)
        else:
            fonts.obey(word, number or 0, group)
            yield Token("par" if word in "\r\n" else word, number)
    raise InputError(DAMAGED)


class _Fonts:
    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._codecs: dict[int, str] = {}
        self._default_font, self._default_codec = 0, "cp1252"

    def obey(self, word: str, number: int, group: _Group) -> None:
        match word:
            case "f":
                group.font = number
            case "plain":
                group.font, group.double_byte = -1, False
            case "uc":
                group.fallback = max(0, number)
            case "dbch" | "loch" | "hich":
                group.double_byte = word == "dbch"
            case "fonttbl":
                group.in_font_table = True
            case "panose" | "falt" | "fname":
                group.in_font_table = False
            case "deff":
                self._default_font = number
            case "mac":
                self._default_codec = "mac-roman"
            case "ansicpg":
                self._default_codec = _codec(number)
            case "fcharset" if number == 77:
                self._codecs[group.font] = "mac-roman"
            case "fcharset" if number == 2:  # symbols, each at its own byte
                self._codecs[group.font] = "latin-1"
            case "fcharset" if number in _CHARSETS:
                self._codecs[group.font] = _codec(_CHARSETS[number])

    def name(self, group: _Group) -> str:
        return self._names.get(self._font(group), "").partition(";")[0].strip()

    def text(self, raw: bytes, group: _Group) -> Token:
        codec = self._codecs.get(self._font(group), self._default_codec)
        text = raw.decode(
            self._default_codec if group.double_byte and codec == "cp1252" else codec, "replace"
        )
        if group.in_font_table:
            self._names[group.font] = (self._names.get(group.font, "") + text)[:100]
        return Token(TEXT, text=text, font=self.name(group))

    def _font(self, group: _Group) -> int:
        return self._default_font if group.font < 0 else group.font


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return "cp1252"
