"""The passages that the checkers quote, each shown once, and those that a person marked."""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.places import place_of
from xval.core.source import Excerpt, Source, Span
from xval.core.text.markup import by_source, escape, line, quote_in_context
from xval.core.translation import say, say_list
from xval.ui.desk.cards import name_of
from xval.ui.desk.evidence_tables import tables_and_prose
from xval.ui.desk.ledger import numbers
from xval.workflows.reviewing.desk import Desk

_Quote = tuple[Excerpt, str]  # with the CSS class that says whose it is


def evidence(desk: Desk) -> str:
    reviews, deciding = list(enumerate(desk.claim.reviews)), desk.standing.deciding
    if desk.blind:
        quotes = [(span, "evidence") for _, review in reviews for span in review.spans]
        return _passages(desk, quotes, say("Passages to start from")) or line(
            say("No passage to start from. Look through the source.")
        )

    quotes = [(span, f"seat{seat}") for seat, review in reviews for span in review.spans]
    conflicting = [(span, f"seat{seat}") for seat, review in reviews for span in review.conflicting_spans]
    names = [name_of(review.checker) for _, review in reviews if review.spans]
    found = say("Quoted by {checkers}, and found in the source", checkers=say_list(names))
    shown = _passages(desk, quotes, found) + _passages(
        desk, conflicting, "⚠ " + say("This passage conflicts with it")
    )
    if deciding and deciding.marked_by_person:
        marks = [(mark, "evidence") for mark in deciding.marks if mark.source_hash in desk.sources]
        shown = _passages(desk, marks, say("Marked by {name}", name=deciding.name)) + shown
    return shown


def _passages(desk: Desk, quotes: Sequence[_Quote], lead: str) -> str:
    """One block for each source."""
    blocks: list[str] = []
    for hash, excerpts in by_source(excerpt for excerpt, _ in quotes).items():
        source = desk.sources[hash]
        highlights = [(excerpt.span, name) for excerpt, name in quotes if excerpt.source_hash == hash]
        if source.name or source.title:
            named = replace(source, url="").description  # the source's own heading, below, has the address
        else:
            named = source.description if len(desk.sources) > 1 else ""
        place = " · ".join(filter(None, ["" if blocks else lead, named, place_of(source, excerpts[0].start)]))
        jump = f"[data-source='{hash}'] mark:is({', '.join(sorted({f'.{name}' for _, name in highlights}))})"
        blocks.append(
            f'<div class="passage"><p class="minor">{escape(place)}</p>'
            f'<blockquote data-jump="{jump}">{_quoted(desk, source, highlights)}</blockquote></div>'
        )
    return "".join(blocks)


def _quoted(desk: Desk, source: Source, highlights: list[tuple[Span, str]]) -> str:
    figures = [excerpt.span for excerpt, _ in numbers(desk) if excerpt.source_hash == source.hash]
    tables, prose = tables_and_prose(source.text, highlights, figures, desk.claim.claim)
    return tables + (f"<p>{quote_in_context(prose, source, highlights)}</p>" if prose else "")
