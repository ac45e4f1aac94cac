"""The amounts and dates in the evidence: its whole sentences, and its table rows with their headings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from xval.core.ledger.amount import Amount, Part
from xval.core.ledger.models import SourceNumber
from xval.core.ledger.periods import with_years
from xval.core.ledger.plain import Plain
from xval.core.ledger.reading import implied_amounts, read
from xval.core.ledger.rows import amounts_in_row
from xval.core.ledger.scales import scales_in
from xval.core.source import Excerpt, Source, Span
from xval.core.tables.cells import is_heading
from xval.core.tables.finding import Table, line_at, table_at
from xval.core.text.sentences import sentences_around, split_sentences

_IN_NUMBER = "0123456789,."


class Stated(NamedTuple):
    """An amount that the evidence states, and its place."""

    amount: Amount
    number: SourceNumber


@dataclass
class Evidence:
    sources: Sequence[Source]
    positions: list[int]  # of the sources that the evidence is from
    amounts: list[Stated] = field(default_factory=list)
    dates: dict[Part, SourceNumber] = field(default_factory=dict)

    def number_at(self, position: int, span: Span) -> SourceNumber:
        written = " ".join(self.sources[position].text[span.start : span.end].split())
        return SourceNumber(written=written, excerpt=Excerpt.of(self.sources, position, span))


def read_evidence(excerpts: Sequence[Excerpt], sources: Sequence[Source]) -> Evidence:
    """Only the text near the excerpts is read."""
    evidence = Evidence(sources, sorted({excerpt.source for excerpt in excerpts}))
    for position in evidence.positions:
        text = sources[position].text
        tables, passages = _surroundings(text, sorted({e.span for e in excerpts if e.source == position}))
        scales = frozenset().union(*(scales_in(Plain(text[start:end]).text) for start, end in passages))
        for table in tables:
            for amount in amounts_in_row(table, scales):
                _add(evidence, position, amount, amount.span)
        for passage in passages:
            _add_passage(evidence, position, passage, frozenset() if tables else scales)
    return evidence


def _surroundings(text: str, quotes: list[Span]) -> tuple[list[Table], list[Span]]:
    """The rows of numbers that the quotes touch, and the sentences and cells that are read as prose."""
    tables: dict[Span, Table] = {}
    passages: list[Span] = []
    for quote in quotes:
        prose = []
        for line in _lines(text, quote):
            if table := table_at(text, line):
                passages += _worded_cells(table)
                if not _only_heads(table):
                    tables[line] = table
            else:
                prose.append(Span(max(line.start, quote.start), min(line.end, quote.end)))
        for start, end in (_whole_words(text, sentences_around(text, span)) for span in _joined(prose)):
            passages += [
                Span(start + first, start + last) for first, last in split_sentences(text[start:end])
            ]
    return list(tables.values()), sorted(set(passages))


def _joined(lines: list[Span]) -> list[Span]:
    spans: list[Span] = []
    for line in lines:
        if spans and line.start <= spans[-1].end + 1:
            spans[-1] = Span(spans[-1].start, line.end)
        elif line.start < line.end:
            spans.append(line)
    return spans


def _whole_words(text: str, span: Span) -> Span:
    """A very long sentence is cut short, and half a number must not be read as a whole one."""
    start, end = span
    if start and text[start - 1] in _IN_NUMBER and text[start] in _IN_NUMBER:
        start = end - len(text[start:end].lstrip(_IN_NUMBER))
    if end < len(text) and text[end] in _IN_NUMBER and text[end - 1] in _IN_NUMBER:
        end = start + len(text[start:end].rstrip(_IN_NUMBER))
    return Span(start, end)


def _lines(text: str, quote: Span) -> Iterator[Span]:
    offset = quote.start
    while offset < min(quote.end, len(text)):
        yield (line := line_at(text, offset))
        offset = line.end + 1


def _only_heads(table: Table) -> bool:
    """Below the headings, a row of numbers such as 1950 and 2010 holds amounts."""
    return is_heading(table.row) and len(table.above) == len(table.headings)


def _worded_cells(table: Table) -> list[Span]:
    cells = [cell for row in table.headings for cell in row]
    cells += [c for index, c in enumerate(table.row) if not (index and c.is_number) or is_heading(table.row)]
    return [Span(cell.start, cell.start + len(cell.text)) for cell in cells if cell.text]


def _add_passage(evidence: Evidence, position: int, passage: Span, scales: frozenset[int]) -> None:
    reading = read(evidence.sources[position].text[passage.start : passage.end])

    def in_source(span: Span) -> Span:
        start, end = reading.plain.original_span(span)
        return Span(passage.start + start, passage.start + end)

    for amount in [*with_years(reading), *implied_amounts(reading.plain)]:
        _add(evidence, position, amount, in_source(amount.span))
        for part in amount.parts:
            _add(evidence, position, part, in_source(part.span))
        # A table that has lost its layout reads as prose, under a heading that the checker quoted.
        for scale in () if amount.is_scaled or amount.is_implied or amount.unit else scales:
            scaled = replace(amount, value=amount.value * scale, heading_scale=scale)
            _add(evidence, position, scaled, in_source(amount.span))
    for date in reading.dates:
        for date_part in date.parts:
            evidence.dates.setdefault(date_part, evidence.number_at(position, in_source(date.span)))


def _add(evidence: Evidence, position: int, amount: Amount, span: Span) -> None:
    details = {"scale": amount.heading_scale, "years": tuple(sorted(amount.years))}
    evidence.amounts.append(Stated(amount, evidence.number_at(position, span).model_copy(update=details)))
