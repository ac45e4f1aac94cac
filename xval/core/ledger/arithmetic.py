"""Parses and evaluates arithmetic, in exact fractions. Nothing is ever executed."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"

_MOST_BITS = 20_000
_LONGEST_FORMULA = 400
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-"} | dict.fromkeys(",$€£₩", ""))
_SIGNS: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
}


class Operation(NamedTuple):
    left: "Formula"
    sign: str  # one of + - * / ^
    right: "Formula"


Formula = Fraction | Operation


def parse(text: str) -> Formula:
    """Raises ValueError for all but numbers, + - * / ^ and brackets, and for a very long text."""
    if len(text) > _LONGEST_FORMULA or re.search("['\"#]", text):
        raise ValueError("no formula")
    # Numbers are quoted, so that the parser keeps them exact.
    source = re.sub(r"[²³]", lambda power: f"^{2 if power[0] == '²' else 3}", " ".join(text.split()))
    source = re.sub(rf"({NUMBER})(%?)", lambda number: f"('{number[1]}{'e-2' * len(number[2])}')", source)
    try:
        return _formula(ast.parse(source.translate(_SPELLINGS).strip(), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError("no formula") from error


def evaluate(formula: Formula) -> Fraction:
    """Raises ZeroDivisionError, OverflowError for a huge power, and ValueError for an impossible root."""
    if isinstance(formula, Fraction):
        return formula
    return OPERATIONS[formula.sign](evaluate(formula.left), evaluate(formula.right))


def _formula(node: ast.expr) -> Formula:
    match node:
        case ast.Constant(value=str(number)):
            return Fraction(number)
        case ast.UnaryOp(op=ast.UAdd()):
            return _formula(node.operand)
        case ast.UnaryOp(op=ast.USub()):
            operand = _formula(node.operand)
            return -operand if isinstance(operand, Fraction) else Operation(Fraction(-1), "*", operand)
        case ast.BinOp() if type(node.op) in _SIGNS:
            return Operation(_formula(node.left), _SIGNS[type(node.op)], _formula(node.right))
    raise ValueError("no formula")


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent) > _MOST_BITS:
        raise OverflowError
    if exponent.denominator == 1:
        return base**exponent.numerator
    return Fraction(f"{math.pow(base, exponent):.14g}")


OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
}
