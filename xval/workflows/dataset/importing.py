"""Labelled cases in. A file is imported whole or not at all."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from xval.core.cases import Claim, case_key
from xval.core.errors import InputError
from xval.core.limits import FILE_BYTES
from xval.core.text.cells import unescape
from xval.core.translation import say
from xval.documents.reading import file_bytes
from xval.documents.tables import table_rows
from xval.documents.text import decode
from xval.workflows.checking.validation import checked_claim
from xval.workflows.dataset import formats, spreadsheet, values
from xval.workflows.dataset.accepting import Imported, accept
from xval.workflows.dataset.record import DERIVED, Record
from xval.workflows.dataset.resolving import resolve
from xval.workflows.workspace import Workspace

_REQUIRED = ("source", "claim", "label")
_OTHER_HEADERS = {
    "source": ["source text", "출처", "원문", spreadsheet.MISREAD_HEADER],
    "claim": ["주장"],
    "label": ["verdict", "판정", "라벨", "레이블"],
    "reviewer": ["검토자"],
    "note": ["notes", "메모"],
}
_ERRORS_SHOWN = 10


class _Cells(dict[str, str]):
    """A table's row, in which a leading apostrophe may only keep a cell from being a formula."""


Rows = Iterable[tuple[int, _Cells | dict[str, Any] | str | bytes]]  # by number; text is a line of JSON


class RowsError(InputError):
    """Nothing was imported, for these faults."""

    def __str__(self) -> str:
        return "\n".join([say("Nothing was imported."), *map(str, self.args[0])])


def import_path(workspace: Workspace, path: Path) -> Imported:
    """An export of any size has to come back in, so a large one is read a row at a time."""
    suffix = path.suffix.lower()
    if not (suffix in formats.SUFFIXES and path.is_file() and path.stat().st_size > FILE_BYTES):
        return import_bytes(workspace, path.name, file_bytes(path))
    with path.open("rb") as file:
        if suffix == ".csv":
            return _import(workspace, _large_table(file))
        rows = (
            formats.parquet_rows(file)
            if suffix == ".parquet"
            else iter(partial(file.readline, FILE_BYTES), b"")
        )
        return _import(workspace, enumerate(rows, 1))


def import_bytes(workspace: Workspace, name: str, data: bytes) -> Imported:
    if name.lower().endswith(".parquet"):
        return _import(workspace, enumerate(formats.parquet_rows(io.BytesIO(data)), 1))
    if name.lower().endswith(".jsonl"):
        return _import(workspace, enumerate(re.split(r"\r\n?|\n", decode(data)), 1))
    columns = {
        field: [field, *_OTHER_HEADERS.get(field, [])]
        for field in Record.model_fields
        if field not in DERIVED
    }
    table = list(table_rows(name, data, columns | {"misread": [spreadsheet.MISREAD_HEADER]}, _REQUIRED))
    if table and "misread" in table[0][1]:
        table = [(n, {name: spreadsheet.as_utf8(cell) for name, cell in row.items()}) for n, row in table]
    dates = values.with_year_first([row.get("decided_at", "") for _, row in table])
    return _import(
        workspace, ((n, _Cells(row, decided_at=at)) for (n, row), at in zip(table, dates, strict=True))
    )


def _large_table(file: Any) -> Iterator[tuple[int, _Cells]]:
    """As it was exported, or as a spreadsheet saves it: in UTF-8, under a header in its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), FILE_BYTES))
    lines = io.TextIOWrapper(file, "utf-8-sig", newline="")
    try:
        first = lines.readline(10_000)
        separator = max(",;\t", key=first.count)
        header = [name.strip().lower() for name in next(csv.reader([first], delimiter=separator))]
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, strict=True), 2):
            if any(cells):
                yield number, _Cells(zip(header, cells, strict=True))
    except (ValueError, csv.Error):
        raise InputError(
            "Nothing was imported. A CSV file of this size must be in UTF-8, with as many cells in each row "
            "as in its header. Save it as CSV UTF-8, or split it."
        ) from None


def _import(workspace: Workspace, rows: Rows) -> Imported:
    return accept(workspace, _valid(workspace, rows))


def _valid(workspace: Workspace, rows: Rows) -> Iterator[Record]:
    """Each good row. At the end it raises `InputError` if any was bad. It writes nothing."""
    errors: list[InputError] = []
    labelled: dict[tuple[str, str], tuple[int, str]] = {}
    for number, row in rows:
        if len(errors) == _ERRORS_SHOWN:
            errors.append(InputError("Later rows were not looked at."))
            break
        if not isinstance(row, dict) and not row.strip():
            continue
        try:
            record = _record(row)
            with workspace.database.read() as db:
                texts = resolve(db, workspace.person, record).texts
            record.disputed_in(record.claim)
            # Two sources may be cut to one excerpt, and confidential work has cases of its own.
            hashes = [source.hash for source in record.sources or texts]
            claim = Claim(checked_claim(record.claim), record.context)
            key = case_key(claim, hashes, "" if record.confidential else None)
            first, label = labelled.setdefault((key, record.author), (number, record.label))
            if label != record.label:
                raise InputError("Row {row} gives the same case the label {label}.", row=first, label=label)
        except InputError as error:
            errors.append(InputError("Row {row}: {fault}", row=number, fault=error))
        else:
            yield record
    if errors or not labelled:
        raise RowsError(errors or [InputError("The file holds no cases.")])


def _record(row: dict[str, Any] | str | bytes) -> Record:
    fields = row if isinstance(row, dict) else _object(row)
    if isinstance(row, _Cells):
        fields = {name: unescape(cell) for name, cell in row.items()}
    given = {name.strip().lower(): value for name, value in fields.items() if value is not None}
    try:
        record = Record(**{k: v for k, v in given.items() if k not in DERIVED and str(v).strip()})
    except ValidationError as error:
        first = error.errors()[0]
        column, cause = first["loc"][0], first.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            raise InputError("{column} {fault}", column=column, fault=cause) from None
        if first["type"] == "missing" and len(first["loc"]) == 1:
            raise InputError("{column} is empty.", column=column) from None
        raise InputError(
            "{column} cannot hold {value}.", column=column, value=repr(first["input"])[:80]
        ) from None
    return spreadsheet.as_meant(record, row) if isinstance(row, _Cells) else record


def _object(line: str | bytes) -> dict[str, Any]:
    try:
        fields = from_json(line)
    except ValueError as error:
        raise InputError(
            "This line is not a JSON object ({cause}).", cause=str(error).partition(" at line")[0]
        ) from None
    if not isinstance(fields, dict):
        raise InputError("This line is not a JSON object.")
    return fields
