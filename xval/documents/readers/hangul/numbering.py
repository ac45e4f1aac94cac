"""The paragraph numbers that Hangul draws but does not store."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from dochan.model.document import Paragraph

from xval.documents.readers.numerals import count_item, spelled
from xval.documents.readers.trees import Item

OUTLINE, NUMBER, BULLET = 1, 2, 3
# HWPX names a style of number, and HWP gives its position in this table.
NUMBER_STYLES = {
    "DIGIT": "decimal",
    "CIRCLED_DIGIT": "decimalEnclosedCircle",
    "ROMAN_CAPITAL": "upperRoman",
    "ROMAN_SMALL": "lowerRoman",
    "LATIN_CAPITAL": "upperLetter",
    "LATIN_SMALL": "lowerLetter",
    "CIRCLED_LATIN_CAPITAL": "circledUpperLetter",
    "CIRCLED_LATIN_SMALL": "circledLowerLetter",
    "HANGUL_SYLLABLE": "ganada",
    "CIRCLED_HANGUL_SYLLABLE": "circledGanada",
    "HANGUL_JAMO": "chosung",
    "CIRCLED_HANGUL_JAMO": "circledChosung",
    "HANGUL_PHONETIC": "koreanDigital",
    "IDEOGRAPH": "ideographDigital",
}


class Level(NamedTuple):
    form: str = ""  # such as "^1.^2.", where ^2 stands for the number of the second level
    style: str = "decimal"
    start: int = 1


class Head(NamedTuple):
    """How the paragraphs of one shape are numbered."""

    kind: int
    design: int
    depth: int


class Numbering:
    """A parser fills in the definitions, and then has each paragraph counted in order."""

    def __init__(self) -> None:
        self.heads: dict[int, Head] = {}  # by paragraph shape
        self.designs: dict[int, dict[int, Level]] = {}
        self.outline = 1  # the design of the current section's outline
        self._counts: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        self._items: dict[int, tuple[Any, Item]] = {}

    def next_item(self, shape: int) -> Item | None:
        kind, design, depth = self.heads.get(shape, Head(0, 0, 0))
        if kind not in (OUTLINE, NUMBER):
            return Item("•", 0, False) if kind == BULLET else None
        design = self.outline if kind == OUTLINE else design
        levels, counts = defaultdict(Level, self.designs.get(design, {})), self._counts[kind, design]
        count_item(counts, depth, lambda at: levels[at].start)

        def number(code: re.Match[str]) -> str:
            if code[1] in "nN":  # the whole path, as in 1.2.3
                return ".".join(str(counts[at]) for at in range(depth + 1)) + ("." if code[1] == "N" else "")
            at = int(code[1]) - 1
            return spelled(counts.get(at, 1), levels[at].style)

        return Item(re.sub(r"\^(10|[1-9nN])", number, levels[depth].form), depth, True)

    def attach(self, item: Item | None, elements: list[Any], shape: int) -> list[Any]:
        """Gives the item to the text among the elements that the library made of one paragraph."""
        if item:
            elements = elements or [Paragraph(para_shape_id=shape)]
            for own in [e for e in elements if isinstance(e, Paragraph) and e.para_shape_id == shape][:1]:
                self._items[id(own)] = own, item  # kept alive, so that its id stays its own
        return elements

    def item_of(self, paragraph: Any) -> Item | None:
        return self._items.get(id(paragraph), (None, None))[1]
