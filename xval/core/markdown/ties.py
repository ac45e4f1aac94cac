"""Which sentence each link, mark and note belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from xval.core.citations import Citation
from xval.core.markdown.links import citations_of, links_in
from xval.core.markdown.reading import Reading
from xval.core.markdown.references import SOURCE_LABEL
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
    hosts: dict[Span, int] = {}
    reached = -1  # the end of the last pointer that belongs to the sentence before it
    for pointer in reading.pointers:
        owner = _owner(
            reading.stored, sentences, bisect_right(starts, pointer.span.start), pointer.span, reached
        )
        if owner is not None:
            ties[owner].citations += pointer.citations
            reached = pointer.span.end
            for place in pointer.notes:
                hosts.setdefault(place, owner)
    for note in reading.notes:
        first = bisect_left(starts, note.span.start)
        for at in range(first, bisect_left(starts, note.span.end)):
            ties[at].citations += [citation for citation in note.citations if not citation.remark]
            ties[at].host, ties[at].earlier = hosts.get(note.span), range(first, at)
    return ties


def _owner(text: str, sentences: Sequence[Span], following: int, pointer: Span, reached: int) -> int | None:
    """The sentence before the pointer, unless the pointer opens a line of the next, or stands all alone."""
    breaks = (
        text.count("\n", max(sentences[following - 1].end, reached), pointer.start) if following else None
    )
    if breaks == 0:
        return following - 1
    if following < len(sentences):
        line_end = text.find("\n", pointer.end, sentences[following].start)
        if line_end < 0:
            return following
    is_caption = breaks == 1 or (breaks == 2 and _LABELLED.match(text, *pointer))
    return following - 1 if is_caption else None
