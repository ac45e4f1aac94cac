"""Gives each number in a table's row the scale, currency, unit and year that its headings state."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from xval.core.ledger.amount import PERCENT, POINTS, Amount, Movement, Part, Role, sign_of
from xval.core.ledger.dates import dates_in, periods_of
from xval.core.ledger.plain import Plain
from xval.core.ledger.polarity import is_deduction, polarity_in_row
from xval.core.ledger.reading import read
from xval.core.ledger.scales import scales_in
from xval.core.ledger.units import currencies_in
from xval.core.source import Span
from xval.core.tables.cells import Cell, Row, aligned, is_heading
from xval.core.tables.finding import Table

_LABELS = 3  # at most this many cells name a row
_YEAR_LABEL = re.compile(r"(?:fy ?|fiscal )?\d{4}년?")
_YEAR_HEADING = re.compile(r"\A(?:(?:fiscal )?year|fy|[연년]도)(?: \||\Z)")
_EXCEPTIONS = re.compile(r"\b(?:except|excluding|other than)\b[^)|]*")
_IN_POINTS = re.compile(r"%p|%포인트|percentage points|\bppt?s?\b")
_IN_PERCENT = re.compile(r"(?<![\d ])%|(?<!\d) %|\A%|\bper ?cent(?:age)?\b")
_MAYBE_PERCENT = re.compile(r"margin|\brates?\b|\bratio|growth|yield|[율률]|비중")
_PER_SHARE = re.compile(
    r"(?<!\d )per (?:\w+ ){0,2}(?:share|unit)|\beps\b|(?:exercise|share|stock|market|average) price"
    r"|주당|\((?:원|cents|pence)\)"
)
_MAYBE_UNSCALED = re.compile(
    r"number of|employees|headcount|staff|\bstores\b|\bdays\b|\byears\)|\bratio\b|직원|인원|수\Z"
)
_STATES_CURRENCY = re.compile(r"[($€£¥₩]")
_SHARES = re.compile(r"shares\b|주식")
_CHANGE = re.compile(r"change|variance|difference|increase|decrease|growth|증감|대비")


def amounts_in_row(table: Table, stated_scales: frozenset[int]) -> list[Amount]:
    """Spans refer to the source. `stated_scales` hold where the table and its caption state none."""
    columns = [index for index, cell in enumerate(table.row) if index and cell.is_number]
    years = _years_by_column(table)
    amounts = [amount for index in columns for amount in _readings(table, index, stated_scales)]
    years_at = {table.row[index].start: years[index] for index in columns}
    all_years = frozenset().union(*years) | _years_of_rows(table)
    periods = {table.row[index].start: _periods(_column_as_printed(table, index)) for index in columns}
    all_periods = frozenset().union(*periods.values())
    dated = []
    for amount in amounts:
        own_years, own = years_at[amount.span.start], periods[amount.span.start]
        amount = replace(amount, years=own_years, other_years=all_years - own_years)
        dated.append(replace(amount, periods=own, other_periods=all_periods - own))
    return [_with_trend(amount, dated) for amount in dated]


def _readings(table: Table, index: int, stated_scales: frozenset[int]) -> Iterator[Amount]:
    cell, label, column = table.row[index], _label(table.row), _column_heading(table, index)
    first = next(other for other in table.row[1:] if other.is_number)
    # Four digits alone would be read as a year.
    for amount in read(re.sub(r"\A\D{0,2}\d(?=\d{3}(?!\d))", r"\g<0>,", cell.text)).amounts[:1]:
        negative = amount.negative or _is_negative(cell)
        amount = replace(
            amount,
            span=Span(cell.start, cell.start + len(cell.text)),
            negative=negative,
            polarity=0
            if _CHANGE.search(column)
            else polarity_in_row(label, negative) or polarity_in_row(column, negative),
            is_deduction=is_deduction(label) and not _CHANGE.search(column),
        )
        # Beside negative amounts, the sign of a change does not tell whether they grew.
        if _CHANGE.search(column) and (first is cell or not _is_negative(first)):
            amount = replace(amount, movement=Movement(Role.CHANGE, -1 if negative else 1))
        for unit in _units(table, index, amount):
            if unit:
                yield replace(amount, unit=unit, polarity=0, is_deduction=False)
                continue
            money = amount
            if not amount.currencies:
                money = replace(amount, currencies=_currencies(table, index), is_currency_inferred=True)
            for scale in [1] if amount.is_scaled else sorted(_scales(table, index, stated_scales)):
                yield replace(money, value=amount.value * scale, heading_scale=scale)


def _is_negative(cell: Cell) -> bool:
    return bool(re.match(r"\D*[-−–(△▼]\D*\d", cell.text))


def _units(table: Table, index: int, amount: Amount) -> list[str]:
    """The units that the cell may have, where "" stands for money or a count."""
    if amount.unit or amount.currencies:
        return [amount.unit]
    following = "".join(cell.text for cell in table.row[index + 1 : index + 2])
    own = _EXCEPTIONS.sub("", f"{_column_heading(table, index)} | {_label(table.row)}")
    if _IN_POINTS.search(own):
        return [POINTS]
    if _IN_PERCENT.search(own) or following in ("%", ")%"):
        return [PERCENT]
    around = _EXCEPTIONS.sub("", f"{_all_headings(table)} {_section(table)} {_plain(table.caption[-150:])}")
    above = any("%" in cell.text for cell in _cells_above(table, index))
    return ["", PERCENT] if above or _MAYBE_PERCENT.search(own) or _IN_PERCENT.search(around) else [""]


def _scales(table: Table, index: int, stated_scales: frozenset[int]) -> frozenset[int]:
    label, column, section = _label(table.row), _column_heading(table, index), _section(table)
    if own := scales_in(label):
        return own
    near = _EXCEPTIONS.sub("", f"{label} | {column} | {section}")
    # The totals that earnings per share are worked out from stand under the same words.
    is_large = "," in table.row[index].text
    if _PER_SHARE.search(near) and not _SHARES.search(near) and not is_large:
        return frozenset({1})
    in_table = map(scales_in, (column, section, _all_headings(table)))
    scales = next(filter(None, in_table), None) or _scales_around(table.caption, table.notes, stated_scales)
    # A table "in thousands" may still count its staff one by one.
    counted = label if scales_in(column) else f"{column} | {label}"
    is_money = any(currencies_in(cell.text) for cell in table.row if cell.is_number)
    is_count = not is_money and _MAYBE_UNSCALED.search(_EXCEPTIONS.sub("", counted))
    may_be_unscaled = is_count or _PER_SHARE.search(near)
    return scales | {1} if may_be_unscaled else scales


@lru_cache(maxsize=16)
def _scales_around(caption: str, notes: str, stated_scales: frozenset[int]) -> frozenset[int]:
    """The line of the caption that is nearest to the table counts first."""
    lines = map(scales_in, reversed(_plain(caption).split(" | ")))
    return next(filter(None, lines), None) or stated_scales or scales_in(_plain(notes)) or frozenset({1})


def _currencies(table: Table, index: int) -> frozenset[str]:
    above = " ".join(cell.text for cell in _cells_above(table, index) if cell.is_number)
    label = _label(table.row)  # a row named "Euro" may be stated in pounds
    headings = (
        label if _STATES_CURRENCY.search(label) else "",
        _column_heading(table, index),
        _plain(above),
        _all_headings(table),
    )
    return next(filter(None, map(currencies_in, (*headings, _plain(table.caption[-600:])))), frozenset())


def _years_by_column(table: Table) -> list[frozenset[int]]:
    """From the row's own label, or else from the nearest heading that names years."""
    width = len(table.row)
    if own := _row_year(table):
        return [own] * width
    for row in reversed([*table.headings, *filter(is_heading, table.above)]):
        years = [_years(cell.text) for cell in aligned(row, width)]
        if any(years[1:]):
            return _spread(years, [bool(cell.text) for cell in aligned(row, width)])
    return [frozenset()] * width


def _spread(years: list[frozenset[int]], is_filled: list[bool]) -> list[frozenset[int]]:
    """A year that spans several columns stands in only one of them: the first, or the middle one."""
    named = [index for index in range(1, len(years)) if years[index]]
    reach = named[1] - named[0] if len(named) > 1 else 1
    is_even = reach * len(named) == len(years) - 1
    spread = [frozenset[int](), *years[1:]]
    for position, index in enumerate(named):
        first = 1 + position * reach if is_even else index
        for column in range(first, min(first + reach, len(years))):
            if not is_filled[column]:
                spread[column] = years[index]
    return spread


def _with_trend(amount: Amount, row: list[Amount]) -> Amount:
    """Beside last year's figure, a cell shows a rise or a fall to its level."""
    last_year = {year - 1 for year in amount.years}
    earlier = {a.signed_value for a in row if last_year and a.years == last_year and _alike(a, amount)}
    if len(earlier) != 1 or amount.negative or min(earlier) < 0 or amount.movement.role != Role.NONE:
        return amount
    return replace(amount, movement=Movement(Role.NONE, sign_of(amount.value - earlier.pop())))


def _alike(one: Amount, other: Amount) -> bool:
    return (one.unit, one.heading_scale) == (other.unit, other.heading_scale)


def _years_of_rows(table: Table) -> frozenset[int]:
    """In a table with a row for each year, any year near this row's may have a row of its own."""
    return frozenset(year + offset for year in _row_year(table) for offset in range(-20, 21))


def _row_year(table: Table) -> frozenset[int]:
    """From the row's first label, or from a further column that is headed as the year."""
    further = (
        cell
        for index, cell in enumerate(table.row[:_LABELS])
        if _YEAR_HEADING.search(_column_heading(table, index))
    )
    first = next((cell for cell in table.row[:2] if cell.text), table.row[0])
    labels = (_plain(cell.text) for cell in (first, *further))
    return next((_years(label) for label in labels if _YEAR_LABEL.fullmatch(label)), frozenset())


def _years(heading: str) -> frozenset[int]:
    return frozenset().union(*(date.years for date in dates_in(Plain(heading))))


def _periods(heading: str) -> frozenset[Part]:
    return periods_of(dates_in(Plain(heading)))


def _label(row: Row) -> str:
    """The words before the row's numbers. They may take several cells: a group, a name and a unit."""
    leading = takewhile(lambda cell: cell is row[0] or not cell.is_number, row[:_LABELS])
    return _plain(
        " | ".join(cell.text for cell in leading if cell is row[0] or re.search(r"[\w%]", cell.text)).lstrip(
            "| "
        )
    )


def _column_heading(table: Table, index: int) -> str:
    return _plain(_column_as_printed(table, index))


def _column_as_printed(table: Table, index: int) -> str:
    """An empty cell continues the heading on its left."""
    rows = [aligned(row, len(table.row))[index:0:-1] for row in table.headings]
    return " | ".join(next((cell.text for cell in row if cell.text), "") for row in rows)


def _all_headings(table: Table) -> str:
    return _plain(" | ".join(cell.text for row in table.headings for cell in row))


def _section(table: Table) -> str:
    """The nearest row without numbers, such as "Earnings per share:", if this row is one of its few."""
    return next((_label(row) for row in table.above[:-5:-1] if not any(cell.text for cell in row[1:])), "")


def _cells_above(table: Table, index: int) -> list[Cell]:
    return [row[index] for row in table.above if len(row) == len(table.row)]


def _plain(text: str) -> str:
    return Plain(text).text
