"""Finds an imported row's sources and evidence, or says what is wrong with it."""

from dataclasses import replace

from xval.core.anchoring import anchor
from xval.core.errors import InputError
from xval.core.people import Person
from xval.core.source import Excerpt, Source, Span
from xval.store import sources
from xval.store.database import Connection
from xval.workflows.checking.validation import checked_source
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record


def sources_of(db: Connection, person: Person, record: Record) -> list[Source]:
    stored = [source for entry in record.sources if (source := sources.pick(db, entry.hash, person))]
    all_stored = bool(stored) and len(stored) == len(record.sources)
    if all_stored and (
        record.source_cut or record.source.split() == " ".join(s.text for s in stored).split()
    ):
        marks = (entry.confidential for entry in record.sources)
        return [replace(s, confidential=True) if mark else s for s, mark in zip(stored, marks, strict=True)]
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


def marks_of(record: Record, texts: list[Source]) -> list[Excerpt]:
    spans = [(excerpt.source, excerpt.span) for excerpt in record.evidence_spans] if record.sources else []
    start, end = record.evidence_start, record.evidence_end
    if not spans and record.evidence:
        exact = start is not None and texts[0].text[start:end] == record.evidence
        places = [Span(start or 0, end or 0)] if exact else anchor(record.evidence, texts[0].text).spans
        if not places:
            raise InputError("Its evidence is not in its source. Correct it, or empty that cell.")
        spans = [(0, span) for span in places]
    elif not spans and start is not None and end is not None:
        spans = [(0, Span(start, end))]
    if not all(
        0 <= at < len(texts) and 0 <= span.start < span.end <= len(texts[at].text) for at, span in spans
    ):
        raise InputError("Its evidence offsets lie outside its source.")
    return [Excerpt.of(texts, at, span) for at, span in spans]
