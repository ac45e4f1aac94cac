"""Finds the column of a table that holds the claims."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.translation import say, to_say
from xval.documents import claim_cells
from xval.documents.claim_cells import has_words, is_statement, may_name_claims, names_claims
from xval.documents.claim_headers import table_of, texts_in
from xval.documents.delimited import Row
from xval.documents.layout import clean
from xval.documents.tables import Table, cell, header_key, require_sound

EVERY_LINE = to_say("Every line of the file")  # the choice beside a document's columns

_MOST_SKIPPED_SHOWN = 3
_LETTERED = re.compile(r"Column ([A-Z]|\d+)(?=\)?$)")


class AmbiguousColumnError(InputError):
    """The column that holds the claims cannot be told. Ask again with one of `columns`."""

    def __init__(self, message: str, columns: Sequence[str] = (), **values: object) -> None:
        super().__init__(message, **values)
        self.columns = list(columns)
        self.encoding = ""  # of a text file, whose headers may be unreadable for want of the right one


@dataclass(frozen=True)
class ClaimList:
    claims: list[str]
    column: str = ""  # empty where the file has no table
    columns: tuple[str, ...] = ()  # all that can be chosen
    skipped: tuple[str, ...] = ()  # the title, and other text that was taken for no claim
    encoding: str = ""
    has_struck_text: bool = False

    @property
    def words(self) -> str:
        """What was chosen for the editor. Empty if there was no choice to make."""
        sentences = (
            [say('Claims were read from "{column}".', column=column_in_words(self.column))]
            if len(self.columns) > 1
            else []
        )
        if self.skipped:
            shown = [f'"{text[:80]}"' for text in self.skipped[:_MOST_SKIPPED_SHOWN]]
            more = ["…"] if self.skipped[_MOST_SKIPPED_SHOWN:] else []
            sentences.append(say("Not taken as claims: {texts}.", texts=", ".join(shown + more)))
        if self.has_struck_text:
            sentences.append(say("Struck-out text was left out."))
        return " ".join(sentences)


def column_in_words(name: str) -> str:
    """The names by which columns are chosen never change with the language."""
    if name == EVERY_LINE:
        return say(EVERY_LINE)
    return _LETTERED.sub(lambda found: say("Column {letter}", letter=found[1]), name)


def claims_in_tables(sheets: Sequence[list[Row]], column: str | None) -> ClaimList:
    """Raises AmbiguousColumnError where the column cannot be told, or `column` is not there."""
    tables = [(table_of(rows, column), rows) for rows in sheets if rows]
    if not any(table.rows for table, _ in tables):
        raise InputError("The table holds no claims. Put one claim in each row, under a header 'claim'.")
    tables = [(table, rows) for table, rows in tables if table.rows]
    likely = [_named(table, column) if column else _likely(table) for table, _ in tables]
    columns = tuple(dict.fromkeys(name for table, _ in tables for name in _column_names(table).values()))
    standings = [_standing(table, found) for (table, _), found in zip(tables, likely, strict=True)]
    lead = standings.index(max(standings))
    first, claims, skipped = tables[lead][0], [], []
    require_sound(first)
    if len(likely[lead]) != 1:
        raise _ambiguous(column, likely[lead], columns)
    position = likely[lead][0]
    for (table, rows), found, standing in zip(tables, likely, standings, strict=True):
        is_named = len(found) == 1 and (column or standing.naming == standings[lead].naming > 0)
        goes_on = table.header == first.header or (
            not any(table.header) and len(table.header) == len(first.header) > 1
        )
        if not is_named and not goes_on:
            skipped.append(" ".join(filter(None, map(_tidy, rows[0].cells))))
            continue
        at = found[0] if is_named else position
        require_sound(table)
        heading = header_key(table.header[at])
        texts = (_tidy(cell(row, at)) for row in table.rows)
        claims += [text for text in texts if text and (not heading or header_key(text) != heading)]
        above = (row for row in rows if row.number < table.rows[0].number and row.cells is not table.header)
        skipped += [_tidy(" ".join(dict.fromkeys(row.cells))) for row in above]
    return ClaimList(claims, _column_names(first)[position], columns, tuple(skipped))


def _likely(table: Table) -> list[int]:
    """The columns that may hold the claims: one, unless that cannot be told."""
    texts = {at: texts_in(table.rows, at) for at in _column_names(table)}
    used = [at for at in texts if texts[at]]
    sure = [at for at in used if names_claims(table.header[at])]
    if len(used) == 1 and sure:
        return sure
    wordy = [at for at in used if sum(map(has_words, texts[at])) * 2 > len(texts[at])]
    if len(used) == 1:
        return wordy
    varied = [at for at in wordy if len(set(texts[at])) * 2 > len(texts[at])]
    stating = [at for at in wordy if sum(map(is_statement, texts[at])) * 2 >= len(texts[at])]
    candidates = [at for at in varied if not claim_cells.names_an_aside(table.header[at])]
    candidates = [at for at in candidates if at in stating] or candidates
    named = [at for at in sure if at in stating or at in candidates]
    if named := named or [at for at in candidates if may_name_claims(table.header[at])]:
        return named
    if not candidates or candidates[0] in stating:
        fullest = max((len(texts[at]) for at in candidates), default=0)
        return [at for at in candidates if len(texts[at]) * 2 > fullest]
    words = {at: fmean(len(text.split()) for text in texts[at]) for at in candidates}
    return [at for at in candidates if words[at] * 2 > max(words.values())]


def _named(table: Table, column: str) -> list[int]:
    names = _column_names(table)
    exact = [at for at, name in names.items() if name == column]
    return exact or [at for at, name in names.items() if header_key(name) == header_key(column)]


class _Standing(NamedTuple):
    """Of several tables, the greatest holds the claims."""

    naming: int  # how surely its header names them
    statements: int
    has_column: bool


def _standing(table: Table, likely: Sequence[int]) -> _Standing:
    headers = [table.header[at] for at in likely]
    naming = 2 if any(map(names_claims, headers)) else int(any(map(may_name_claims, headers)))
    statements = sum(is_statement(text) for at in likely for text in texts_in(table.rows, at))
    return _Standing(naming, statements, bool(likely))


def _ambiguous(column: str | None, likely: Sequence[int], columns: Sequence[str]) -> AmbiguousColumnError:
    if likely:
        cause = InputError("More than one column could hold the claims.")
    elif column:
        cause = InputError('There is no column "{column}".', column=column)
    else:
        cause = InputError("No column seems to hold claims.")
    message = to_say("{cause} The columns are {names}. Choose one, or give only that one the header 'claim'.")
    return AmbiguousColumnError(
        message, columns, cause=cause, names=", ".join(f'"{name}"' for name in columns)
    )


def _column_names(table: Table) -> dict[int, str]:
    """A name of its own for each column in use."""
    headers = list(map(_tidy, table.header))
    counts = Counter(map(header_key, headers))
    used = {at for row in table.rows for at, text in enumerate(row.cells) if text.strip()}
    names = {}
    for at, header in enumerate(headers):
        letter = f"Column {chr(ord('A') + at) if at < 26 else at + 1}"
        if header:
            names[at] = header if counts[header_key(header)] == 1 else f"{header} ({letter})"
        elif at in used:
            names[at] = letter
    return names


def _tidy(text: str) -> str:
    return " ".join(clean(text).split())
