"""Which sentence each link, mark and note belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from xval.core.citing.citations import Citation
from xval.core.markdown.links import citations_of, links_in
from xval.core.markdown.reading import Reading
from xval.core.markdown.references import SOURCE_LABEL
from xval.core.markdown.rows import is_row
from xval.core.source import Span

_LABELLED = re.compile(rf"\W*{SOURCE_LABEL}")


@dataclass
class Ties:
    citations: list[Citation] = field(default_factory=list)
    # For a sentence in a note, positions among the sentences:
    host: int | None = None  # the first that points to the note
    earlier: range = range(0)  # those before it in the note


def tied(reading: Reading, sentences: Sequence[Span]) -> list[Ties]:
    """For each of the sentences, which are spans of the stored text in order."""
    starts = [sentence.start for sentence in sentences]
    ties = [Ties(citations_of(links_in(reading.links, reading.visible.within(span)))) for span in sentences]
    line_ends = [match.start() for match in re.finditer("\n", reading.stored)]
    hosts: dict[Span, int] = {}
    reached = -1  # the end of the last pointer that belongs to the sentence before it
    for pointer in reading.pointers:
        owner = _owner(reading.stored, sentences, pointer.span, line_ends, reached)
        if owner is not None:
            for at in _sourced(reading.stored, sentences, pointer.span, owner):
                ties[at].citations += pointer.citations
            reached = pointer.span.end
            for place in pointer.notes:
                hosts.setdefault(place, owner)
    for note in reading.notes:
        first = bisect_left(starts, note.span.start)
        for at in range(first, bisect_left(starts, note.span.end)):
            ties[at].citations += [citation for citation in note.citations if not citation.remark]
            ties[at].host, ties[at].earlier = hosts.get(note.span), range(first, at)
    return ties


def _sourced(text: str, sentences: Sequence[Span], pointer: Span, owner: int) -> range:
    """A "Source:" line under a table is for all its rows."""
    first = owner
    if _LABELLED.match(text, *pointer) and "\n" in text[sentences[owner].end : pointer.start]:
        while first and _are_rows(text, sentences[first - 1], sentences[first]):
            first -= 1
    return range(first, owner + 1)


def _are_rows(text: str, above: Span, below: Span) -> bool:
    adjoin = text.count("\n", above.end, below.start) == 1
    return adjoin and all(is_row(text[start:end]) for start, end in (above, below))


def _owner(
    text: str, sentences: Sequence[Span], pointer: Span, line_ends: Sequence[int], reached: int
) -> int | None:
    """The sentence before the pointer, unless the pointer opens a line of the next, or stands all alone."""

    def breaks(start: int, end: int) -> int:
        return max(0, bisect_left(line_ends, end) - bisect_left(line_ends, start))

    following = bisect_right(sentences, pointer.start, key=lambda sentence: sentence.start)
    below = breaks(max(sentences[following - 1].end, reached), pointer.start) if following else None
    if below != 0 and following < len(sentences) and not breaks(pointer.end, sentences[following].start):
        return following
    return following - 1 if below in (0, 1) or (below == 2 and _LABELLED.match(text, *pointer)) else None
