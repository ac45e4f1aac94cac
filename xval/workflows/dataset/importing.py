"""Labelled cases in. A file is imported whole or not at all, and importing it again adds nothing."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from xval.core.anchoring import anchor
from xval.core.answer import Claim
from xval.core.cells import unescape
from xval.core.clock import now
from xval.core.decisions import Decision, Mark, standing_of
from xval.core.errors import InputError
from xval.core.limits import FILE_BYTES
from xval.core.people import Person
from xval.core.source import Source
from xval.documents.reading import file_bytes
from xval.documents.tables import table_rows
from xval.documents.text import decode
from xval.store import cases, decisions, sources
from xval.store.database import Connection
from xval.workflows.checking.submission import checked_claim, checked_source
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record, SpanEntry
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


class Imported(NamedTuple):
    added: int
    already_there: int
    disputed: int

    def __str__(self) -> str:
        conflicts = (
            f" {self.disputed:,} differ from a label given here, and wait for an expert."
            if self.disputed
            else ""
        )
        return f"Imported {self.added:,} cases; {self.already_there:,} were there already.{conflicts}"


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
    errors: list[str] = []
    labelled: dict[tuple[int, str], tuple[int, str]] = {}
    added = there = disputed = 0
    with workspace.database.write() as db:
        for number, record in _records(rows, errors):
            try:
                case_id, decision = _case(db, workspace.person, record)
                first, label = labelled.setdefault((case_id, decision.person), (number, record.label))
                if label != record.label:
                    raise InputError(f"Row {first} gives the same case the label {label}.")
            except InputError as error:
                errors.append(f"Row {number}: {error}")
                continue
            history = decisions.history(db, case_id)
            if any(_repeats(record, decision, earlier) for earlier in history):
                there += 1
                continue
            decision.id = cases.record(db, case_id, decision)
            added, disputed = added + 1, disputed + standing_of([*history, decision]).disputed
        if errors or not added + there:
            raise InputError("\n".join(["Nothing was imported.", *(errors or ["The file holds no cases."])]))
    return Imported(added, there, disputed)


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


def _repeats(record: Record, new: Decision, earlier: Decision) -> bool:
    """The row says nothing that the earlier decision did not, so an old file cannot undo a reopening either."""
    same_author = not record.reviewer or earlier.name == new.name
    return earlier.verdict == new.verdict and same_author


def _case(db: Connection, person: Person, record: Record) -> tuple[int, Decision]:
    texts = _sources(db, person, record)
    for source in texts:
        sources.save(db, source, person.id)
    hashes = list(dict.fromkeys(source.hash for source in texts))
    confidential = record.confidential or any(sources.is_marked(db, source) for source in texts)
    marks = cases.Marks(
        person.id, record.high_risk, confidential, record.example, mask_terms=record.mask_terms
    )
    case_id = cases.ensure(db, Claim(checked_claim(record.claim), record.context), hashes, marks)
    name = record.reviewer.strip() or "Imported"
    return case_id, Decision(
        action=record.decided_by,
        verdict=record.label,
        # A name in a file is not the signed-in person of that name, whose own decision must stand.
        person=f"import:{Person.named(name).id}",
        name=name,
        at=record.decided_at or now(),
        marks=_marks(record, texts),
        marked_by_person=record.evidence_from != "checkers",
        judgements=record.judgements,
        imported=True,
        **record.model_dump(include={"note", "queued_for", "blind", "carried_over"}),
    )


def _sources(db: Connection, person: Person, record: Record) -> list[Source]:
    if record.sources and all(sources.is_visible(db, entry.hash, person) for entry in record.sources):
        stored = [sources.load(db, entry.hash) for entry in record.sources]
        if record.source_cut or record.source.split() == " ".join(source.text for source in stored).split():
            marks = (entry.confidential for entry in record.sources)
            return [
                replace(source, confidential=True) if mark else source
                for source, mark in zip(stored, marks, strict=True)
            ]
    if record.source_cut:
        raise InputError(
            "Its source was cut to fit a cell and is not stored here. Import a JSONL export instead."
        )
    if not record.sources:
        return [checked_source(Source(record.source, record.source_name, confidential=record.confidential))]
    # A spreadsheet or an editor may have changed the line ends. The hashes tell which were the original.
    unix = record.source.replace("\r\n", "\n").replace("\r", "\n")
    for text in (record.source, unix, unix.replace("\n", "\r\n")):
        found, start = [], 0
        for entry in record.sources:
            found.append(
                Source(
                    text[start : start + entry.characters], **entry.model_dump(exclude={"hash", "characters"})
                )
            )
            start += entry.characters + len(SOURCE_SEPARATOR)
        if not text[start:].strip() and all(
            s.hash == entry.hash for s, entry in zip(found, record.sources, strict=True)
        ):
            return list(map(checked_source, found))
    raise InputError(
        "Its source has changed since the export. To import it as a new source, empty the 'sources' cell."
    )


def _marks(record: Record, texts: list[Source]) -> list[Mark]:
    spans = record.evidence_spans if record.sources else []
    if not spans and record.evidence:
        start, end = record.evidence_start, record.evidence_end
        places = [(start, end)] if start is not None and texts[0].text[start:end] == record.evidence else None
        spans = [
            SpanEntry(start=a, end=b or 0) for a, b in places or anchor(record.evidence, texts[0].text).spans
        ]
        if not spans:
            raise InputError("Its evidence is not in its source. Correct it, or empty that cell.")
    elif not spans and record.evidence_start is not None and record.evidence_end is not None:
        spans = [SpanEntry(start=record.evidence_start, end=record.evidence_end)]
    if any(
        span.source >= len(texts) or not 0 <= span.start < span.end <= len(texts[span.source].text)
        for span in spans
    ):
        raise InputError("Its evidence offsets lie outside its source.")
    return [Mark(source_hash=texts[span.source].hash, start=span.start, end=span.end) for span in spans]
