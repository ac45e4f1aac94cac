"""Which year a sentence gives each of its amounts."""

import re
from bisect import bisect_left
from dataclasses import replace

from xval.core.ledger.amount import Amount, Role
from xval.core.ledger.dates import Date
from xval.core.ledger.reading import Reading
from xval.core.source import Span

_YEAR_FOLLOWS = re.compile(
    r"(?: (?!(?:from|than|over|since|and|but|compared|versus|to|while|after|before|with)\b)[a-z-]+){0,5}?"
    r" (?:in|for|during|at|as of)(?: (?:the|fiscal|financial|years?|ended|ending|end|of|to)){0,5} (?:fy ?)?"
)
# "(2018: $5m)", and Korean, which puts the year first.
_YEAR_PRECEDES = re.compile(r": |(?!.*(?:보다|대비|비해|이후|부터|이래|[된한] ))[가-힣 ]{1,25}")
_FARTHEST = 80


def with_years(reading: Reading) -> list[Amount]:
    """The amounts, each with its own year and with the years of the others."""
    dates = [date for date in reading.dates if date.years]
    spans = sorted({amount.span for amount in reading.amounts})
    if "respectively" in reading.plain.text:
        years = _in_the_same_order(reading, spans, dates)
    else:
        starts = [date.span.start for date in dates]
        years = {
            amount.span: _beside(reading.plain.text, amount, dates, bisect_left(starts, amount.span.end))
            for amount in reading.amounts
        }
    all_years = frozenset().union(*years.values())
    return [
        replace(amount, years=own, other_years=all_years - own) if (own := years.get(amount.span)) else amount
        for amount in reading.amounts
    ]


def _beside(text: str, amount: Amount, dates: list[Date], following: int) -> frozenset[int]:
    span = amount.span
    # In "2024년 매출은 50억에서 56억으로", the year is not that of the starting point.
    reach = 5 if amount.movement.role == Role.START else _FARTHEST
    for date in dates[following : following + 1]:
        if date.span.start - span.end < _FARTHEST and _YEAR_FOLLOWS.fullmatch(
            text, span.end, date.span.start
        ):
            return date.years
    for date in dates[max(0, following - 1) : following]:
        if span.start - date.span.end < reach and _YEAR_PRECEDES.fullmatch(text, date.span.end, span.start):
            return date.years
    return frozenset()


def _in_the_same_order(reading: Reading, spans: list[Span], dates: list[Date]) -> dict[Span, frozenset[int]]:
    """As in "$5m and $4m in 2019 and 2018, respectively"."""
    kinds = {(amount.unit, amount.currencies) for amount in reading.amounts}
    if len(spans) != len(dates) or len(kinds) > 1:
        return {}
    return {span: date.years for span, date in zip(spans, dates, strict=True)}
