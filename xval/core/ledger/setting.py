"""What a claim as a whole says, which bears on each of its amounts."""

import re
from dataclasses import dataclass

from xval.core.ledger.amount import Part, Role
from xval.core.ledger.dates import Date, periods_of
from xval.core.ledger.periods import with_years
from xval.core.ledger.polarity import speaks_of_a_negative
from xval.core.ledger.reading import Reading, read

_THAT_YEAR = re.compile(r"\b(?:that|the same) year\b|그 ?해|같은 해")
_BASELINE_BEFORE = re.compile(
    r"\b(?:from|than|since|over|versus|vs\.?|against|compared (?:with|to)|(?:up|down|%|cent) on)"
    r"(?: (?:the|its|in|at|for|of|that|end|fiscal|year|(?:first|second|third|fourth) quarter|q\d))* \Z"
)
_BASELINE_AFTER = re.compile(r"(?: ?(?:말|같은 기간|동기|\d분기))?(?:보다| ?대비|에 비해| 이후| 이래)")
_RANGE_GOES_ON = re.compile(r" (?:to|through|until) ")
_CONVERTS_PERIODS = re.compile(
    r"\b(?:(?:a|per|each|every) year|annual|(?:month|week|quarter|hour|minute|day)s?\b"
    r"|(?:month|week|quarter|dai)ly)|연간|개월|[월주일] ?평균|분기|하루|한 달|매[월주일]|시간"
)


@dataclass(frozen=True)
class Setting:
    years: frozenset[int]  # that the claim is about: in "up on 2023", 2023 is not one
    periods: frozenset[Part]
    has_baseline_date: bool
    has_starting_point: bool  # as in "rose from 50 to 56"
    speaks_of_a_negative: bool
    speaks_of_a_period: bool  # as in "$100 a month"


def setting_of(claim: Reading, context: str) -> Setting:
    text = claim.plain.text
    starts = [amount for amount in with_years(claim) if amount.movement.role == Role.START]
    start_years = frozenset().union(*(amount.years for amount in starts))
    dates = [date for date in claim.dates if not (_is_baseline(claim, date) or date.years & start_years)]
    years = [date.years for date in dates if date.years]
    if not years and _THAT_YEAR.search(text):
        years = [date.years for date in read(context).dates if date.years][-1:]
    return Setting(
        years=frozenset().union(*years),
        periods=periods_of(dates),
        has_baseline_date=len(dates) < len(claim.dates),
        has_starting_point=bool(starts),
        speaks_of_a_negative=speaks_of_a_negative(text),
        speaks_of_a_period=bool(_CONVERTS_PERIODS.search(text)),
    )


def _is_baseline(claim: Reading, date: Date) -> bool:
    before, after = claim.plain.before(date.span.start, 60), claim.plain.after(date.span.end)
    return bool(
        _BASELINE_AFTER.match(after) or (_BASELINE_BEFORE.search(before) and not _RANGE_GOES_ON.match(after))
    )
