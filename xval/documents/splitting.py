"""Cuts long sources along their structure, and into parts that each fit one request."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from xval.core.source import Excerpt, Source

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
    """Where passages begin and end: at a heading if possible, else a paragraph, sentence, line or word."""
    text, found = source.text, [0]
    headings = [offset for offset, _ in source.headings]
    while len(text) - found[-1] > _LONGEST:
        low, high = found[-1] + _SHORTEST, found[-1] + _LONGEST
        if near := headings[bisect_left(headings, low) : bisect_left(headings, high)]:
            found.append(near[0])
        else:
            matches = (pattern.search(text, low, high) for pattern in _BREAKS)
            found.append(next((match.end() for match in matches if match), high))
    return [*found, len(text)] if text else found


def parts(sources: Sequence[Source]) -> list[list[Excerpt]]:
    """All of every source, in parts within `BUDGET`. Where a source is cut, the parts overlap."""
    found: list[list[Excerpt]] = []
    room = 0
    for number, source in enumerate(sources):
        offsets, start = cuts(source), 0
        while start < len(source.text):
            if room < LABEL_COST + min(len(source.text) - start, 5 * _OVERLAP):
                found.append([])
                room = BUDGET
            end = offsets[bisect_right(offsets, start + room - LABEL_COST) - 1]
            found[-1].append(Excerpt(number, start, end))
            room -= cost(found[-1][-1])
            start = end if end == len(source.text) else offsets[bisect_left(offsets, end - _OVERLAP)]
    return found
