"""Traces each number of a checker's formula to the evidence.

A formula's factors of scale and of 100 are dropped, and its other numbers are replaced by the amounts
in the evidence. So the source's headings decide the scale of the result, and the checker does not.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from xval.core.ledger.amount import PERCENT, Amount, Part
from xval.core.ledger.arithmetic import Formula, Operation, evaluate, parse
from xval.core.ledger.elsewhere import find_date
from xval.core.ledger.evidence import Evidence, Stated

_SCALES = [10**power for power in range(3, 13)]
_CALENDAR = {4, 7, 12, 24, 52, 60, 365}  # weeks in a year, and the like
_MOST_READINGS = 500
_MOST_NUMBERS = 60


class FormulaError(ValueError):
    """Its message is written for the model that made the formula."""


class Operand(NamedTuple):
    stated: Stated
    negative: bool  # in the formula, which may leave out a table's brackets


class Step(NamedTuple):
    left: "Traced"
    sign: str
    right: "Traced"


Traced = Fraction | Operand | Step  # a Fraction is a constant, such as a count


class _Use(NamedTuple):
    """A number of the formula, and the sign that it is used with."""

    number: Fraction
    sign: str


_DROPPED = Fraction(0)  # stands for a factor of scale, among the meanings of a number
_Meaning = Stated | Fraction


def trace(formula: str, evidence: Evidence) -> list[Traced]:
    """Each way to read the formula from the evidence. Raises FormulaError where there is none."""
    tree = _parsed(formula)
    uses = list(_uses(tree, ""))
    if len(uses) > _MOST_NUMBERS:
        raise FormulaError("has too many numbers")
    terms = sum(use.sign in ("+", "-") for use in uses)  # an average divides by at most so many
    meanings = {use: _meanings(use, terms, evidence) for use in uses}
    if unknown := dict.fromkeys(_digits(use.number) for use in uses if not meanings[use]):
        raise FormulaError(
            f"uses {', '.join(unknown)}, which your evidence does not hold. "
            "Quote the passage or the table row that gives each number, as it is printed there"
        )
    choices = (dict(zip(meanings, choice, strict=True)) for choice in product(*meanings.values()))
    readings = [_traced(tree, "", c) for c in islice(choices, _MOST_READINGS) if _scales_are_stated(c)]
    if not readings:
        raise FormulaError(
            "multiplies by a scale that your evidence does not state. Quote the heading that gives it"
        )
    return readings


def operands_of(traced: Traced) -> list[Operand]:
    if isinstance(traced, Step):
        return operands_of(traced.left) + operands_of(traced.right)
    return [traced] if isinstance(traced, Operand) else []


def signs_of(traced: Traced) -> set[str]:
    return (
        {traced.sign} | signs_of(traced.left) | signs_of(traced.right) if isinstance(traced, Step) else set()
    )


def converts_periods(traced: Traced) -> bool:
    """Whether it uses a count from the calendar, such as 12, that is not the count of an average."""
    if not isinstance(traced, Step):
        return isinstance(traced, Fraction) and traced in _CALENDAR
    is_average = traced.sign == "/" and traced.right == len(operands_of(traced.left))
    return converts_periods(traced.left) or (not is_average and converts_periods(traced.right))


def _parsed(formula: str) -> Formula:
    try:
        tree = parse(re.sub(r"%|=.*", "", formula))  # a stated result adds nothing
        evaluate(tree)
    except ZeroDivisionError:
        raise FormulaError("divides by zero") from None
    except (ValueError, OverflowError):
        raise FormulaError("is malformed. Use only numbers, + - * / and brackets") from None
    return tree


def _uses(formula: Formula, sign: str) -> Iterator[_Use]:
    if isinstance(formula, Operation):
        yield from _uses(formula.left, _left_sign(formula))
        yield from _uses(formula.right, formula.sign)
    else:
        yield _Use(abs(formula), sign)


def _left_sign(operation: Operation) -> str:
    """Only what follows "/" is a divisor."""
    return "" if operation.sign == "/" else operation.sign


def _meanings(use: _Use, terms: int, evidence: Evidence) -> list[_Meaning]:
    number, sign = use
    printed = _printed(number, evidence)
    if sign in ("*", "/") and (number == 100 or number in _SCALES):
        return [_DROPPED, *(one for one in printed if one.amount.heading_scale == 1)]
    is_count = sign == "/" and number.denominator == 1 and 1 < number <= terms
    if number == 1 or is_count or (sign in ("*", "/") and number in _CALENDAR):
        return [*printed, number]
    if number == 100 and any(stated.amount.unit == PERCENT for stated in evidence.amounts):
        return [*printed, Fraction(1)]  # the whole, as in 100 − 62%
    return [*printed]


def _printed(number: Fraction, evidence: Evidence) -> list[Stated]:
    """The amounts that `number` may stand for."""

    def is_meant(amount: Amount) -> bool:
        if amount.unit == PERCENT or amount.is_implied:
            return amount.value in (number, number * 100 if amount.unit == PERCENT else number)
        in_full = amount.value in (number, number * amount.heading_scale)
        return in_full or (amount.is_scaled and any(amount.value == number * scale for scale in _SCALES))

    found = [stated for stated in evidence.amounts if is_meant(stated.amount)]
    stated = [one for one in found if not one.amount.is_implied]
    return stated or found[:1] or _years(number, evidence)


def _years(number: Fraction, evidence: Evidence) -> list[Stated]:
    if number.denominator != 1 or not 1000 <= number < 2100:
        return []
    year = find_date(Part("year", int(number)), evidence)
    return [Stated(Amount(year.excerpt.span, number), year)] if year else []


def _scales_are_stated(choice: dict[_Use, _Meaning]) -> bool:
    """A factor of 1000 is a scale where the other numbers have one, and otherwise must be an amount."""
    factors = [use for use in choice if use.sign == "*" and use.number in _SCALES]
    amounts = [m.amount for use, m in choice.items() if isinstance(m, Stated) and use not in factors]
    is_scaled = any(amount.is_scaled or amount.heading_scale > 1 for amount in amounts)
    return all((choice[factor] is _DROPPED) == is_scaled for factor in factors)


def _traced(formula: Formula, sign: str, choice: dict[_Use, _Meaning]) -> Traced:
    if isinstance(formula, Fraction):
        meaning = choice[_Use(abs(formula), sign)]
        if isinstance(meaning, Stated):
            return Operand(meaning, formula < 0)
        return -meaning if formula < 0 and meaning is not _DROPPED else meaning
    left = _traced(formula.left, _left_sign(formula), choice)
    right = _traced(formula.right, formula.sign, choice)
    if left is _DROPPED or right is _DROPPED:
        return right if left is _DROPPED else left
    return Step(left, formula.sign, right)


def _digits(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{Decimal(number.numerator) / number.denominator:f}"
