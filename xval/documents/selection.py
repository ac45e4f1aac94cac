"""The passages that are chosen for one request, and the room that they take in its prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from xval.core.source import Excerpt, Source
from xval.core.tables.finding import context_of
from xval.documents.splitting import BUDGET, LABEL_COST, cost, with_headings


@dataclass
class Selection:
    sources: Sequence[Source]
    passages: Sequence[Excerpt]  # all that there are, in source order
    headings: dict[int, set[Excerpt]] = field(default_factory=dict)  # by passage; copies share it
    chosen: set[int] = field(default_factory=set)
    paid: set[Excerpt] = field(default_factory=set)
    spent: int = 0

    def copy(self) -> "Selection":
        return replace(self, chosen=set(self.chosen), paid=set(self.paid))

    def add(self, index: int, budget: float = BUDGET) -> bool:
        """False if the passage, with the headings of any table rows in it, does not fit."""
        if index in self.chosen:
            return True
        joined = sum(other in self.chosen for other in self.around(index))
        spent = self.spent + cost(self.passages[index]) - LABEL_COST * joined
        if spent > budget:
            return False
        headings = self._headings_of(index) - self.paid
        if (spent := spent + sum(map(cost, headings))) > budget:
            return False
        self.chosen.add(index)
        self.paid |= headings
        self.spent = spent
        return True

    def around(self, index: int) -> list[int]:
        """The passages before and after it, in its own source."""
        beside = (other for other in (index - 1, index + 1) if 0 <= other < len(self.passages))
        return [other for other in beside if self.passages[other].source == self.passages[index].source]

    def excerpts(self) -> list[Excerpt]:
        """Merged, and in source order."""
        merged: list[Excerpt] = []
        for passage in (self.passages[index] for index in sorted(self.chosen)):
            if merged and (merged[-1].source, merged[-1].end) == (passage.source, passage.start):
                merged[-1] = Excerpt(passage.source, merged[-1].start, passage.end)
            else:
                merged.append(passage)
        return with_headings(self.sources, merged)

    def _headings_of(self, index: int) -> set[Excerpt]:
        if index not in self.headings:
            passage = self.passages[index]
            self.headings[index] = {
                Excerpt(passage.source, *span)
                for span in context_of(self.sources[passage.source].text, passage.span)
                if span.start < passage.start or span.end > passage.end
            }
        return self.headings[index]
