"""A page's characters, as a reader sees them."""

import re
import sys
from collections import defaultdict
from collections.abc import Mapping
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.drawing import Drawing, bounds
from xval.documents.readers.pdf.gauge import Gauge
from xval.documents.readers.symbols import as_drawn

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, after which it omits the line break
GONE = "\uffff"  # in place of a character that is struck out, hidden or made up

_SYMBOL_FONT = re.compile(
    r"(?:[A-Z]{6}\+)?(?:(Symbol)(?:MT|PS|\b)|StandardSym|(OpenSymbol)|(Wingdings|Webdings)[- ]?([23])?)"
)
_PRIVATE_OR_LATIN = re.compile("[\uf020-\uf0ffA-Za-z\xb5]")
_DRAWN_HYPHEN = re.compile(r"\xad(?=\.?\d)")  # some fonts give a soft one, and "25-36" would read as 2536
_BOXES_AND_BULLETS = "\uf0a7\uf0a8\uf0d8\uf0fb\uf0fc\uf0fd\uf0fe"
_NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"\b(?:the|of|and|to|in|is|for|that|with|de|la|der|und)\b", re.IGNORECASE)
_TWICE = re.compile(rf"([^\s{GONE}])\1")
_ALL_TWICE = re.compile(rf"([^\s{GONE}])\1([^\s{GONE}])\2")
_FEW = 40  # objects in such fonts; PDFium searches the whole page for the text of each
_MICRO, _MU = "\xb5", "\u03bc"


class Shown(NamedTuple):
    """What is to be read of a page."""

    text: str  # one character for each of PDFium's indexes
    patches: Mapping[
        int, list[int]
    ] = {}  # the indexes of a correction, by that of the first one that it covers
    hidden_passages: int = 0


def characters(textpage: Any, fonts: Mapping[int, int]) -> str:
    """The page's text, one character for each of PDFium's character indexes. `fonts` are by text object."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range(errors="replace")
    if len(text) != count:  # the quick way skips some characters, and the boxes would drift
        codes = map(native.character_code, repeat(native.pointer_to(textpage.raw)), range(count))
        text = "".join(map(chr, map(min, codes, repeat(sys.maxunicode))))
    text = _DRAWN_HYPHEN.sub("-", text.replace("\x02", HYPHEN))
    names = {font: name for font in set(fonts.values()) if (name := _symbol_font(font))}
    symbolic = {item: names[font] for item, font in fonts.items() if font in names} if names else {}
    return _with_symbols(native.pointer_to(textpage.raw), text, symbolic) if symbolic else text


def is_gibberish(textpage: Any, text: str) -> bool:
    marks = len("".join(text.split()))
    if len(_NO_LETTER.findall(text)) > 0.3 * marks:
        return True
    sample = [at for at in range(0, len(text), len(text) // 40 + 1) if not text[at].isspace()]
    unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(textpage.raw, at) == 1 for at in sample)
    # Old TeX fonts have no map either, but their codes are ASCII and read well.
    return unmapped > 0.4 * len(sample) and len(_COMMON_WORD.findall(text)) * 150 < marks


def without_copies(text: str, gauge: Gauge) -> str:
    """A browser draws an outlined letter twice, in two fonts, so that 150 would read as 115500."""

    def is_copy(at: int) -> bool:
        style, other = gauge.style(at), gauge.style(at + 1)
        return (
            style is not other and abs(gauge.left(at, style) - gauge.left(at + 1, style)) < 0.05 * style.size
        )

    if not any(is_copy(run.start()) for run in _ALL_TWICE.finditer(text)):
        return text
    return _TWICE.sub(lambda pair: pair[1] + GONE if is_copy(pair.start()) else pair[0], text)


def without_repeated_forms(text: str, textpage: Any, drawing: Drawing) -> str:
    """A browser draws what is under a mask twice, in two forms at the same place."""
    forms = [texts for texts in drawing.texts[1:] if texts.items]
    if len({len(texts.items) for texts in forms}) == len(forms):
        return text
    places = defaultdict(list)
    for at, holder in enumerate(native.character_objects(textpage)[: len(text)]):
        places[holder].append(at)
    marks, seen = list(text), set()
    for texts in forms:
        own = [at for item in texts.items for at in places[item]]
        content = "".join(text[at] for at in own).replace(" ", ""), *bounds(texts.pointers, texts.matrix)
        for at in own if content in seen else ():
            marks[at] = GONE
        seen.add(content)
    return "".join(marks)


def whole(text: str) -> str:
    """Characters past U+FFFF arrive in two halves."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _symbol_font(font: int) -> str:
    match = _SYMBOL_FONT.match(native.name_of_font(font).decode("latin-1"))
    return (" ".join(filter(None, match.groups())) or "Symbol") if match else ""


def _as_drawn(mark: str, font: str) -> str:
    """LibreOffice's OpenSymbol stands in for all of these fonts, and the codes are still theirs."""
    if font == "OpenSymbol":
        return (
            mark
            if mark.isalpha()
            else as_drawn(mark, "Wingdings" if mark in _BOXES_AND_BULLETS else "Symbol")
        )
    return _MU if mark == _MICRO else as_drawn(mark, font)


def _with_symbols(handle: native.Pointer, text: str, fonts: dict[int, str]) -> str:
    """These fonts have no Latin letters, so a PDF that gives "m" for one of theirs shows "μ"."""
    used = "".join(native.text_of_object(item, handle) for item in fonts) if len(fonts) < _FEW else text
    if not (suspects := set(_PRIVATE_OR_LATIN.findall(used))):
        return text

    def drawn(match: re.Match[str]) -> str:
        font = fonts.get(native.character_object(handle, match.start()))
        return _as_drawn(match[0], font) if font else match[0]

    return re.sub(f"[{''.join(suspects)}]", drawn, text)
