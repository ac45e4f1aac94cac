"""A query's lines, which the e-mail, the comments and the report share."""

from collections.abc import Iterator

from xval.core.ledger.lines import in_words
from xval.core.queries.findings import Queries, Query
from xval.core.text.printable import printable
from xval.core.translation import say


def lines_of(query: Query) -> list[str]:
    """All that follows the sentence."""
    return [printable(line) for line in _lines(query)]


def as_text(title: str, queries: Queries) -> str:
    parts = [printable(say("Queries on “{title}”", title=title))]
    for query in queries.asked:
        sentence = printable(f"{query.number}. “{query.sentence.claim}”")
        parts.append("\n   ".join([sentence, *lines_of(query)]))
    return "\n\n".join([*parts, *closing(queries)]) + "\n"


def closing(queries: Queries) -> list[str]:
    """So that a short list is not taken to clear all the rest."""
    if count := queries.unfinished:
        return [
            say(
                "The check is not finished, so more may follow. Points still to be read: {count:,}.",
                count=count,
            )
        ]
    return [] if queries.asked else [say("There are no queries.")]


def _lines(query: Query) -> Iterator[str]:
    if query.point:
        yield say("The point: {words}", words=query.point)
    if query.disputed:
        words = ", ".join(f"“{query.sentence.claim[start:end]}”" for start, end in query.disputed)
        yield say("In question: {words}", words=words)
    yield query.question.words
    for passage in query.passages:
        yield say("Source: “{words}” ({place})", words=passage.words, place=passage.place)
        if passage.headings:
            yield say("Its headings: {headings}", headings=passage.headings)
    yield from dict.fromkeys(say("Figure {account}", account=in_words(figure)) for figure in query.figures)
    for cite in query.cites:
        if cite.source is None:
            yield say("Not read: {citation} ({cause})", citation=cite.label, cause=cite.why_unread)
        else:
            yield say("Cited: {citation}", citation=cite.label)
    if (step := query.note) and step.name:
        yield say("Note from {name}: {note}", name=step.name, note=step.note)
    elif step:
        yield say("Note: {note}", note=step.note)
