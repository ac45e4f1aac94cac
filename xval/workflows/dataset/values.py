"""Reads a field's value as people and spreadsheets spell it. Each reader raises `InputError`."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

from xval.core.errors import InputError
from xval.core.history.log import VERDICT_ACTIONS, Action, ErrorKind
from xval.core.measuring.splits import SPLITS, VALIDATION
from xval.core.verdicts import Verdict

_SPELLINGS = {
    Verdict.SUPPORTED: "supported supports entailment 뒷받침 뒷받침됨 지지 지지됨 근거있음",
    Verdict.CONTRADICTED: "contradicted contradiction refuted refutes 모순 모순됨 반박 반박됨 원문과다름",
    Verdict.NOT_ENOUGH_INFORMATION: "notenoughinformation notenoughinfo nei neutral 정보부족 근거부족",
}
_LABELS = {word: verdict for verdict, words in _SPELLINGS.items() for word in words.split()}
# A spreadsheet saves TRUE and FALSE in its own language.
_TRUE = re.compile(
    "true|t|yes|y|on|1|참|예|wahr|vrai|verdadero|verdadeiro|vero|waar|sant|sand|sann|tosi|prawda|истина"
)
_FALSE = re.compile(
    "false|f|no|n|off|0|거짓|아니[오요]|falsch|faux|falso|onwaar|falskt?|usann|epätosi|fałsz|ложь"
)
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d{1,2})\D{1,2}(\d{1,2})[.일]?(?=\s|$)")
_YEAR_LAST = re.compile(r"\s*(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)\b")
_PUNCTUATION = re.compile(r"[\W_]")
_YEARS = range(1970, 2200)
_LONGEST_DATE = 60


def label(value: Any) -> Verdict:
    if verdict := _LABELS.get(_bare(value)):
        return verdict
    raise InputError(
        "{value} is none of supported, contradicted and not_enough_information.", value=_quoted(value)
    )


def flag(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    word = _bare(str(value).removesuffix(".0"))
    if not (_TRUE.fullmatch(word) or _FALSE.fullmatch(word)):
        raise InputError("{value} is neither true nor false.", value=_quoted(value))
    return bool(_TRUE.fullmatch(word))


def how(value: Any) -> Action:
    return Action(_code(value, VERDICT_ACTIONS))


def error_kind(value: Any) -> ErrorKind:
    return ErrorKind(_code(value, ErrorKind))


def split(value: Any) -> str:
    """Empty for any other word, since other people's files have splits of their own."""
    word = _bare(value)
    return VALIDATION if word in ("dev", "val", "valid") else word if word in SPLITS else ""


def moment(value: Any) -> str:
    """In UTC, which a time without a zone is taken to be. A date that can be read in two ways is refused."""
    text = str(value).strip()
    try:
        readings = _readings(text)
        if len(readings) == 1 and (found := readings.pop()).year in _YEARS:
            return found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")
    except (ValueError, ArithmeticError, Warning):
        pass
    raise InputError(
        "{value} is not a clear date between 1970 and 2199. Write it as in 2027-01-31 14:05.",
        value=_quoted(value),
    )


def with_year_first(dates: list[str]) -> list[str]:
    """A column of dates. One such as 12/25/2024 tells how 01/02/2024 is meant, unless another contradicts it."""
    found = [_YEAR_LAST.match(date) for date in dates]
    days = {at for match in found for at in (1, 2) if match and int(match[at]) > 12}
    if len(days) != 1:
        return dates
    (day,) = days

    def turned(match: re.Match[str]) -> str:
        year = match[3] if len(match[3]) == 4 else f"20{match[3]}"
        return f"{year}-{match[3 - day]}-{match[day]}{match.string[match.end() :]}"

    return [turned(match) if match else date for date, match in zip(dates, found, strict=True)]


def in_json(value: Any) -> Any:
    try:
        return from_json(value) if isinstance(value, str) else value
    except ValueError:
        raise InputError("{value} is not valid JSON.", value=_quoted(value)) from None


def phrases(value: Any) -> Any:
    """A cell that is no JSON list holds one phrase, as a person types it."""
    if not isinstance(value, str):
        return value
    return in_json(value) if re.match(r'\s*\[\s*["\]]', value) else [value]


def _readings(text: str) -> set[datetime]:
    if re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)?", text):
        return {datetime.fromisoformat(text)}
    from dateutil import parser

    text = re.sub(r"오([전후])\s*([\d:]+)", lambda at: at[2] + (" AM" if at[1] == "전" else " PM"), text)
    text, year_first = re.subn(f"^{_YEAR_FIRST.pattern}", r"\1-\2-\3", text[:_LONGEST_DATE])
    with warnings.catch_warnings(action="error"):  # an unknown zone would be dropped with only a warning
        # With two defaults, a missing year, month or day shows as two readings.
        return {
            parser.parse(
                text, default=default, dayfirst=day_first, tzinfos={"KST": 9 * 3600, "UTC": 0, "GMT": 0}
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            for day_first in {False, not (year_first or re.match(r"\d{4}", text))}
        }


def _code(value: Any, codes: Iterable[str]) -> str:
    word = _bare(value)
    if code := next((code for code in codes if code.replace("_", "") == word), None):
        return code
    raise InputError("{value} is none of {codes}.", value=_quoted(value), codes=", ".join(codes))


def _bare(value: Any) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", str(value)[:100]).casefold())


def _quoted(value: Any) -> str:
    return repr(str(value)[:80])
