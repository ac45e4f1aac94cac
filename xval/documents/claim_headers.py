"""Parts a table of claims into its title, its header and its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from xval.documents import delimited
from xval.documents.claim_cells import (
    has_words,
    is_only_a_header,
    is_sentence,
    is_statement,
    leading_labels,
    may_name_claims,
    names_an_aside,
    names_claims,
)
from xval.documents.delimited import Row
from xval.documents.tables import HEADER_WITHIN, Table, cell, filled, find_tables

_SAMPLE_ROWS = 300


def rows_of_text(text: str, column: str | None) -> list[Row]:
    """The rows of a CSV file, under the separator that its header has, or else the likeliest one."""
    for table in find_tables(text, lambda cells: _is_named_header(cells, column)):
        return [*table.above, *table.rows]
    rows = list(delimited.guess_rows(text))
    sample = rows[:_SAMPLE_ROWS]
    widths = {len(row.cells) for row in sample if is_statement(" ".join(row.cells))}
    is_uneven = len(widths) > 1 and min(widths) == 1
    has_one_header = bool(rows) and len(rows[0].cells) == 1 and is_only_a_header(rows[0].cells[0])
    if (is_uneven or has_one_header) and all(has_words(row.cells[0]) for row in sample):
        return list(delimited.rows(text, delimited.ONE_COLUMN))  # the commas are the sentences' own
    return rows


def table_of(rows: list[Row], column: str | None) -> Table:
    """Without its title. A table that has no header gets an empty one."""
    start = rows[:HEADER_WITHIN]
    divided = [at for at, row in enumerate(start) if _is_divided(row.cells)]
    below = rows[divided[0] if divided else 0 :][:_SAMPLE_ROWS]
    width = Counter(len(row.cells) for row in reversed(below)).most_common(1)[0][0]
    wordiest = max(range(width), key=lambda at: _weight(texts_in(below[1:] or below, at)))
    headers = [at for at in divided if _is_header(rows[at], rows[at + 1 : at + _SAMPLE_ROWS], wordiest)]
    for at in divided:
        row, rest = rows[at], rows[at + 1 :]
        is_title = at + 1 in headers and filled(rest[0]) > filled(
            row
        )  # "Claims | March", over a wider header
        if _is_named_header(row.cells, column) and not is_title and not _is_category(row, rest or rows[:at]):
            return Table(row.cells, rest)
    if not divided or len(divided) * 2 < len(start) - divided[0]:
        return _list(rows, wordiest)  # perhaps with a remark here and there
    # Above the rows stand a title, perhaps a few lines such as "Desk | Metro", and last the header.
    header, fullest = None, max(map(filled, below))
    for at in divided:
        text = cell(rows[at], wordiest)
        if at in headers:
            header = at if header is None or filled(rows[at]) >= filled(rows[header]) else header
        elif (
            len(text.split()) > 2
            or is_statement(text)
            or (header is not None and filled(rows[header]) == fullest)
        ):
            break
    if header is not None:
        return Table(rows[header].cells, rows[header + 1 :])
    first = divided[0]
    while first and is_sentence(cell(rows[first - 1], wordiest)):  # a claim with nothing beside it
        first -= 1
    return Table([""] * width, rows[first:])


def texts_in(rows: Sequence[Row], position: int) -> list[str]:
    """A column's filled cells, in enough rows to judge it by."""
    return [text for row in rows[:_SAMPLE_ROWS] if (text := cell(row, position).strip())]


def _list(rows: list[Row], position: int) -> Table:
    width = max(len(row.cells) for row in rows)
    listed = [row for row in rows if cell(row, position).strip()] or rows
    texts = [cell(row, position) for row in listed]
    labels = 1 if len(texts) == 1 and names_claims(texts[0]) else leading_labels(texts)
    header = listed[labels - 1].cells if labels else []
    header += [""] * (width - len(header))
    return Table(header, listed[labels:])


def _weight(texts: Sequence[str]) -> int:
    """How much a column says. One that repeats itself says little."""
    distinct = set(texts)
    said = sum(len(text) * (1 + is_statement(text)) for text in distinct if has_words(text))
    return said * len(distinct) // max(1, len(texts))


def _is_divided(cells: Sequence[str]) -> bool:
    """A title is not, even where it is merged across the columns."""
    return len(set(map(str.strip, cells)) - {""}) > 1


def _is_named_header(cells: Sequence[str], column: str | None) -> bool:
    named = any(names_claims(text, column) or may_name_claims(text) for text in cells)
    return named and _is_divided(cells) and not any(map(_is_too_much_for_a_label, cells))


def _is_category(row: Row, others: Sequence[Row]) -> bool:
    """Whether "Claim" or "Quote" only says what kind of row this is, as the rest of its column does."""
    named = [at for at, text in enumerate(row.cells) if names_claims(text) or may_name_claims(text)]
    under = [texts_in(others, at) for at in named]
    is_full = any(len(text.split()) > 2 for text in row.cells)
    return (
        is_full
        and bool(named)
        and all(
            texts and max(len(text.split()) for text in texts) == 1 and has_words(texts[0]) for texts in under
        )
    )


def _is_header(row: Row, below: Sequence[Row], wordiest: int) -> bool:
    """Its cells are labels, and differ in kind from those below them."""
    labels = {at: text.strip() for at, text in enumerate(row.cells) if text.strip()}
    if not below or any(
        _is_too_much_for_a_label(text) or len(text.split()) > 6 or text[0].isdigit() or "//" in text
        for text in labels.values()
    ):
        return False
    own, texts = labels.get(wordiest, ""), texts_in(below, wordiest)
    if is_statement(own) and (len(own.split()) > 4 or any(map(str.isdigit, own))):
        return False
    over_figures = any(
        not any(map(str.isdigit, text))
        and (column := texts_in(below, at))
        and not any(map(has_words, column[-3:]))
        and any(map(str.isdigit, column[-1]))
        for at, text in labels.items()
    )
    over_sentences = sum(map(is_sentence, texts)) * 2 > len(texts) and not is_sentence(own)
    is_short = len(own) < 0.6 * median(map(len, texts or [""]))
    return over_figures or over_sentences or is_short or any(map(names_an_aside, labels.values()))


def _is_too_much_for_a_label(text: str) -> bool:
    """A header may ask a question, or end in an abbreviation such as "Ref. No."."""
    return is_sentence(text) and "?" not in text and not re.search(r"(?i)\b(?:no|nr|ref|etc)\.\s*$", text)
