"""A spreadsheet's number as it is displayed: 12.5%, not 0.125."""

import re
from functools import cache

from xlfmt import format_value

# Dates and times that Korean, Japanese and Chinese versions of Excel store by number alone.
_EAST_ASIAN = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd") | {32: "h:mm", 33: "h:mm:ss"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm|a/p', re.IGNORECASE)


def displayed(value: float, number_format: str, from_1904: bool = False) -> str:
    """`from_1904` is for workbooks that count their days from that year."""
    plain = f"{value:.15g}"  # the digits that Excel keeps
    if not (code := _code(number_format)):
        return plain
    try:
        shown = format_value(value, code, date1904=from_1904)
    except (ValueError, OverflowError):
        return plain
    if value < 0 and shown.color and shown.strip() == format_value(-value, code).strip():
        return f"-{shown.strip()}"  # only its colour says that it is negative
    return plain if shown.startswith("##") or not (shown or ";" in code) else str(shown)


def built_in_format(number: int) -> str:
    if not number:
        return "General"
    from xlrd.formatting import std_format_strings  # slow to load, and seldom needed

    return _EAST_ASIAN.get(number) or str(std_format_strings.get(number, "General"))


@cache
def _code(number_format: str) -> str:
    """Empty for a plain number. A date is put in one order, as 03/01 is ambiguous, and gains no day."""
    code = re.sub("(?i)g/표준", "General", number_format)
    letters = _LITERAL.sub("", code).lower().partition(";")[0]
    if code.lower() == "general" or (re.search("[#0].*[bdghmsy]", letters) and "s.0" not in letters):
        return ""
    has_day = bool(re.search("(?<!d)dd?(?!d)", letters))
    if "m" not in letters or not (has_day or "y" in letters):
        return code
    time = " hh:mm:ss" if "s" in letters else " hh:mm" if "h" in letters else ""
    return f"yyyy-mm-dd{time}" if has_day else "yyyy-mm"
