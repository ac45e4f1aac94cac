"""Finds an imported row's sources and evidence, or says what is wrong with it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from xval.core.access.people import Person
from xval.core.errors import InputError
from xval.core.evidence.anchoring import anchor
from xval.core.source import Excerpt, Source, Span
from xval.core.text.cells import fits
from xval.store import sources
from xval.store.database import Connection
from xval.workflows.checking.validation import checked_source
from xval.workflows.dataset.cutting import in_the_whole
from xval.workflows.dataset.record import PASSAGE_SEPARATOR, SOURCE_SEPARATOR, Record, SourceEntry, starts_of
from xval.workflows.dataset.spreadsheet import originals_of

_OF_THE_CELL = {"hash", "characters", "split", "kept", "excerpt_hash", "escaped"}

# Neighbouring rows share their sources. Handing out the same object spares working out its hashes again.
_checked = lru_cache(maxsize=8)(checked_source)


class Resolved(NamedTuple):
    texts: list[Source]
    marks: list[Excerpt]
    cut: bool  # a text is an excerpt, since its whole is not stored


def resolve(db: Connection, person: Person, record: Record) -> Resolved:
    entries = record.sources
    stored = [sources.pick(db, entry.hash, person) for entry in entries]
    wholes = [
        replace(source, confidential=True) if source and entry.confidential else source
        for source, entry in zip(stored, entries, strict=True)
    ]
    texts = [source for source in wholes if source]
    same = entries and len(texts) == len(entries) and _is_the_cell(record, texts)
    if same or (texts := _exported(record, wholes)):
        are_whole = [text.hash == entry.hash for text, entry in zip(texts, entries, strict=True)]
        is_cut = record.source_cut and (not all(are_whole) or fits(_joined(texts)))
        return Resolved(texts, _marks(record, texts, are_whole), is_cut)
    if entries and not _is_from_the_release(record):
        raise InputError(
            "Its source has changed since the export. If a spreadsheet saved the file, save it as CSV UTF-8 "
            "or as .xlsx. To import it as a new source, empty the 'sources' cell."
        )
    source = _source(record.source, entries[0]) if len(entries) == 1 else Source(record.source)
    name, secret = source.name or record.source_name, source.confidential or record.confidential
    texts = [_checked(replace(source, name=name, confidential=secret, page_starts=()))]
    return Resolved(texts, _found_by_words(record, texts), record.source_cut)


def _joined(texts: list[Source]) -> str:
    return SOURCE_SEPARATOR.join(source.text for source in texts)


def _is_the_cell(record: Record, stored: list[Source]) -> bool:
    """Whether the cell holds these sources, in any spacing, or was cut because they would not fit."""
    whole = _joined(stored)
    return (
        whole == record.source
        or (record.source_cut and not fits(whole))
        or whole.split() == record.source.split()
    )


def _exported(record: Record, wholes: list[Source | None]) -> list[Source]:
    """The sources as their hashes confirm them, or none. A stored whole takes the place of its excerpt."""
    entries, starts = record.sources, starts_of(record.sources)
    for cell in originals_of(record) if entries else ():
        found = [_source(cell[at : at + e.characters], e) for at, e in zip(starts, entries, strict=True)]
        confirmed = (text.hash == (e.excerpt_hash or e.hash) for text, e in zip(found, entries, strict=True))
        if not cell[starts[-1] + entries[-1].characters :].strip() and all(confirmed):
            return [
                whole if whole and entry.kept else _checked(text)
                for text, whole, entry in zip(found, wholes, entries, strict=True)
            ]
    return []


def _source(text: str, entry: SourceEntry) -> Source:
    source = Source(text, **entry.model_dump(exclude=_OF_THE_CELL))
    if not entry.kept:
        return source
    # So that nobody takes it for the whole among the stored sources.
    return replace(source, name=f"{source.name} […]".strip(), title=source.title and f"{source.title} […]")


def _is_from_the_release(record: Record) -> bool:
    """Version 0.1 wrote no hash of an excerpt, and did not name line ends, which a spreadsheet shortens."""
    if record.split or any(entry.kept for entry in record.sources):
        return False
    lost = sum(entry.characters + len(SOURCE_SEPARATOR) for entry in record.sources) - len(
        record.source + SOURCE_SEPARATOR
    )
    return record.source_cut or 0 < lost <= record.source.count("\n")


def _marks(record: Record, texts: list[Source], are_whole: list[bool]) -> list[Excerpt]:
    if not record.evidence_spans:
        return _found_by_words(record, texts)
    marks = []
    for given in record.evidence_spans:
        at = given.source
        kept = record.sources[at].kept if 0 <= at < len(texts) and are_whole[at] else ()
        mark = _mark(texts, at, in_the_whole(given.span, kept) if kept else given.span)
        marks.append(replace(mark, page=mark.page or given.page))
    return marks


def _found_by_words(record: Record, texts: list[Source]) -> list[Excerpt]:
    """The offsets count where they give the evidence, or where there are no words to look for."""
    start, end = record.evidence_start, record.evidence_end
    if start is not None and end is not None and record.evidence in ("", texts[0].text[start:end]):
        return [_mark(texts, 0, Span(start, end))]
    marks: list[Excerpt] = []
    for passage in filter(str.strip, record.evidence.split(PASSAGE_SEPARATOR)):
        found = ([_mark(texts, at, s) for s in _spans(passage, text.text)] for at, text in enumerate(texts))
        if not (places := next(filter(None, found), [])):
            raise InputError("Its evidence is not in its source. Correct it, or empty that cell.")
        marks += places
    return marks


def _spans(passage: str, text: str) -> Sequence[Span]:
    """Most evidence is a copy of whole words. Folding each row's source would take half of an import's time."""
    start = text.find(passage := passage.strip())
    end = start + len(passage)
    is_copy = start >= 0 and not (text[start - 1 : start] + text[end : end + 1]).strip()
    return [Span(start, end)] if is_copy else anchor(passage, text).spans


def _mark(texts: list[Source], at: int, span: Span) -> Excerpt:
    if not (0 <= at < len(texts) and 0 <= span.start < span.end <= len(texts[at].text)):
        raise InputError("Its evidence offsets lie outside its source.")
    return Excerpt.of(texts, at, span)
