"""Puts a change in the order of time, where the source shows which of two amounts came first.

A checker may subtract the wrong way round, or divide by the later amount, and so bear out a wrong claim.
"""

from fractions import Fraction

from xval.core.ledger.amount import TIMES, Amount, Role
from xval.core.ledger.evidence import Stated
from xval.core.ledger.formulas import Operand, Step, Traced, operands_of, signs_of


def in_time_order(traced: Traced, claimed: Amount) -> Traced:
    """The usual formula for the claim's change, or `traced` itself where that is no plain change."""
    signs = signs_of(traced)
    is_change = claimed.movement.role == Role.CHANGE or claimed.unit == TIMES
    pair = _earlier_and_later(traced)
    if not (is_change and pair and signs <= {"-", "/"}) or _has_count(traced):
        return traced
    # A loss or a cost rises when it grows, so signs count only where they differ.
    signs_differ = _is_negative(pair[0]) != _is_negative(pair[1])
    earlier, later = (Operand(stated, signs_differ and _is_negative(stated)) for stated in pair)
    if "/" not in signs:
        return Step(later, "-", earlier)
    if claimed.unit == TIMES:
        return Step(later, "/", earlier)
    return Step(Step(later, "-", earlier), "/", earlier._replace(negative=False))


def _earlier_and_later(traced: Traced) -> list[Stated]:
    pair = list({operand.stated.number.excerpt: operand.stated for operand in operands_of(traced)}.values())
    amounts = [stated.amount for stated in pair]
    if len(pair) != 2 or amounts[0].unit != amounts[1].unit:
        return []
    if any(amount.movement.role == Role.CHANGE for amount in amounts):
        return []
    is_dated = all(amount.years for amount in amounts)
    first, second = (max(a.years) if is_dated else a.movement.role != Role.START for a in amounts)
    if first == second:
        return []
    return pair if first < second else pair[::-1]


def _has_count(traced: Traced) -> bool:
    if isinstance(traced, Step):
        return _has_count(traced.left) or _has_count(traced.right)
    return isinstance(traced, Fraction) and traced != 1


def _is_negative(stated: Stated) -> bool:
    return stated.amount.negative or stated.amount.polarity < 0
