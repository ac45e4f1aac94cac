"""Labelled cases in. A file is imported whole or not at all, and importing it again adds nothing."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from xval.core.cases import Claim, case_key
from xval.core.cells import unescape
from xval.core.errors import InputError
from xval.core.limits import FILE_BYTES
from xval.documents.reading import file_bytes
from xval.documents.tables import table_rows
from xval.documents.text import decode
from xval.workflows.checking.validation import checked_claim
from xval.workflows.dataset.accepting import Imported, accept
from xval.workflows.dataset.record import Record
from xval.workflows.dataset.resolving import marks_of, sources_of
from xval.workflows.workspace import Workspace

_REQUIRED = ("source", "claim", "label")
_OTHER_HEADERS = {
    "source": ["source text", "출처", "원문"],
    "claim": ["주장"],
    "label": ["verdict", "판정", "라벨", "레이블"],
    "reviewer": ["검토자"],
    "note": ["notes", "메모"],
}
_ERRORS_SHOWN = 10


def import_path(workspace: Workspace, path: Path) -> Imported:
    if path.suffix.lower() == ".jsonl" and path.is_file() and path.stat().st_size > FILE_BYTES:
        # A large export has to come back in, so it is read a line at a time.
        with path.open("rb") as file:
            return _import(workspace, enumerate(iter(lambda: file.readline(FILE_BYTES), b""), 1))
    return import_bytes(workspace, path.name, file_bytes(path))


def import_bytes(workspace: Workspace, name: str, data: bytes) -> Imported:
    if name.lower().endswith(".jsonl"):
        return _import(workspace, enumerate(re.split(r"\r\n?|\n", decode(data)), 1))
    columns = {field: [field, *_OTHER_HEADERS.get(field, [])] for field in Record.model_fields}
    rows = table_rows(name, data, columns, _REQUIRED)
    return _import(
        workspace,
        ((number, {column: unescape(cell) for column, cell in row.items()}) for number, row in rows),
    )


def _import(workspace: Workspace, rows: Iterable[tuple[int, Any]]) -> Imported:
    return accept(workspace, _valid(workspace, rows))


def _valid(workspace: Workspace, rows: Iterable[tuple[int, Any]]) -> Iterator[Record]:
    """Each good row. At the end it raises `InputError` if any was bad. It writes nothing."""
    errors: list[str] = []
    labelled: dict[tuple[str, str], tuple[int, str]] = {}
    for number, record in _records(rows, errors):
        try:
            with workspace.database.read() as db:
                texts = sources_of(db, workspace.person, record)
            marks_of(record, texts)
            record.disputed_in(record.claim)
            key = case_key(Claim(checked_claim(record.claim), record.context), (s.hash for s in texts), None)
            first, label = labelled.setdefault((key, record.author), (number, record.label))
            if label != record.label:
                raise InputError(f"Row {first} gives the same case the label {label}.")
        except InputError as error:
            errors.append(f"Row {number}: {error}")
        else:
            yield record
    if errors or not labelled:
        raise InputError("\n".join(["Nothing was imported.", *(errors or ["The file holds no cases."])]))


def _records(rows: Iterable[tuple[int, Any]], errors: list[str]) -> Iterator[tuple[int, Record]]:
    for number, row in rows:
        if len(errors) >= _ERRORS_SHOWN:
            errors.append("Later rows were not looked at.")
            return
        if not isinstance(row, dict) and not row.strip():
            continue
        try:
            fields = row if isinstance(row, dict) else json.loads(row)
            given = {name.strip().lower(): value for name, value in fields.items() if value is not None}
            yield number, Record(**{name: value for name, value in given.items() if str(value).strip()})
        except ValidationError as error:
            first = error.errors()[0]
            cause = "is empty" if first["type"] == "missing" else first["msg"].removeprefix("Value error, ")
            errors.append(f"Row {number}: {first['loc'][0]} {cause}.")
        except (ValueError, AttributeError):
            errors.append(f"Row {number}: this line is not a JSON object.")
