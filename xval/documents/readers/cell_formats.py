"""A spreadsheet's number as it is displayed: 12.5%, not 0.125."""

from functools import cache
from typing import Any

# Dates and times that Korean, Japanese and Chinese versions of Excel store by number alone.
_EAST_ASIAN = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd") | {32: "h:mm", 33: "h:mm:ss"}
_ACCOUNTING = {
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
}  # the library's is mistyped


def displayed(value: float, number_format: str, from_1904: bool = False) -> str:
    """`from_1904` is for workbooks that count their days from that year."""
    if number_format.lower() in ("general", "g/표준", ""):
        return f"{value:.15g}"  # the digits that Excel keeps
    return str(_formatter(from_1904)._format_cell_value(repr(value), number_format))


def built_in_format(number: int) -> str:
    if not number:
        return "General"
    from openpyxl.styles.numbers import BUILTIN_FORMATS  # slow to load, and seldom needed

    return (_EAST_ASIAN | _ACCOUNTING).get(number) or str(BUILTIN_FORMATS.get(number, "General"))


@cache
def _formatter(from_1904: bool) -> Any:
    from dochan.spreadsheet_format import SpreadsheetNumberFormatter  # slow to load, and seldom needed

    formatter: Any = SpreadsheetNumberFormatter()
    formatter._date_1904 = from_1904
    return formatter
