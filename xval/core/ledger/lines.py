"""Writes the ledger's line for a figure, in pieces, so that a page can link each number to its place."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from string import Formatter
from typing import NamedTuple

from xval.core.ledger.amount import PERCENT, POINTS, TIMES
from xval.core.ledger.models import Figure, Gap, SourceNumber, Way
from xval.core.source import Excerpt
from xval.core.translation import say, to_say


class Piece(NamedTuple):
    text: str
    excerpt: Excerpt | None = None


LINES: dict[Way | Gap, str] = {
    Way.PRINTED: to_say("{figure}: {basis}, as printed"),
    Way.ROUNDED: to_say("{figure}: {basis}, rounded"),
    Way.COMPUTED: "{figure}: {basis}",
    Gap.NOT_IN_EVIDENCE: to_say("{figure}: not accounted for: the evidence does not give it"),
    Gap.NOT_IN_SOURCE: to_say("{figure}: not accounted for: the source does not give it"),
    Gap.OTHER_RESULT: to_say("{figure}: not accounted for: the source's figures give {result}"),
    Gap.OTHER_SCALE: to_say("{figure}: not accounted for: the source has another scale, {result}"),
    Gap.OTHER_CURRENCY: to_say("{figure}: not accounted for: the source has another currency for {result}"),
    Gap.OTHER_UNIT: to_say("{figure}: not accounted for: the source has another unit, {result}"),
    Gap.OTHER_SIGN: to_say("{figure}: not accounted for: the source has the opposite sign for {result}"),
    Gap.OTHER_DIRECTION: to_say("{figure}: not accounted for: the source goes the other way, {result}"),
    Gap.OTHER_YEAR: to_say("{figure}: not accounted for: the source gives {result} for {years}"),
    Gap.OTHER_PERIOD: to_say(
        "{figure}: not accounted for: the source gives {result} for another month or quarter"
    ),
    Gap.LEVEL_NOT_CHANGE: to_say(
        "{figure}: not accounted for: {result} is the new level in the source, not the change"
    ),
    Gap.OUTSIDE_BOUND: to_say("{figure}: not accounted for: the source gives {result}"),
    Gap.BAD_WORKING: to_say(
        "{figure}: not accounted for: the checker's sum does not follow from the evidence"
    ),
}
SAME_WORDS = to_say("{basis}: as printed")
SCALED = {
    10**3: to_say("{number} in thousands"),
    10**6: to_say("{number} in millions"),
    10**9: to_say("{number} in billions"),
}
OTHER_SCALE = to_say("{number} in units of {scale}")
VALUES = {
    "": "{value}",
    PERCENT: "{value}%",
    POINTS: to_say("{value} percentage points"),
    TIMES: to_say("{value} times"),
}
RESULT = to_say("{value}, from {basis}")


def line_of(figure: Figure) -> list[Piece]:
    basis = _basis(figure)
    result = basis
    if figure.calculation and figure.value is not None:
        value = say(VALUES[figure.unit], value=_digits(figure.value))
        result = _fill(say(RESULT), {"value": [Piece(value)], "basis": basis})
    years = ", ".join(map(str, sorted({year for number in figure.numbers for year in number.years})))
    same = figure.way == Way.PRINTED and [piece.text for piece in basis] == [figure.written]
    template = say(SAME_WORDS if same else LINES[figure.way or figure.gap or Gap.NOT_IN_EVIDENCE])
    values = {"figure": [Piece(figure.written)], "basis": basis, "result": result, "years": [Piece(years)]}
    return _fill(template, values)


def in_words(figure: Figure) -> str:
    return "".join(piece.text for piece in line_of(figure))


def _basis(figure: Figure) -> list[Piece]:
    """The source's numbers. A scale that they share is named once, and not at all for a ratio."""
    scales = {number.scale for number in figure.numbers}
    shared = scales.pop() if len(scales) == 1 else None
    slots = {
        str(index): _scaled(_linked(number), 1 if shared else number.scale)
        for index, number in enumerate(figure.numbers)
    }
    pieces = _fill(figure.calculation or ", ".join(f"{{{slot}}}" for slot in slots), slots)
    if not shared or shared == 1 or figure.unit:
        return pieces
    return _scaled([Piece("("), *pieces, Piece(")")] if figure.calculation else pieces, shared)


def _linked(number: SourceNumber) -> list[Piece]:
    return [Piece(number.written, number.excerpt)]


def _scaled(number: list[Piece], scale: int) -> list[Piece]:
    if scale == 1:
        return number
    return _fill(say(SCALED.get(scale, OTHER_SCALE)), {"number": number, "scale": [Piece(f"{scale:,}")]})


def _fill(template: str, values: Mapping[str, Sequence[Piece]]) -> list[Piece]:
    pieces = []
    for text, name, _, _ in Formatter().parse(template):
        pieces += [Piece(text), *(values[name] if name else ())]
    return [piece for piece in pieces if piece.text]


def _digits(value: float) -> str:
    """At least three digits that count: 10.4, 0.0312, 79,570,000."""
    places = max(0, 2 - floor(log10(abs(value)))) if value else 0
    digits = f"{value:,.{max(places, 1)}f}".rstrip("0").rstrip(".")
    return digits.replace("-", "−")
