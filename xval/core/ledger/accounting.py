"""Accounts for each figure of a claim as printed, rounded or computed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from xval.core.ledger.amount import THINGS, Amount
from xval.core.ledger.date_findings import find_day, find_whole_date, find_years_covered
from xval.core.ledger.elsewhere import numbers_after
from xval.core.ledger.evidence import Evidence, read_evidence
from xval.core.ledger.findings import Basis, find, is_counted
from xval.core.ledger.models import Figure, Gap, Working
from xval.core.ledger.names import Name, names_in, possible_names_in
from xval.core.ledger.periods import with_years
from xval.core.ledger.reading import Reading, read
from xval.core.ledger.setting import Setting, setting_of
from xval.core.source import Excerpt, Source, Span


def account_for(
    claim: str,
    evidence: Sequence[Excerpt],
    workings: Sequence[Working],
    sources: Sequence[Source],
    context: str = "",
) -> list[Figure]:
    """The claim's figures in their order. `evidence` and `workings` are those of all the checkers.

    `context` is no evidence: it only tells which year "that year" is.
    """
    reading = read(claim)
    stated = read_evidence(evidence, sources)
    findings = [
        *_amounts(reading, stated, workings, setting_of(reading, context)),
        *((date.span, find_whole_date(date, stated)) for date in reading.dates),
        *_changed_names(reading, stated),
    ]
    figures = []
    for span, finding in sorted(findings, key=lambda pair: pair[0]):
        start, end = reading.plain.original_span(span)
        figures.append(Figure(written=claim[start:end], start=start, end=end, **finding._asdict()))
    return figures


def _amounts(
    reading: Reading, evidence: Evidence, workings: Sequence[Working], setting: Setting
) -> Iterator[tuple[Span, Basis]]:
    names = {name.span.end: name for name in possible_names_in(reading.plain)}
    for span, group in groupby(with_years(reading), key=lambda amount: amount.span):
        readings = list(group)
        finding = find(readings, evidence, workings, setting)
        name = names.get(span.end)
        if name and finding.gap in (None, Gap.NOT_IN_EVIDENCE) and _is_name(name, readings[0], evidence):
            continue
        written = reading.plain.text[span.start : span.end]
        if finding.gap not in (Gap.NOT_IN_EVIDENCE, Gap.OTHER_UNIT, Gap.BAD_WORKING):
            yield span, finding
        elif written != "one" or is_counted(readings[0], evidence):  # "one witness said" counts nothing
            yield from _read_another_way(readings[0], written, evidence, setting) or [(span, finding)]


def _read_another_way(
    amount: Amount, written: str, evidence: Evidence, setting: Setting
) -> list[tuple[Span, Basis]]:
    """An amount that is not found may be a day, a span of years, or two counts as in "3 out of 10"."""
    if finding := find_day(written, evidence) or find_years_covered(amount, evidence):
        return [(amount.span, finding)]
    parts = [(part.span, find([part], evidence, (), setting)) for part in amount.parts]
    return parts if all(found.way for _, found in parts) else []


def _is_name(name: Name, amount: Amount, evidence: Evidence) -> bool:
    return (
        amount.unit in ("", THINGS)
        and amount.span.start > name.span.start
        and name.number in numbers_after(name.word, evidence)
    )


def _changed_names(reading: Reading, evidence: Evidence) -> Iterator[tuple[Span, Basis]]:
    """A name is no figure, unless the source has it only with other numbers: Article 5 for Article 6."""
    for name in names_in(reading.plain):
        if name.word and (numbers := numbers_after(name.word, evidence)) and name.number not in numbers:
            yield name.span, Basis(gap=Gap.NOT_IN_SOURCE)
