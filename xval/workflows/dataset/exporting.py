"""Labelled cases out: for browsing, and as CSV or JSONL in constant memory."""

import json
from collections.abc import Iterator

from xval.core.cells import CELL_UNITS, csv_lines, fits
from xval.core.decisions import Decision, Standing, standing_of
from xval.core.errors import InputError
from xval.core.scorecards import judgements_of
from xval.store import cases, claims, decisions, labels, sources
from xval.store.database import Connection
from xval.store.labels import Selection as Selection
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record, SourceEntry, SpanEntry, judgement_columns
from xval.workflows.workspace import Workspace

_CASES_PER_READ = 200
_AROUND_EVIDENCE = 1_500


def count(workspace: Workspace, wanted: Selection) -> int:
    with workspace.database.read() as db:
        return labels.count(db, workspace.person, wanted)


def browse(workspace: Workspace, wanted: Selection, offset: int, limit: int) -> list[tuple[int, Record]]:
    """The newest cases first, by id. Whoever has seen a label gives no blind opinion on it."""
    with workspace.database.read() as db:
        ids = labels.newest_ids(db, workspace.person, wanted, offset, limit)
        found = [(id, record.model_copy(update={"source": ""})) for id, record in _records(db, ids)]
    with workspace.database.write() as db:
        decisions.note_cases_seen(db, ids, workspace.person.id)
    return found[::-1]


def records(workspace: Workspace, wanted: Selection) -> Iterator[tuple[int, Record]]:
    """By case id, the oldest first."""
    after = 0
    while True:
        with workspace.database.read() as db:
            ids = labels.ids_after(db, workspace.person, wanted, after, _CASES_PER_READ)
            if not ids:
                return
            yield from _records(db, ids)
        after = ids[-1]


def export_lines(workspace: Workspace, wanted: Selection, suffix: str) -> Iterator[str]:
    found = (record for _, record in records(workspace, wanted))
    if checked_suffix(suffix) == ".jsonl":
        return (record.model_dump_json() + "\n" for record in found)
    return csv_lines(list(Record.model_fields), map(_cells, found))


def checked_suffix(suffix: str) -> str:
    if suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("The file's name must end in .csv or .jsonl.")
    return suffix.lower()


def _records(db: Connection, ids: list[int]) -> Iterator[tuple[int, Record]]:
    histories = decisions.histories(db, ids)
    for case in sorted(cases.by_ids(db, ids), key=lambda case: case.id):
        standing = standing_of(histories[case.id])
        if standing.deciding:
            yield case.id, _record(db, case, standing, standing.deciding)


def _record(db: Connection, case: cases.Case, standing: Standing, decision: Decision) -> Record:
    texts = {hash: sources.load(db, hash) for hash in case.source_hashes}
    marker = next((vote for vote in [decision, *_seconding(standing)] if vote.marked_by_person), decision)
    spans = [
        SpanEntry(
            source=list(texts).index(m.source_hash),
            start=m.start,
            end=m.end,
            page=texts[m.source_hash].page_at(m.start),
        )
        for m in marker.marks
    ]
    notes = [decision.note, *(f"{vote.name}: {vote.note}" for vote in _seconding(standing) if vote.note)]
    checked = [] if decision.judgements or not case.claim_id else claims.by_ids(db, [case.claim_id])
    # Evidence in a later source is counted from the start of the `source` cell.
    shift = (
        sum(len(text.text + SOURCE_SEPARATOR) for text in list(texts.values())[: spans[0].source])
        if spans
        else 0
    )
    return Record(
        source=SOURCE_SEPARATOR.join(source.text for source in texts.values()),
        claim=case.claim.text,
        label=standing.label,
        context=case.claim.context,
        evidence=" … ".join(texts[mark.source_hash].text[mark.start : mark.end] for mark in marker.marks),
        evidence_start=shift + spans[0].start if spans else None,
        evidence_end=shift + spans[0].end if spans else None,
        evidence_page=spans[0].page if spans else None,
        evidence_from="" if not spans else "reviewer" if marker.marked_by_person else "checkers",
        reviewer=decision.name,
        note="\n".join(filter(None, notes)),
        decided_at=decision.at,
        decided_by=decision.action,
        **decision.model_dump(include={"queued_for", "blind", "carried_over"}),
        example=case.example,
        high_risk=case.high_risk,
        confidential=case.confidential,
        **judgement_columns(judgements_of(standing, next(iter(checked), None))),
        source_name="; ".join(source.label for source in texts.values()),
        sources=[
            SourceEntry(**vars(source) | {"hash": hash, "characters": len(source.text)})
            for hash, source in texts.items()
        ],
        mask_terms=case.mask_terms,
        evidence_spans=spans,
    )


def _seconding(standing: Standing) -> list[Decision]:
    return [
        vote for vote in standing.counted if vote is not standing.deciding and vote.verdict == standing.label
    ]


def _cells(record: Record) -> Iterator[object]:
    if not fits(record.source):
        bare = [SourceEntry(hash=entry.hash, characters=entry.characters) for entry in record.sources]
        record = record.model_copy(
            update={"source": _around_evidence(record), "source_cut": True, "sources": bare}
        )
    brief = record.model_dump(
        mode="json", include={"sources", "evidence_spans", "mask_terms"}, exclude_defaults=True
    )
    for name, value in record:
        if isinstance(value, list):
            value = json.dumps(brief.get(name, []), ensure_ascii=False)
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
