"""Weighs what the evidence prints, and what the workings give, for one amount of a claim."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xval.core.ledger.amount import PERCENT, POINTS, TIMES, Amount, Role
from xval.core.ledger.calculation import calculation_of
from xval.core.ledger.changes import in_time_order
from xval.core.ledger.evidence import Evidence, Stated
from xval.core.ledger.formulas import FormulaError, Operand, Traced, converts_periods, operands_of, trace
from xval.core.ledger.matching import difference
from xval.core.ledger.models import Gap, SourceNumber, Way, Working
from xval.core.ledger.reading import read
from xval.core.ledger.results import result_of
from xval.core.ledger.setting import Setting

_LARGEST = 10**200  # beyond this a result cannot be stored as a number
_PREFERRED: list[Way | None] = [Way.COMPUTED, Way.PRINTED, Way.ROUNDED]
# Where nothing accounts for an amount, the first of these that applies tells the most.
_TELLING: list[Gap | None] = [
    Gap.OTHER_DIRECTION,
    Gap.OTHER_SIGN,
    Gap.LEVEL_NOT_CHANGE,
    Gap.OTHER_YEAR,
    Gap.OTHER_PERIOD,
    Gap.OTHER_CURRENCY,
    Gap.OTHER_UNIT,
    Gap.OTHER_RESULT,
    Gap.OUTSIDE_BOUND,
    Gap.OTHER_SCALE,
    Gap.BAD_WORKING,
    Gap.NOT_IN_EVIDENCE,
]


class Basis(NamedTuple):
    """The fields of a Figure, but for its place in the claim."""

    way: Way | None = None
    value: float | None = None
    formula: str | None = None
    gap: Gap | None = None
    unit: str = ""
    numbers: tuple[SourceNumber, ...] = ()
    calculation: str = ""


def find(readings: list[Amount], evidence: Evidence, workings: Sequence[Working], setting: Setting) -> Basis:
    """One right working is enough. Where all are wrong, they outweigh a number that happens to fit."""
    direct = [
        _compared(claimed, stated, setting)
        for claimed in readings
        for stated in _candidates(claimed, evidence)
    ]
    worked = [
        finding
        for working in workings
        for claimed in readings
        if _is_about(working, claimed)
        for finding in _worked(claimed, working, evidence, setting)
    ]
    fitting = [finding for finding in [*direct, *worked] if finding.way]
    against = [f for f in worked if f.gap != Gap.BAD_WORKING]
    if against and not any(finding.way for finding in against):
        fitting = [f for f in fitting if all(_survives(f, other) for other in against)]
        direct = []
    if fitting:
        return min(fitting, key=lambda finding: _PREFERRED.index(finding.way))
    failures = [finding for finding in [*worked, *direct] if finding.gap not in (None, Gap.NOT_IN_EVIDENCE)]
    return min(failures, key=lambda f: _TELLING.index(f.gap), default=Basis(gap=Gap.NOT_IN_EVIDENCE))


def is_counted(claimed: Amount, evidence: Evidence) -> bool:
    """Whether the evidence gives a number for the thing that the claim counts."""
    return any(
        (claimed.unit and stated.unit == claimed.unit) or (claimed.noun and stated.noun == claimed.noun)
        for stated, _ in evidence.amounts
    )


def _candidates(claimed: Amount, evidence: Evidence) -> list[Stated]:
    """The words "a crash" imply one, but not one death where the evidence counts three."""
    skips_implied = claimed.value == 1 and is_counted(claimed, evidence)
    stated = [one for one in evidence.amounts if not (one.amount.is_implied and skips_implied)]
    return sorted(stated, key=lambda one: one.amount.is_implied)


def _compared(claimed: Amount, stated: Stated, setting: Setting) -> Basis:
    amount = stated.amount
    gap = difference(claimed, amount, setting)
    way = None if gap else Way.PRINTED if amount.value == claimed.value else Way.ROUNDED
    return Basis(way, float(amount.signed_value), None, gap, _shown_unit(amount), (stated.number,))


def _is_about(working: Working, claimed: Amount) -> bool:
    """Of several amounts in a working's name, as in "12% to $56m", the first is meant."""
    named = _amounts_named(working.figure)
    return any(
        amount.span == named[0].span
        and amount.value == claimed.value
        and (amount.unit == claimed.unit or not amount.unit or PERCENT not in (amount.unit, claimed.unit))
        for amount in named
    )


@lru_cache(maxsize=256)
def _amounts_named(words: str) -> list[Amount]:
    return read(words).amounts


def _worked(claimed: Amount, working: Working, evidence: Evidence, setting: Setting) -> Iterator[Basis]:
    try:
        readings = [traced for traced in trace(working.formula, evidence) if operands_of(traced)]
    except FormulaError:
        readings = []
    findings = [_computed(claimed, traced, working.formula, setting) for traced in readings]
    yield from (
        filter(None, findings) if any(findings) else [Basis(formula=working.formula, gap=Gap.BAD_WORKING)]
    )


def _computed(claimed: Amount, traced: Traced, formula: str, setting: Setting) -> Basis | None:
    if isinstance(traced, Operand):  # only a scale was applied, so the number is printed
        found = _compared(claimed, traced.stated, setting)
        return found._replace(gap=Gap.OTHER_RESULT) if found.gap == Gap.NOT_IN_EVIDENCE else found
    if converts_periods(traced) and not setting.speaks_of_a_period:
        return None
    traced = in_time_order(traced, claimed)
    try:
        result = result_of(traced, claimed)
    except (ArithmeticError, ValueError):
        return None
    if result.value > _LARGEST:
        return None
    gap = difference(claimed, result, setting)
    if gap in (Gap.NOT_IN_EVIDENCE, Gap.OUTSIDE_BOUND, Gap.OTHER_SCALE):
        gap = Gap.OTHER_RESULT
    is_fall = result.movement == (Role.CHANGE, -1) and result.unit != TIMES
    value = float(-result.value if is_fall else result.signed_value)
    calculation, numbers = calculation_of(traced)
    return Basis(
        None if gap else Way.COMPUTED, value, formula, gap, _shown_unit(result), numbers, calculation
    )


def _survives(fitting: Basis, working: Basis) -> bool:
    """A source's own 12% stands where its rounded figures give 11.4%, since it knew the exact ones."""
    if fitting.way != Way.PRINTED or not working.calculation or fitting.numbers[0] in working.numbers:
        return False
    printed, computed = abs(fitting.value or 0), abs(working.value or 0)
    return working.gap == Gap.OTHER_RESULT and abs(printed - computed) <= printed / 10


def _shown_unit(amount: Amount) -> str:
    return amount.unit if amount.unit in (PERCENT, POINTS, TIMES) else ""
