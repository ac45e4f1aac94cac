"""A query's lines, which the e-mail, the comments and the report share."""

from collections.abc import Iterator

from xval.core.ledger.lines import in_words
from xval.core.printable import printable
from xval.core.queries.findings import Queries, Query

NO_QUERIES = "There are no queries."


def lines_of(query: Query) -> list[str]:
    """All that follows the sentence."""
    return [printable(line) for line in _lines(query)]


def as_text(title: str, queries: Queries) -> str:
    parts = [printable(f"Queries on “{title}”")]
    for query in queries.asked:
        sentence = printable(f"{query.number}. “{query.sentence.claim}”")
        parts.append("\n   ".join([sentence, *lines_of(query)]))
    return "\n\n".join([*parts, *closing(queries)]) + "\n"


def closing(queries: Queries) -> list[str]:
    """So that a short list is not taken to clear all the rest."""
    if queries.unfinished:
        return [
            f"The check is not finished, so more may follow. Points still to be read: {queries.unfinished:,}."
        ]
    return [] if queries.asked else [NO_QUERIES]


def _lines(query: Query) -> Iterator[str]:
    if query.point:
        yield f"The point: {query.point}"
    if query.disputed:
        words = ", ".join(f"“{query.sentence.claim[start:end]}”" for start, end in query.disputed)
        yield f"In question: {words}"
    yield query.question.words
    for passage in query.passages:
        yield f"Source: “{passage.words}” ({passage.place})"
        if passage.headings:
            yield f"Its headings: {passage.headings}"
    yield from dict.fromkeys(f"Figure {in_words(figure)}" for figure in query.figures)
    for cite in query.cites:
        yield (
            f"Cited: {cite.label}"
            if cite.source is not None
            else f"Not read: {cite.label} ({cite.why_unread})"
        )
    if query.note:
        yield (
            f"Note from {query.note.name}: {query.note.note}"
            if query.note.name
            else f"Note: {query.note.note}"
        )
