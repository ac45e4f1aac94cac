"""Writes a traced formula for people, with a slot for each number from the source."""

import re
from fractions import Fraction

from xval.core.ledger.formulas import Step, Traced, operands_of
from xval.core.ledger.models import SourceNumber

_SHOWN = {"+": "+", "-": "−", "*": "×", "/": "÷", "^": "^"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}


def calculation_of(traced: Traced) -> tuple[str, tuple[SourceNumber, ...]]:
    """Such as "({0} − {1}) ÷ {1}", and the numbers for its slots."""
    numbers = tuple(dict.fromkeys(operand.stated.number for operand in operands_of(traced)))
    written = _written(traced, numbers, 0)
    # In a ratio of two negative numbers, the bars that drop their signs would only distract.
    return written.replace("|", "") if re.fullmatch(r"\|\{0}\| ÷ \|\{1}\|", written) else written, numbers


def _written(traced: Traced, numbers: tuple[SourceNumber, ...], binding: int) -> str:
    if isinstance(traced, Fraction):
        return str(traced).replace("-", "−")
    if isinstance(traced, Step):
        own = _BINDING[traced.sign]
        text = f"{_written(traced.left, numbers, own)} {_SHOWN[traced.sign]} {_written(traced.right, numbers, own + 1)}"
        return f"({text})" if own < binding else text
    slot = f"{{{numbers.index(traced.stated.number)}}}"
    if traced.negative == traced.stated.amount.negative:
        return slot
    return f"(−{slot})" if traced.negative else f"|{slot}|"
