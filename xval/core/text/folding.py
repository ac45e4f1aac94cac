"""Removes typography from a text, and keeps the way back to the original offsets.

Rules that depend on a character's neighbours are applied first, by substitutions that keep the
text's length. After that each character folds alone, so one running total maps the offsets.
"""

import html
import re
import unicodedata
from functools import cache

import numpy as np

from xval.core.source import Span

DASHES = "-‐‑‒–—―−﹘﹣－⁃"
QUOTES = "\"'`´‘’‚‛“”„‟«»‹›′″「」『』〝〞＂＇ʼ｢｣"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufffe\x02"

# Noncharacters, which Unicode reserves for a program's inner use.
_PAD, _GAP, _SIGN = "\ufdd0", "\ufdd1", "\ufdd2"
_BLANK = rf"[\s|{INVISIBLE}{_PAD}]"  # the bar between table cells is layout, like a space
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# A wrong encoding leaves U+FFFD for a curly quotation mark or a dash. Before a number it may have
# been a sign or a currency, so there it stays.
_LOST_MARK = re.compile(
    r"(?=\ufffd)(?<!\ufffd)(?:(?P<dash>(?<=\w)\ufffd{1,3}(?!(?:[stdm]|re|ve|ll)\b)(?=\w)|(?<=\s)\ufffd{1,3}(?=\s))"
    r"|\ufffd{1,3}(?![\d\ufffd]))"
)
_QUOTE_RUN = re.compile(rf"[{QUOTES}](?:{_BLANK}*[{QUOTES}])+")
_NUMBER_GAP = re.compile(
    rf"[\d₀-₉][.,]?[{INVISIBLE}{_PAD}]*[\s|](?={_BLANK}*[.,]?\d)"
)  # "1 2" is not "12", "1. 2" is not "1.2", and "1 .2" is neither
_NUMBER_DASH = re.compile(rf"[{DASHES}](?={_BLANK}*[$€£¥₩.]?\d)")
_DASH = re.compile(rf"[{DASHES}]")
_LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d_])[-‐‑]\s|[\ufffe\x02\u00ad]")
_LOOKALIKES = {"⁄": "/", "∼": "~", "〜": "~", "ㆍ": "·", "・": "·", "‧": "·", "∙": "·", "。": "."}


class Folded:
    """`text` is the folded form of `original`.

    Dashes between words are left out of it, since one at a line's end may or may not belong to the
    word. `dashes` gives their places, for a match to compare.
    """

    def __init__(self, original: str) -> None:
        self.original = original
        self.plain = _LOST_MARK.sub(
            _guess_mark, _ENTITY.sub(_decode_entity, original)
        )  # as long as the original
        marked = _QUOTE_RUN.sub(lambda run: '"'.ljust(len(run[0]), _PAD), self.plain)
        marked = _NUMBER_GAP.sub(lambda gap: gap[0][:-1] + _GAP, marked)
        self._marked = _NUMBER_DASH.sub(_SIGN, marked)

        codes = np.frombuffer(self._marked.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        table = {int(code): _fold_character(chr(code)) for code in np.flatnonzero(np.bincount(codes))}
        lengths = np.zeros(max(table, default=0) + 1, dtype=np.uint8)
        lengths[list(table)] = [len(folded) for folded in table.values()]
        self.text = self._marked.translate(table)
        self._ends = np.cumsum(lengths[codes], dtype=np.int32)

    def original_span(self, start: int, end: int) -> Span:
        first, last = self._origin(start), self._origin(end - 1) + 1
        while self._marked[last : last + 1] == _PAD:
            last += 1
        return Span(first, last)

    def splits_character(self, position: int) -> bool:
        """Whether `position` lies inside a ligature, a syllable, or a letter with its accent."""
        if not 0 < position < len(self.text):
            return False
        following = self.text[position]
        return (
            self._origin(position) == self._origin(position - 1)
            or unicodedata.combining(following) > 0
            or "\u1160" <= following <= "\u11ff"
        )

    def dashes(self, start: int, end: int) -> tuple[set[int], set[int]]:
        """Where, counted from `start`, a dash must stand, and where one may."""
        first, last = self.original_span(start, end)
        dashes = {match.start() for match in _DASH.finditer(self._marked, first, last)}
        optional = {match.start() for match in _LINE_END_HYPHEN.finditer(self._marked, first, last)}
        certain = {int(self._ends[at]) - start for at in dashes - optional}
        return certain, certain | {int(self._ends[at]) - start for at in optional}

    def _origin(self, position: int) -> int:
        return int(self._ends.searchsorted(np.int32(position), side="right"))


def plain_text(text: str) -> str:
    """The text as a reader sees it: entities decoded, invisible marks gone, letters composed."""
    return unicodedata.normalize("NFC", re.sub(f"[{INVISIBLE}{_PAD}]", "", _ENTITY.sub(_decode_entity, text)))


def _decode_entity(entity: re.Match[str]) -> str:
    return html.unescape(html.unescape(entity[0])).ljust(len(entity[0]), _PAD)


def _guess_mark(lost: re.Match[str]) -> str:
    return ("—" if lost["dash"] else "'").ljust(len(lost[0]), _PAD)


@cache
def _fold_character(character: str) -> str:
    if character in (_GAP, _SIGN):
        return " " if character == _GAP else "-"
    if (
        character.isspace()
        or character in INVISIBLE + DASHES + _PAD + "|"
        or unicodedata.category(character) == "Cf"
    ):
        return ""
    if character in QUOTES:
        return '"'
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    parts = unicodedata.decomposition(character).split()
    # Exponents, fractions and circled numbers would turn into other numbers: 10² is not 102.
    if character in "⁺⁻" or (unicodedata.category(character) == "No" and parts[:1] != ["<sub>"]):
        return character
    if parts:
        return "".join(_fold_character(chr(int(part, 16))) for part in parts if part[0] != "<")
    return "" if "\ufe00" <= character <= "\ufe0f" else unicodedata.normalize("NFD", character.casefold())
