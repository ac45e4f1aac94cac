"""Reads the amounts and dates of a sentence, in English and Korean."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from xval.core.ledger.amount import PERCENT, POINTS, Amount, Bound, Movement, Role
from xval.core.ledger.bounds import bound_after, bound_before, precision
from xval.core.ledger.dates import Date, dates_in
from xval.core.ledger.figures import RANGE, Numeral, implied_numerals, last_place, stated_numerals
from xval.core.ledger.movement import movement_around
from xval.core.ledger.names import names_in
from xval.core.ledger.plain import Plain
from xval.core.ledger.polarity import polarity_around
from xval.core.ledger.positions import is_position, may_be_position
from xval.core.ledger.ratios import ratios_in
from xval.core.ledger.units import BASIS_POINTS, CENTS, TIME_UNITS, currencies_in, marks_around
from xval.core.source import Span

_LONGEST_NUMERAL = 100
_RATIO_WORDS = {
    "half",
    "절반",
    "twice",
    "doubled",
    "tripled",
}  # where they are figures, they are read as ratios
_SIGN_BEFORE = re.compile(r"(?:(?<![\w%)])(?<![\d%] )[-–△]|\b(?:minus|negative) |(?:마이너스|영하) ?)\Z")
_SCALED = re.compile(r"\d.*[a-z천만억조]|illion|thousand")
_NO_AMOUNT = re.compile(
    r"(?<![\d.])(?:1 ?년|한 해) ?(?:전|새|사이|만에|동안)|\bone year (?:earlier|ago|before)|\bone-(?:time|off|on-one)"
    r"|(?:(?<=\bthe )|(?<=\bthe other ))two\b(?! (?:hundred|thousand|[mb]illion)|-)|\(1,000\)|'000"
)
_AGE_GROUP = re.compile(r"[1-9]0(?:s\b|대(?= ?(?:초반|중반|후반|남|여|청년|직장인|[a-z]씨)))")
_ARTICLE = re.compile(r"\ban?\b(?= [a-z])")
_SPACED_THOUSANDS = re.compile(
    r"(?<![\w.,:/])(?<![.,]\d )(?<![.,]\d\d )(?<![.,]\d{3} )\d{1,3}(?: \d{3}){1,5}(?!\d|,\d{3}| \d)"
)
_COLUMNS = re.compile(r"\d{3}(?: [1-9]\d\d)+")
_CENT_CURRENCIES = currencies_in("$ € £")


class Reading(NamedTuple):
    """Spans refer to `plain`."""

    plain: Plain
    amounts: list[Amount]
    dates: list[Date]


def read(text: str) -> Reading:
    plain = Plain(text)
    dates = dates_in(plain)
    taken = bytearray(len(plain.text))

    def take(span: Span) -> bool:
        is_free = 1 not in taken[span.start : span.end]
        if is_free:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
        return is_free

    for span in [*(date.span for date in dates), *(name.span for name in names_in(plain))]:
        take(span)
    for idiom in _NO_AMOUNT.finditer(plain.text):
        take(Span(*idiom.span()))
    ratios = [
        _in_its_sentence(plain, ratio, ratio.span.end) for ratio in ratios_in(plain.text) if take(ratio.span)
    ]
    numerals = [
        numeral
        for numeral in stated_numerals(_with_thousands_joined(plain, taken))
        if not taken[numeral.span.start]
        and numeral.written not in _RATIO_WORDS
        and len(numeral.written) <= _LONGEST_NUMERAL
    ]
    readings = [list(_readings(plain, numeral)) for numeral in numerals]
    for first, second in pairwise(readings):
        if RANGE.fullmatch(plain.text, first[0].span.end, second[0].span.start):
            first[:] = [_as_start_of_range(amount, second[0]) for amount in first]
    amounts = [*ratios, *(amount for amounts in readings for amount in amounts)]
    return Reading(plain, sorted(amounts, key=lambda amount: amount.span), dates)


def implied_amounts(plain: Plain) -> list[Amount]:
    """What a source may mean without stating it, such as 2 by "both" and 1 by "a"."""
    words = [
        Amount(
            numeral.span,
            Fraction(value),
            noun=plain.after(numeral.span.end, 5).strip(),
            is_implied=True,
            is_position=is_position(plain, numeral.span),
        )
        for numeral in implied_numerals(plain)
        for value in numeral.readings
    ]
    articles = [Amount(Span(*a.span()), Fraction(1), is_implied=True) for a in _ARTICLE.finditer(plain.text)]
    return words + articles


def _with_thousands_joined(plain: Plain, taken: bytearray) -> str:
    """The text with "1 200" spelled "1,200", so that it does not also hold a 200."""

    letters = list(plain.text)
    for match in _SPACED_THOUSANDS.finditer(plain.text):
        start, end = match.span()
        start = taken.rfind(1, start, end) + 2 if taken[start] else start  # "on May 12 300 people marched"
        first, last = plain.original_span(Span(min(start, end), end))
        written, ends_line = plain.original[first:last], plain.original[last : last + 1] in "\r\n"
        is_row = ends_line and _COLUMNS.fullmatch(written)  # of a table that has lost its layout
        if not is_row and not re.search(r"[\t\n]|  ", written):
            letters[start:end] = plain.text[start:end].replace(" ", ",")
    return "".join(letters)


def _readings(plain: Plain, numeral: Numeral) -> Iterator[Amount]:
    before, after = plain.before(numeral.span.start), plain.after(numeral.span.end)
    marks = marks_around(before, after)
    start, end = numeral.span.start - marks.before, numeral.span.end + marks.after
    mark = plain.text[start : numeral.span.start]
    sign = _SIGN_BEFORE.search(plain.before(start))
    start -= len(sign[0]) if sign else 0
    negative = (
        bool(sign)
        or mark.endswith(("-", "("))
        or (before.endswith("(") and after.startswith(")") and bool(marks.after))
    )
    if mark.endswith("(") and after.startswith(")"):
        end += 1
    is_scaled = bool(_SCALED.search(numeral.written))
    values = sorted(map(Fraction, numeral.readings), reverse=True)
    for value in values[:1] if is_scaled and marks.currencies else values:
        # A reading without the numeral's scale, or with its neighbour's, moves the last digit too.
        unscaled = values[0 if is_scaled else -1]
        place = Fraction(last_place(numeral.written)) * (value / unscaled if unscaled else 1)
        amount = Amount(
            Span(start, end),
            value,
            precision(value, place),
            marks.unit,
            noun=plain.after(end, 5).strip(),
            currencies=marks.currencies,
            negative=negative,
            is_scaled=is_scaled,
            is_position=is_position(plain, numeral.span),
            may_be_position=may_be_position(plain, numeral.span),
        )
        if amount.unit in (BASIS_POINTS, CENTS):
            yield _in_its_sentence(plain, _in_usual_unit(amount), numeral.span.end)
        yield _in_its_sentence(plain, amount, numeral.span.end)


def _in_usual_unit(amount: Amount) -> Amount:
    """25 basis points are 0.25 points, and 45 cents are $0.45."""
    hundredth = replace(amount, value=amount.value / 100, step=amount.step / 100)
    if amount.unit == CENTS:
        return replace(hundredth, unit="", currencies=_CENT_CURRENCIES)
    return replace(hundredth, unit=POINTS)


def _in_its_sentence(plain: Plain, amount: Amount, number_end: int) -> Amount:
    """Adds the bound, the direction and the polarity that the words around the amount give it."""
    start, end = amount.span
    bound, length = bound_before(plain.before(start))
    if amount.unit in TIME_UNITS and plain.before(start).endswith("over "):
        bound = Bound.AT_LEAST  # "over three years" may mean during them
    if _AGE_GROUP.match(plain.text, start):
        bound, amount = Bound.JUST_OVER, replace(amount, unit="year")
    following = bound_after(plain.after(number_end), plain.after(end))
    before, after = plain.before(start - length, 160), plain.after(end, 60)
    movement = movement_around(before, after)
    if plain.before(start).endswith(("+", "▲")):
        movement = Movement(Role.CHANGE, 1)
    if amount.negative and movement.role == Role.CHANGE:  # "growth of -5%" is a fall
        movement = Movement(Role.CHANGE, -1)
    is_money = amount.unit not in (PERCENT, POINTS) and movement.role != Role.CHANGE
    return replace(
        amount,
        span=Span(start - length, end),
        bound=bound if following == Bound.NONE else following,
        movement=movement,
        polarity=polarity_around(before[-70:], after) if is_money else 0,
    )


def _as_start_of_range(first: Amount, second: Amount) -> Amount:
    """In "10 to 15%", the first number has the second one's unit."""
    if first.unit or first.currencies:
        return first
    return replace(first, unit=second.unit, currencies=second.currencies)
