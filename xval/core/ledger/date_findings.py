"""Accounts for a claim's dates, which may stand anywhere in a source that the evidence is from."""

import re

from xval.core.ledger.amount import Amount, Part
from xval.core.ledger.dates import Date
from xval.core.ledger.elsewhere import find_date
from xval.core.ledger.evidence import Evidence
from xval.core.ledger.findings import Basis
from xval.core.ledger.models import Gap, SourceNumber, Way

_DAY_ALONE = re.compile(r"(\d\d?)(?:일|st|nd|rd|th)")
_YEAR = re.compile(r"\d{4}")


def find_whole_date(date: Date, evidence: Evidence) -> Basis:
    places = {part: place for part in date.parts if (place := _find_part(part, evidence))}
    if len(places) < len(set(date.parts)) or _has_other_year(date, evidence):
        return Basis(gap=Gap.NOT_IN_SOURCE)
    # The most exact place comes first, and often shows the month and the year too.
    numbers: list[SourceNumber] = []
    for part, place in reversed(places.items()):
        is_shown = part.kind == "month" or any(str(part.number) in number.written for number in numbers)
        if not (numbers and part.kind != "day" and is_shown):
            numbers.append(place)
    is_year = [part.kind for part in date.parts] == ["year"]
    return Basis(
        Way.PRINTED, date.parts[0].number if is_year else None, numbers=tuple(dict.fromkeys(numbers))
    )


def find_day(written: str, evidence: Evidence) -> Basis | None:
    """11일 and "the 11th" may be a date without its month."""
    day = _DAY_ALONE.fullmatch(written)
    places = [place for part, place in evidence.dates.items() if day and part.day == int(day[1]) > 0]
    return Basis(Way.PRINTED, numbers=(places[0],)) if places else None


def find_years_covered(amount: Amount, evidence: Evidence) -> Basis | None:
    """A table with columns for 2023 and 2024 covers two years."""
    years = frozenset().union(*(stated.years | stated.other_years for stated, _ in evidence.amounts))
    if amount.unit != "year" or not 1 < amount.value <= len(years) or amount.value.denominator > 1:
        return None
    ends = (max(years), max(years) - int(amount.value) + 1)
    last, first = (evidence.dates.get(Part("year", year)) for year in ends)
    if not (last and first and years.issuperset(ends)):
        return None
    return Basis(Way.COMPUTED, float(amount.value), numbers=(last, first), calculation="{0} − {1} + 1")


def _find_part(part: Part, evidence: Evidence) -> SourceNumber | None:
    if place := find_date(part, evidence):
        return place
    if part.kind == "quarter":  # "the three months to 31 March"
        return evidence.dates.get(Part("month", 3 * part.number))
    # The evidence may give a day without its month, or a count that the claim writes like a year.
    for amount, place in evidence.amounts:
        is_day = part.kind == "day" and amount.value == part.day and _DAY_ALONE.fullmatch(place.written)
        if is_day or (part.kind == "year" and amount.value == part.number):
            return place
    return None


def _has_other_year(date: Date, evidence: Evidence) -> bool:
    """Where the evidence gives this very day with a year, no other year is fetched from elsewhere."""
    day = evidence.dates.get(date.parts[-1])
    lacks_year = any(Part("year", year) not in evidence.dates for year in date.years)
    return bool(day and lacks_year and _YEAR.search(day.written))
