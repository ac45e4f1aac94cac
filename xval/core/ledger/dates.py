"""Years, quarters and dates, which are told apart from amounts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xval.core.ledger.amount import THINGS, Bound, Part
from xval.core.ledger.bounds import bound_before
from xval.core.ledger.number_words import MONTHS, ORDINALS, any_of
from xval.core.ledger.plain import Plain
from xval.core.ledger.units import marks_around
from xval.core.source import Span


class Date(NamedTuple):
    span: Span
    parts: tuple[Part, ...]

    @property
    def years(self) -> frozenset[int]:
        return frozenset(part.number for part in self.parts if part.kind == "year")


_YEAR = r"(?P<year>(?:1\d|20)\d\d)"
_MONTH_NAME = rf"\b(?P<name>{any_of(MONTHS)})\b"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_DAY = rf"(?P<day>{_DAY_NUMBER})(?:st|nd|rd|th)?"
_DAYS = rf"{_DAY}(?:(?: ?[-–~] ?| (?:to|and) )(?P<last_day>{_DAY_NUMBER})(?:st|nd|rd|th)?)?"
_STARTS, _ENDS = r"(?<!\d)(?<!\d[.,])", r"(?![\d%]|[.,]\d\d\d(?!\d)|[.:]\d)"
# Where two forms overlap, the earlier one holds.
_FORMS = [
    rf"{_STARTS}{_YEAR}(?:[-/]|\. ?){_MONTH}(?:[-/]|\. ?){_DAY}(?!\d)",
    rf"{_STARTS}{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}(?!\d)",
    rf"{_STARTS}{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}(?!\d)",
    rf"{_STARTS}(?:{_YEAR}년 ?|'(?P<short_year>\d\d)[.년] ?)?{_MONTH}월"
    rf"(?: ?{_DAY}(?:일?[-~](?P<last_day>{_DAY_NUMBER}))?일)?",
    rf"{_STARTS}{_MONTH}\. ?{_DAY}\.? ?(?=\([월화수목금토일]\))",
    rf"{_MONTH_NAME}\.? (?:the )?{_DAYS}(?:,? ?{_YEAR})?{_ENDS}(?![a-z])",
    rf"{_STARTS}{_DAYS}(?: of |[ -]){_MONTH_NAME}(?:\.?,?[ -]{_YEAR}{_ENDS}|-(?P<short_year>\d\d)\b)?",
    rf"{_MONTH_NAME}(?:\.?,? (?:of )?{_YEAR}{_ENDS})?",
    r"\bq(?P<quarter>[1-4])(?!\d)",
    rf"{_STARTS}(?P<quarter>[1-4])(?:q|(?:/4)? ?분기|(?:st|nd|rd|th)[ -]quarter)",
    r"\b(?P<quarter>first|second|third|fourth)(?: fiscal)?[ -]quarter\b",
    rf"{_STARTS}{_YEAR}[-–/~](?P<short_year>\d\d){_ENDS}년?",
    r"(?:\bfy ?'?|\Af(?=\d\d\Z)|(?<![\w'])')(?P<short_year>\d\d)(?![\d%'])년?",
    rf"{_STARTS}(?P<bare>{_YEAR}){_ENDS}(?:년대?|'?s\b)?",
]
_DATE_FORMS = [re.compile(form) for form in _FORMS]
_LEADS_TO_DATE = re.compile(
    r"\b(?:in|since|until|during|fiscal|year|early|late|mid|last|next|this|fy)[ -]?\Z"
)
_SCALE_FOLLOWS = re.compile(r" ?(?:[mb]illion|thousand|[kmb]n?\b|[천만억]|조 ?원|여)|년(?:간|째| 동안| 전)")


def dates_in(plain: Plain) -> list[Date]:
    taken = bytearray(len(plain.text))
    dates = []
    for form in _DATE_FORMS:
        for match in form.finditer(plain.text):
            start, end = match.span()
            if 1 not in taken[start:end] and _is_date(plain, match):
                taken[start:end] = b"\1" * (end - start)
                dates.append(Date(Span(start, end), tuple(_parts(match.groupdict()))))
    return sorted(dates)


def periods_of(dates: list[Date]) -> frozenset[Part]:
    """The months and quarters that the dates name."""
    return frozenset(part for date in dates for part in date.parts if part.kind in ("month", "quarter"))


def _is_date(plain: Plain, match: re.Match[str]) -> bool:
    fields = match.groupdict()
    announced = bool(_LEADS_TO_DATE.search(plain.before(match.start(), 8)))
    if fields.get("name"):
        # Alone, "May" and "Jan" may be people. Without a capital, "may" and "march" are verbs.
        is_word = fields["name"] in ("may", "march", "mar") and plain.cased[match.start("name")].islower()
        stands_alone = _stands_alone(plain, match) or match[0] == plain.text
        return not is_word and bool(fields.get("day") or fields["year"] or announced or stands_alone)
    return announced or not fields.get("bare") or _is_year(plain, match)


def _stands_alone(plain: Plain, month: re.Match[str]) -> bool:
    """Whether it is a month's full name in the middle of a sentence, and no part of a person's name."""
    around = plain.cased[max(0, month.start() - 2) : month.end() + 2]
    return bool(re.fullmatch(r"[a-z] (?:[A-Z][a-z]{3,}|May)(?:\W[^A-Z]?)?", around))


def _is_year(plain: Plain, match: re.Match[str]) -> bool:
    """Tells the year 2000 from 2000 soldiers."""
    before, after = plain.before(match.start()), plain.after(match.end("year"))
    if _SCALE_FOLLOWS.match(after):
        return False
    if match.end() > match.end("year"):
        return True
    marks, year = marks_around(before, after), int(match["year"])
    if marks.before or (marks.currencies and after[1:2] not in "$€£¥₩" and year % 10 == 0):
        return False
    counts = marks.unit == THINGS or bound_before(before)[0] != Bound.NONE
    measures = marks.unit not in ("", THINGS, "year") or bool(
        re.match("[가-힣]", after) and marks != marks_around("", "")
    )
    return year >= 1500 and not measures and not (counts and year % 100 == 0)


def _parts(fields: dict[str, str]) -> Iterator[Part]:
    year = int(fields.get("year") or 0)
    if year:
        yield Part("year", year)
    if short := fields.get("short_year"):
        century = year // 100 + (int(short) < year % 100) if year else 19 + (int(short) < 50)
        yield Part("year", century * 100 + int(short))
    if quarter := fields.get("quarter"):
        yield Part("quarter", ORDINALS.get(quarter) or int(quarter))
    if month := MONTHS.get(fields.get("name", "")) or int(fields.get("month") or 0):
        yield Part("month", month)
        yield from (Part("day", month, int(day)) for day in map(fields.get, ("day", "last_day")) if day)
