"""What a traced formula comes to, with its unit, its currency, its years and its direction."""

from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from xval.core.ledger.amount import PERCENT, POINTS, TIMES, Amount, Movement, Role, sign_of
from xval.core.ledger.arithmetic import OPERATIONS
from xval.core.ledger.formulas import Operand, Traced, operands_of, signs_of


class _Kind(Enum):
    CONSTANT = auto()
    QUANTITY = auto()
    SHARE = auto()  # a printed percentage
    RATIO = auto()  # one amount over another
    POINTS = auto()  # the difference between two shares or ratios


class _Value(NamedTuple):
    number: Fraction  # 0.12 for 12%
    kind: _Kind


def result_of(traced: Traced, claimed: Amount) -> Amount:
    """The result, in the claim's unit where it can have that. Raises what the arithmetic raises."""
    number, kind = _evaluate(traced)
    amounts = [operand.stated.amount for operand in operands_of(traced)]
    is_change = "-" in signs_of(traced)
    direction = sign_of(number) if is_change else 0
    unit = _unit(kind, claimed, amounts, traced)
    if unit == TIMES and is_change:
        number = 1 + direction * abs(number)
    elif unit in (PERCENT, POINTS) and kind != _Kind.QUANTITY:
        number *= 100
    money = [amount for amount in amounts if amount.currencies and not unit]
    years = frozenset().union(*(amount.years for amount in amounts))
    other_years = frozenset().union(*(amount.other_years for amount in amounts)) - years
    is_of_one_year = len(years) == 1
    if is_change and years and claimed.years and claimed.movement.role == Role.CHANGE:
        years, other_years = frozenset({max(years)}), other_years | years  # a rise "in 2019" ends in 2019
    # Between two rows of one year, the order of a difference is arbitrary.
    has_direction = is_change and not is_of_one_year and claimed.movement.role == Role.CHANGE
    return Amount(
        claimed.span,
        abs(number),
        unit=unit,
        currencies=money[0].currencies if money else frozenset(),
        is_currency_inferred=True,
        is_scaled=any(amount.is_scaled or amount.heading_scale > 1 for amount in amounts),
        negative=number < 0 and not has_direction,
        is_deduction=(is_change and claimed.polarity <= 0) or all(a.is_deduction for a in amounts),
        movement=Movement(Role.CHANGE, direction) if has_direction else Movement(),
        years=years if all(amount.years for amount in amounts) else frozenset(),
        other_years=other_years if all(amount.years for amount in amounts) else frozenset(),
    )


def _evaluate(traced: Traced) -> _Value:
    if isinstance(traced, Fraction):
        return _Value(traced, _Kind.CONSTANT)
    if isinstance(traced, Operand):
        amount = traced.stated.amount
        number = -amount.value if traced.negative else amount.value
        if amount.unit in (PERCENT, POINTS):
            return _Value(number / 100, _Kind.SHARE if amount.unit == PERCENT else _Kind.POINTS)
        return _Value(number, _Kind.QUANTITY)
    left, right = _evaluate(traced.left), _evaluate(traced.right)
    return _Value(
        OPERATIONS[traced.sign](left.number, right.number), _kind(left.kind, traced.sign, right.kind)
    )


def _kind(left: _Kind, sign: str, right: _Kind) -> _Kind:
    if _Kind.CONSTANT in (left, right):
        return right if left == _Kind.CONSTANT else left
    if sign == "/":
        return _Kind.QUANTITY if left == _Kind.QUANTITY != right else _Kind.RATIO
    if _Kind.QUANTITY in (left, right):
        return _Kind.QUANTITY
    if sign == "-" and left == right:
        return _Kind.POINTS
    return right if left == _Kind.POINTS else left


def _unit(kind: _Kind, claimed: Amount, amounts: list[Amount], traced: Traced) -> str:
    if kind == _Kind.RATIO:  # also a price per share
        return PERCENT if claimed.unit == POINTS else claimed.unit
    if kind == _Kind.SHARE:
        return POINTS if claimed.unit == POINTS else PERCENT
    if kind == _Kind.POINTS:
        # What is left of a share, as in "62% − 20% agreed only in part", is a share and no change.
        years = {amount.years for amount in amounts}
        is_change = len(years) > 1 or any(a.movement.role != Role.NONE for a in [claimed, *amounts])
        return POINTS if is_change or claimed.unit != PERCENT else PERCENT
    units = {amount.unit for amount in amounts}
    only_adds = signs_of(traced) <= {"+", "-"}
    return units.pop() if len(units) == 1 and only_adds else ""
