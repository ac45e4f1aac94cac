"""Labelled cases out: for browsing, and as CSV or JSONL in constant memory."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from xval.core.cells import CELL_UNITS, csv_lines, fits
from xval.core.errors import InputError
from xval.core.people import Person
from xval.core.scorecards import reviews_behind_label
from xval.core.settlement import ClaimState
from xval.core.source import Excerpt, Source
from xval.store import cases, facts, labels, seen, sources
from xval.store.database import Connection
from xval.store.labels import Selection as Selection
from xval.workflows.dataset.accepting import finish_imports
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record, SourceEntry, review_columns
from xval.workflows.workspace import Workspace

_CASES_PER_READ = 200
_CHARACTERS_PER_READ = 5_000_000
_AROUND_EVIDENCE = 1_500


def count(workspace: Workspace, wanted: Selection) -> int:
    with workspace.database.read() as db:
        return labels.count(db, workspace.person, wanted)


def browse(workspace: Workspace, wanted: Selection, offset: int, limit: int) -> list[tuple[int, Record]]:
    """The newest cases first, by id. Whoever has seen a label gives no blind opinion on it."""
    with workspace.database.read() as db:
        ids = labels.newest_ids(db, workspace.person, wanted, offset, limit)
        found = [
            (id, record.model_copy(update={"source": ""}))
            for id, record in _records(db, workspace.person, ids)
        ]
    with workspace.database.write() as db:
        seen.note_cases(db, ids, workspace.person.id)
    return found


def records(workspace: Workspace, wanted: Selection) -> Iterator[Record]:
    """By case id, the oldest first. No transaction stays open between two, as a download may be abandoned."""
    finish_imports(workspace.database)
    after = 0
    while True:
        with workspace.database.read() as db:
            ids = labels.ids_after(db, workspace.person, wanted, after, _CASES_PER_READ)
            found, characters = [], 0
            for id, record in _records(db, workspace.person, ids):
                found.append(record)
                after, characters = id, characters + len(record.source)
                if characters > _CHARACTERS_PER_READ:
                    break
        if not found:
            return
        yield from found


def export_lines(workspace: Workspace, wanted: Selection, suffix: str) -> Iterator[str]:
    found = records(workspace, wanted)
    if checked_suffix(suffix) == ".jsonl":
        return (record.model_dump_json() + "\n" for record in found)
    return csv_lines(list(Record.model_fields), map(_cells, found))


def checked_suffix(suffix: str) -> str:
    if suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("The file's name must end in .csv or .jsonl.")
    return suffix.lower()


def _records(db: Connection, person: Person, ids: list[int]) -> Iterator[tuple[int, Record]]:
    states, confidential = facts.of_cases(db, ids), cases.visible_among(db, ids, person)
    sources_of = lru_cache(maxsize=1)(partial(_source_columns, db))  # neighbouring cases share their sources
    for id in ids:
        state = states[id][0]
        yield (
            id,
            _record(state, confidential[id], *sources_of(state.case.source_hashes, state.case.private_to)),
        )


def _source_columns(
    db: Connection, hashes: tuple[str, ...], private_to: str | None
) -> tuple[list[Source], dict[str, Any]]:
    texts = [sources.load(db, hash, private_to) for hash in hashes]
    return texts, {
        "source": SOURCE_SEPARATOR.join(source.text for source in texts),
        "source_name": "; ".join(source.label for source in texts),
        "sources": [
            SourceEntry(**vars(source) | {"hash": source.hash, "characters": len(source.text)})
            for source in texts
        ],
        "mask_terms": sources.mask_terms_to_export(db, hashes, private_to),
    }


def _record(
    state: ClaimState, confidential: bool, texts: list[Source], source_columns: dict[str, Any]
) -> Record:
    case, (label, *seconding) = state.case, state.labels
    marker = next((vote for vote in state.labels if vote.marked_by_person), label)
    disputer = next((vote for vote in state.labels if vote.disputed), label)
    spans = [
        Excerpt.of(texts, case.source_hashes.index(mark.source_hash), mark.span) for mark in marker.marks
    ]
    remarks = sorted([*seconding, *state.notes], key=lambda step: step.id)
    notes = [label.note, *(f"{step.name}: {step.note}" for step in remarks if step.note)]
    # Evidence in a later source is counted from the start of the `source` cell.
    shift = sum(len(text.text) + len(SOURCE_SEPARATOR) for text in texts[: spans[0].source]) if spans else 0
    return Record(
        **source_columns,
        claim=case.claim.text,
        label=state.label,
        context=case.claim.context,
        evidence=" … ".join(texts[span.source].text[span.start : span.end] for span in spans),
        evidence_start=shift + spans[0].start if spans else None,
        evidence_end=shift + spans[0].end if spans else None,
        evidence_page=spans[0].page if spans else None,
        evidence_from="" if not spans else "reviewer" if marker.marked_by_person else "checkers",
        reviewer=label.name,
        note="\n".join(filter(None, notes)),
        decided_at=label.at,
        decided_by=label.action,
        queued_for=label.queued_for,
        blind=label.blind,
        carried_over=label.carried_over,
        example=case.example,
        high_risk=state.claim.high_risk,
        confidential=confidential,
        **review_columns(reviews_behind_label(state)),
        evidence_spans=spans,
        disputed_words=[case.claim.text[start:end] for start, end in disputer.disputed],
        disputed_spans=disputer.disputed,
    )


def _cells(record: Record) -> Iterator[object]:
    if not fits(record.source):
        bare = [SourceEntry(hash=entry.hash, characters=entry.characters) for entry in record.sources]
        record = record.model_copy(
            update={"source": _around_evidence(record), "source_cut": True, "sources": bare}
        )
    brief = record.model_dump(
        mode="json",
        include={"sources", "evidence_spans", "mask_terms", "disputed_words", "disputed_spans"},
        exclude_defaults=True,
    )
    for name, value in vars(record).items():
        if isinstance(value, list):
            value = json.dumps(brief[name], ensure_ascii=False) if value else "[]"
        yield value[: CELL_UNITS // 2] if isinstance(value, str) and not fits(value) else value


def _around_evidence(record: Record) -> str:
    starts = [
        sum(e.characters + len(SOURCE_SEPARATOR) for e in record.sources[:at])
        for at in range(len(record.sources))
    ]
    passages: list[list[int]] = []
    for start, end in sorted(
        (starts[s.source] + s.start, starts[s.source] + s.end) for s in record.evidence_spans
    ):
        if passages and start - _AROUND_EVIDENCE <= passages[-1][1]:
            passages[-1][1] = max(passages[-1][1], end + _AROUND_EVIDENCE)
        else:
            passages.append([max(0, start - _AROUND_EVIDENCE), end + _AROUND_EVIDENCE])
    return "\n[…]\n".join(record.source[start:end] for start, end in passages or [[0, 2 * _AROUND_EVIDENCE]])
