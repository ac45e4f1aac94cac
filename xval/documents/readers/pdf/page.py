"""What stands on a page, whether it was read from a text layer or recognised in a picture.

Lengths are in points. x runs along the text and y upwards, so a rotated page reads like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float  # of the font
    bold: bool = False
    indexes: Sequence[int] = ()  # for each character of `text`, where its reader can find it again


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    upright: bool
    bold: bool


class Rule(NamedTuple):
    """A drawn line. A level one is at the height `at`, and an upright one at that distance from the left."""

    level: bool
    at: float
    start: float
    end: float


@dataclass
class Page:
    lines: list[Line]
    height: float
    recognised: bool = False


def recognised_page(lines: Sequence[Sequence[Word]], height: float, rules: Sequence[Rule] = ()) -> Page:
    """A page from lines of recognised words, in reading order."""
    return Page([line_of(words) for words in lines if words], height, recognised=True)


def line_of(words: Sequence[Word]) -> Line:
    longest = max(words, key=lambda word: len(word.text))
    text = " ".join(word.text for word in words)
    bold = all(word.bold for word in words)
    return Line(text, words[0].left, words[-1].right, longest.baseline, longest.size, True, bold)
