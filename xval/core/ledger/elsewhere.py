"""The dates and names of a whole source, which need not stand in the evidence. Each source is read once."""

from collections import defaultdict
from functools import cached_property, lru_cache

from xval.core.ledger.amount import Part
from xval.core.ledger.dates import dates_in
from xval.core.ledger.evidence import Evidence
from xval.core.ledger.models import SourceNumber
from xval.core.ledger.names import names_in, possible_names_in
from xval.core.ledger.plain import Plain
from xval.core.source import Span


class SourceIndex:
    def __init__(self, text: str) -> None:
        self._plain = Plain(text)

    @cached_property
    def dates(self) -> dict[Part, Span]:
        """The first place that names each year, quarter, month and day."""
        first = {part: date.span for date in reversed(dates_in(self._plain)) for part in date.parts}
        return {part: self._plain.original_span(span) for part, span in first.items()}

    @cached_property
    def names(self) -> dict[str, set[str]]:
        """The numbers that follow each word in a name: {"apollo": {"11", "13"}}."""
        numbers = defaultdict(set)
        for name in [*names_in(self._plain), *possible_names_in(self._plain)]:
            numbers[name.word].add(name.number)
        return dict(numbers)


@lru_cache(maxsize=8)
def index_of(text: str) -> SourceIndex:
    return SourceIndex(text)


def find_date(part: Part, evidence: Evidence) -> SourceNumber | None:
    """Its place in the evidence, or else in a source that the evidence is from."""
    if part in evidence.dates:
        return evidence.dates[part]
    for position in evidence.positions:
        if span := index_of(evidence.sources[position].text).dates.get(part):
            return evidence.number_at(position, span)
    return None


def numbers_after(word: str, evidence: Evidence) -> set[str]:
    """The numbers that follow the word in the names of the sources that the evidence is from."""
    indexes = (index_of(evidence.sources[position].text) for position in evidence.positions)
    return set().union(*(index.names.get(word, ()) for index in indexes))
