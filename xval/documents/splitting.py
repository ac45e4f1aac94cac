"""Cuts long sources along their structure, and into parts that each fit one request."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from xval.core.source import Excerpt, Source, Span, merged
from xval.core.tables.cells import is_ruled
from xval.core.tables.finding import context_of, line_at

BUDGET = 125_000
LABEL_COST = 150
_SHORTEST, _LONGEST = 300, 900
_OVERLAP = 2_000
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"[.!?。][\"”’)]?\s*\n", r"[.!?][\"”’)]?\s|。", r"\n", r"\s")
]


def cost(excerpt: Excerpt) -> int:
    """The characters that an excerpt and its label take in a prompt."""
    return excerpt.end - excerpt.start + LABEL_COST


def cuts(source: Source) -> list[int]:
    """Where passages begin and end: at a heading if possible, else a paragraph, row, sentence or word."""
    text, found = source.text, [0]
    headings = [offset for offset, _ in source.headings]
    while len(text) - found[-1] > _LONGEST:
        low, high = found[-1] + _SHORTEST, found[-1] + _LONGEST
        if near := headings[bisect_left(headings, low) : bisect_left(headings, high)]:
            found.append(near[0])
        else:
            matches = (pattern.search(text, low, high) for pattern in _BREAKS)
            cut = next((match.end() for match in matches if match), high)
            line = line_at(text, cut - 1)
            is_row = text[line.end : line.end + 1] == "\n" and is_ruled(text[line.start : line.end])
            found.append(line.end + 1 if is_row else cut)
    return found if found[-1] == len(text) else [*found, len(text)]


def with_headings(sources: Sequence[Source], excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """The excerpts with the caption, unit and headings of any rows in them, merged and in source order."""
    spans: dict[int, list[Span]] = defaultdict(list)
    for excerpt in excerpts:
        spans[excerpt.source] += [excerpt.span, *context_of(sources[excerpt.source].text, excerpt.span)]
    return [Excerpt(number, *span) for number in sorted(spans) for span in merged(spans[number])]


def parts(sources: Sequence[Source]) -> list[list[Excerpt]]:
    """All of every source, in parts within `BUDGET`. Where a source is cut, the parts overlap."""
    found: list[list[Excerpt]] = []
    room = 0
    for number, source in enumerate(sources):
        offsets, start = cuts(source), 0
        while start < len(source.text):
            if start or room < LABEL_COST + min(len(source.text), 5 * _OVERLAP):
                found.append([])
                room = BUDGET
            for spare in range(0, room, _OVERLAP):  # leaves room for the headings of a table that is cut
                end = offsets[bisect_right(offsets, start + room - spare - LABEL_COST) - 1]
                excerpts = with_headings(sources, [Excerpt(number, start, end)])
                if sum(map(cost, excerpts)) <= room:
                    break
            found[-1] += excerpts
            room -= sum(map(cost, excerpts))
            start = end if end == len(source.text) else offsets[bisect_left(offsets, end - _OVERLAP)]
    return found
