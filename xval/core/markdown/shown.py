"""A text with parts of it hidden or replaced, and the way back to the stored text."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xval.core.source import Span


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""  # shown in that place


class Shown(NamedTuple):
    text: str
    # For each character, where what it stands for starts and ends in the stored text.
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, stored: str) -> "Shown":
        return cls(stored, range(len(stored)), range(1, len(stored) + 1))

    def edited(self, edits: Iterable[Edit]) -> "Shown":
        """The edits have offsets into this text. What one of them has covered, a later one leaves alone."""
        ordered = sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end))
        if not ordered:
            return self
        pieces, starts, ends, position = [], array("I"), array("I"), 0
        for start, end, text in [*ordered, Edit(len(self.text), len(self.text))]:
            if start >= position:
                pieces += [self.text[position:start], text]
                starts.extend(self.starts[position:start])
                ends.extend(self.ends[position:start])
                starts.extend(self.starts[min(start, len(self.text) - 1)] for _ in text)
                ends.extend(self.ends[end - 1] for _ in text)
            position = max(position, end)
        return Shown("".join(pieces), starts, ends)

    def stored(self, span: Span) -> Span:
        """Where a stretch of this text, which is not empty, stands in the stored text."""
        return Span(self.starts[span.start], self.ends[span.end - 1])

    def within(self, stored: Span) -> Span:
        """What is shown of a stretch of the stored text."""
        return Span(bisect_left(self.starts, stored.start), bisect_left(self.starts, stored.end))

    def words(self, span: Span) -> str:
        return " ".join(self.text[span.start : span.end].split())
