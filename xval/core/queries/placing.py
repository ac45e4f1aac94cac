"""Turns queries into comments on a draft's words, as that draft stood when it was read from its file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xval.core.cases import tidy
from xval.core.checks import Entry
from xval.core.markdown.outline import words_alone
from xval.core.markdown.reading import read
from xval.core.queries.findings import Query
from xval.core.queries.wording import lines_of
from xval.core.source import Span
from xval.core.text.alignment import Alignment
from xval.core.text.printable import printable
from xval.core.translation import ENGLISH, language, say


class Remark(NamedTuple):
    """A comment that has yet to be placed in a file."""

    number: int
    sentence: str
    lines: list[str]
    whole: Span | None  # of the sentence, in the text that comes with the remarks. None if it is not there.
    words: Sequence[Span] = ()  # the disputed ones, likewise


class Remarks(NamedTuple):
    text: str
    remarks: list[Remark]
    language: str = ENGLISH  # of their lines


def on_draft(queries: Sequence[Query], draft: str, entries: Sequence[Entry]) -> Remarks:
    """The `draft` and its `entries` may be an earlier version's. A sentence is followed there by its id."""
    text, visible = words_alone(draft), read(draft).visible
    then = {e.id: (e.claim.text, visible.within(e.span)) for e in entries if e.span and e.is_sentence}
    return Remarks(text, [_remark(query, text, then) for query in queries], language())


def on_list(queries: Sequence[Query], entries: Sequence[Entry]) -> Remarks:
    """The text has one claim a line."""
    lines, then, start = [], {}, 0
    for entry in entries:
        lines.append(printable(entry.claim.text))
        then[entry.id] = entry.claim.text, Span(start, start + len(lines[-1]))
        start += len(lines[-1]) + 1
    text = "\n".join(lines)
    return Remarks(text, [_remark(query, text, then) for query in queries], language())


def _remark(query: Query, text: str, then: Mapping[int | None, tuple[str, Span]]) -> Remark:
    sentence = query.sentence.claim
    unplaced = Remark(query.number, printable(sentence), lines_of(query), None)
    if query.sentence.id not in then:
        return unplaced
    wording, whole = then[query.sentence.id]
    found = Alignment(sentence, text[whole.start : whole.end]).exactly(query.disputed)
    words = [Span(whole.start + start, whole.start + end) for start, end in found]
    if tidy(wording) == tidy(sentence):
        return unplaced._replace(whole=whole, words=words)
    changed = say("In the check, this sentence now reads: “{sentence}”", sentence=unplaced.sentence)
    return (
        unplaced._replace(whole=whole, words=words, lines=[*unplaced.lines, changed]) if words else unplaced
    )
