"""Builds the dataset's record of each labelled case."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from xval.core.access.people import Person
from xval.core.cases import respaced
from xval.core.history.settlement import ClaimState
from xval.core.measuring.scorecards import reviews_behind_label
from xval.core.measuring.splits import OVERLAP, split_of
from xval.core.source import Excerpt, Source
from xval.core.text.language import language_of
from xval.core.translation import ENGLISH, in_language
from xval.store import cases, facts, labels, sources, splits
from xval.store.database import Connection
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record, SourceEntry, review_columns


def labelled(db: Connection, person: Person, ids: list[int]) -> Iterator[Record]:
    """For cases that have a label, and that the person may see."""
    states = {id: found[0] for id, found in facts.of_cases(db, ids).items()}
    confidential = cases.visible_among(db, ids, person)
    corrections = _corrections(db, person, states, confidential)
    sources_of = lru_cache(maxsize=1)(partial(_source_columns, db))  # neighbouring cases share their sources
    for state in (states[id] for id in ids):
        case = state.case
        texts, columns = sources_of(case.source_hashes, case.private_to)
        correction = corrections.get(case.id, state.labels[0].correction)
        yield _record(state, texts, confidential=confidential[case.id], correction=correction, **columns)


def _corrections(
    db: Connection, person: Person, states: Mapping[int, ClaimState], confidential: Mapping[int, bool]
) -> dict[int, str]:
    """The last wording of each rejected claim, unless that fails too. An open row never holds a confidential one."""
    later = labels.later_wordings(db, [id for id, state in states.items() if state.labels[0].rejects])
    visible = cases.visible_among(db, set(later.values()), person)
    claims = {id: found[0].claim for id, found in facts.of_cases(db, visible).items()} if visible else {}
    return {
        id: claim.claim
        for id, now in later.items()
        if (claim := claims.get(now)) and not claim.is_finding and (confidential[id] or not visible[now])
    }


def _source_columns(
    db: Connection, hashes: tuple[str, ...], private_to: str | None
) -> tuple[list[Source], dict[str, Any]]:
    texts, parts = [sources.load(db, hash, private_to) for hash in hashes], splits.of(db, hashes)
    split = split_of(parts)
    with in_language(ENGLISH):
        names = "; ".join(source.label for source in texts)
    entries = [
        SourceEntry(
            **vars(source) | {"hash": source.hash, "characters": len(source.text)},
            split=part if split == OVERLAP else "",
        )
        for source, part in zip(texts, parts, strict=True)
    ]
    return texts, {
        "source": SOURCE_SEPARATOR.join(source.text for source in texts),
        "source_name": names,
        "sources": entries,
        "mask_terms": sources.mask_terms_to_export(db, hashes, private_to),
        "split": split,
    }


def _record(state: ClaimState, texts: list[Source], **columns: Any) -> Record:
    case, (label, *seconding) = state.case, state.labels
    here = [
        vote for vote in state.labels if all(mark.source_hash in case.source_hashes for mark in vote.marks)
    ]
    marker = next((vote for vote in here if vote.marked_by_person), label)
    spans = [
        Excerpt.of(texts, case.source_hashes.index(mark.source_hash), mark.span) for mark in marker.marks
    ]
    disputed = next(filter(None, map(state.facts.disputed_by, state.labels)), [])
    disputed = respaced(disputed, state.claim.claim, case.claim.text)
    remarks = sorted([*seconding, *state.notes], key=lambda step: step.id)
    notes = [label.note, *(f"{step.name}: {step.note}" for step in remarks if step.note)]
    record = Record(
        **columns,
        claim=case.claim.text,
        label=state.label,
        context=case.claim.context,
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
        **review_columns(reviews_behind_label(state)),
        source_cut=case.cut,
        disputed_words=[case.claim.text[start:end] for start, end in disputed],
        disputed_spans=disputed,
        error_kind=state.error_kind,
        case_id=case.id,
        check_id=label.check_id or state.facts.check_id,
        language=language_of(case.claim.text),
    )
    # An excerpt has no pages of its own, but its marks know theirs.
    pages = (
        replace(span, page=span.page or mark.page) for span, mark in zip(spans, marker.marks, strict=True)
    )
    return record.with_evidence(list(pages))
