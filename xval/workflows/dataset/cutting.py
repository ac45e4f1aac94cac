"""Cuts a record's sources to fit a spreadsheet's cell, and carries offsets between the whole and the excerpt."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from xval.core.evidence.nearest import nearest_passage
from xval.core.source import Excerpt, Source, Span, merged
from xval.core.text.cells import CELL_UNITS, fits
from xval.workflows.dataset.record import SOURCE_SEPARATOR, Record, SourceEntry, starts_of

_GAP = "\n[…]\n"
_MARGINS = (1_500, 500, 100, 20, 0)  # on each side of a passage: the widest that fits


def cut(record: Record) -> Record:
    """Each source keeps the text around its evidence, or else its opening.

    Without any evidence, the passage that is most like the claim takes its place.
    """
    places = zip(starts_of(record.sources), record.sources, strict=True)
    texts = [record.source[start : start + entry.characters] for start, entry in places]
    spans = _within_a_cell(record.evidence_spans)
    anchors = spans or list(filter(None, [nearest_passage(record.claim, list(map(Source, texts)))]))
    for margin in _MARGINS:
        kept = [
            _around([a for a in anchors if a.source == at], len(text), margin)
            for at, text in enumerate(texts)
        ]
        parts = list(map(_excerpt, texts, kept))
        if fits(SOURCE_SEPARATOR.join(parts)):
            break
    entries = list(map(_entry, record.sources, parts, kept))
    moved = [
        replace(excerpt, start=span.start, end=span.end)
        for excerpt in spans
        for span in _into_excerpt([excerpt.span], kept[excerpt.source])
    ]
    changes = {"source": SOURCE_SEPARATOR.join(parts), "sources": entries, "source_cut": True}
    return record.model_copy(update=changes).with_evidence(moved)


def in_the_whole(span: Span, kept: Sequence[Span]) -> Span:
    """A span of the excerpt in the source that it was cut from. Empty if it is in none of the stretches."""
    for stretch, shift in _shifts(kept):
        if stretch.start <= span.start - shift and span.end - shift <= stretch.end:
            return Span(span.start - shift, span.end - shift)
    return Span(0, 0)


def _within_a_cell(spans: list[Excerpt]) -> list[Excerpt]:
    """Evidence that would fill the cell by itself keeps the start of each passage."""
    room = CELL_UNITS // 3
    if sum(span.end - span.start for span in spans) <= room:
        return spans
    return [replace(span, end=min(span.end, span.start + room // len(spans))) for span in spans]


def _around(anchors: list[Excerpt], length: int, margin: int) -> list[Span]:
    wanted = [Span(anchor.start - margin, anchor.end + margin) for anchor in anchors] or [
        Span(0, 2 * margin + 1)
    ]
    return merged(Span(max(0, start), min(length, end)) for start, end in wanted)


def _excerpt(text: str, kept: list[Span]) -> str:
    before, after = _GAP.lstrip() if kept[0].start else "", _GAP.rstrip() if kept[-1].end < len(text) else ""
    return before + _GAP.join(text[start:end] for start, end in kept) + after


def _entry(whole: SourceEntry, part: str, kept: list[Span]) -> SourceEntry:
    if kept == [Span(0, whole.characters)]:
        return whole
    doubtful = {
        name: tuple(_into_excerpt(getattr(whole, name), kept)) for name in ("recognised", "unsure_tables")
    }
    changes = {"characters": len(part), "kept": tuple(kept), "excerpt_hash": Source(part).hash}
    return whole.model_copy(update=changes | doubtful | {"page_starts": (), "unread_pages": ()})


def _into_excerpt(spans: Iterable[Span], kept: Sequence[Span]) -> list[Span]:
    """As much of the spans as was kept."""
    return [
        Span(max(span.start, stretch.start) + shift, min(span.end, stretch.end) + shift)
        for span in spans
        for stretch, shift in _shifts(kept)
        if span.overlaps(stretch)
    ]


def _shifts(kept: Sequence[Span]) -> Iterator[tuple[Span, int]]:
    """Each stretch, with what to add to an offset in it to get the offset in the excerpt."""
    at = len(_GAP.lstrip()) if kept[0].start else 0
    for stretch in kept:
        yield stretch, at - stretch.start
        at += stretch.end - stretch.start + len(_GAP)
