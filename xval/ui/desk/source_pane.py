"""The sources, with the evidence highlighted. Of a long one, only the stretches that matter are sent."""

import re
from dataclasses import dataclass, field
from itertools import islice

from xval.core.reading_notes import reading_notes
from xval.core.source import Source, Span, merged
from xval.core.text.markup import alert, escape, line
from xval.core.text.searching import pattern_for
from xval.core.translation import say
from xval.ui.desk.buttons import button
from xval.ui.desk.cards import name_of
from xval.ui.desk.ledger import numbers
from xval.ui.desk.source_tables import whole_rows, with_tables
from xval.workflows.reviewing.desk import Desk

_SHOWN_WHOLE = 15_000
_REACH = 2_500
_MOST_HITS = 500


@dataclass
class Browsing:
    """What the reviewer has asked to see beyond the evidence."""

    search: str = ""
    hit: int = 0
    opened: list[tuple[str, int]] = field(default_factory=list)  # (source hash, offset)


def source_pane(desk: Desk, browsing: Browsing) -> tuple[str, str]:
    """The pane, and the line above it."""
    hits = _hits(desk, browsing.search)
    current = hits[browsing.hit % len(hits)] if hits else None
    sections = []
    for hash, source in desk.sources.items():
        highlights = _evidence(desk, hash) + ([(current[1], "hit")] if current and current[0] == hash else [])
        centres = [span for span, _ in highlights]
        centres += [Span(offset, offset) for opened, offset in browsing.opened if opened == hash]
        sections.append(_section(hash, source, _windows(source, centres, len(desk.sources)), highlights))

    if browsing.search:
        total = f"{len(hits)}+" if len(hits) == _MOST_HITS else len(hits)
        found = hits and say("{number} of {total}", number=browsing.hit % len(hits) + 1, total=total)
        return "".join(sections), escape(found or say("Not found"))
    legend = [
        f'<mark class="seat{seat}">{escape(name_of(r.checker))}</mark>'
        for seat, r in enumerate(desk.claim.reviews)
        if r.spans or r.conflicting_spans
    ]
    return "".join(sections), "" if desk.blind else " ".join(legend)


def _evidence(desk: Desk, hash: str) -> list[tuple[Span, str]]:
    highlights = []
    for seat, review in enumerate(desk.claim.reviews):
        named = [
            (span, "evidence" if desk.blind else f"seat{seat}")
            for span in review.spans + review.conflicting_spans
        ]
        named += [(review.nearest, "nearest")] if review.nearest and not desk.blind else []
        highlights += [(excerpt.span, name) for excerpt, name in named if excerpt.source_hash == hash]
    highlights += [(excerpt.span, name) for excerpt, name in numbers(desk) if excerpt.source_hash == hash]
    deciding = desk.standing.deciding
    if deciding and not desk.blind and (deciding.marked_by_person or not desk.claim.reviews):
        highlights += [(mark.span, "evidence") for mark in deciding.marks if mark.source_hash == hash]
    return highlights


def _hits(desk: Desk, search: str) -> list[tuple[str, Span]]:
    if not search.strip():
        return []
    pattern = re.compile(pattern_for(search))
    found = (
        (hash, Span(*m.span()))
        for hash, source in desk.sources.items()
        for m in pattern.finditer(source.text)
    )
    return list(islice(found, _MOST_HITS))


def _windows(source: Source, centres: list[Span], sources: int) -> list[Span]:
    length = len(source.text)
    if length <= _SHOWN_WHOLE // sources:
        return [Span(0, length)]
    around = (Span(max(0, start - _REACH), min(length, end + _REACH)) for start, end in centres)
    windows = merged(around) or [Span(0, min(length, _REACH // sources))]
    return merged(whole_rows(source.text, window) for window in windows)


def _section(hash: str, source: Source, windows: list[Span], highlights: list[tuple[Span, str]]) -> str:
    def more(offset: int, label: str) -> str:
        return button("more", label, kind="browses", source=hash, offset=str(offset))

    notes = "".join(
        alert(note.words, "warns") if note.warns else line(note.words) for note in reading_notes(source)
    )
    pieces = [f"<h4>{escape(source.description)}</h4>", notes and f'<aside class="notes">{notes}</aside>']
    for window in windows:
        words = with_tables(source.text, window, highlights)
        pieces += [
            more(window.start, say("Show earlier text")) if window.start else "",
            f'<div class="text" data-source="{hash}" data-start="{window.start}">{words}</div>',
            more(window.end, say("Show later text")) if window.end < len(source.text) else "",
        ]
    return f"<section>{''.join(pieces)}</section>"
