"""Tests arithmetic that a text writes out, such as "17 × 3 = 51". Nothing is ever executed."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from xval.core.ask.kinds import normalised
from xval.core.ledger.arithmetic import NUMBER, evaluate, parse
from xval.core.notices import Code, Notice, notice

_SIGNS = {
    **{"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/", "equals": "="},
    **{"더하기": "+", "빼기": "-", "곱하기": "*", "나누기": "/", "x": "*", "×": "*", "÷": "/", "**": "^"},
}
_SPELLED_SIGN = re.compile(
    rf"(?<=[\d)%]) ?({'|'.join(map(re.escape, _SIGNS))}) ?(?=[$€£₩(]*\d|(?<!x)(?<!x )-\d)"
)
_BOLD = re.compile(r"(?<![\d)])(?<![\d)] )\*\*|\*\*(?! ?[-\d(])")
_TERM = rf"(?:-?\(){{0,9}}-?[$€£₩]?(?>{NUMBER})[%²³]?(?:\)[²³]?){{0,9}}"
_SIDE = rf"{_TERM}(?: ?[-+*/^] ?{_TERM})*+"
_CHAIN = re.compile(rf"{_SIDE}(?: ?= ?{_SIDE})*+")
# A side that goes on beyond its digits is algebra, a time, a power or a scaled figure, and is left alone.
_GOES_BACK = re.compile(
    r"(?:[A-Za-z_)√!'\\]|\d[:,. ]|\S ?[-+*/^×÷·] ?|\b(?:of|mod|log|ln|sin|cos|tan|sqrt|choose) "
    r"|\d[만억천조] ?|의 )\Z"
)
_GOES_ON = re.compile(
    r"[A-Za-z(√π⁰-⁹¹½¼¾]|[:,]\d|!(?<=\b\d!)| \d+/| ?[-+*/^×÷·] ?(?:[\d(\\√]|[A-Za-z]\b)"
    r"| ?(?:hundred|thousand|[mb]illion|trillion|dozen|[천만억조])"
)
_NOT_ASSERTED = re.compile(
    r"[ ,(\"”]*(?:(?:with (?:a )?)?remainder|r ?\d|mod|in (?:base|binary)|나머지"
    r"|(?:which )?is (?:false|wrong|incorrect|not)|[은는이가] (?:틀|거짓|아[니닙]))"
)
_PERIOD = re.compile(r"\d{4}-\d\d-\d\d|(?:1\d|20)\d\d[-/](?:(?:1\d|20)\d\d)|\d+/\d+/\d{4}")


class Equation(NamedTuple):
    written: str
    fault: Notice | None


def equations_in(text: str) -> Iterator[Equation]:
    text = _SPELLED_SIGN.sub(lambda sign: f" {_SIGNS[sign[1]]} ", _BOLD.sub("", normalised(text)))
    for chain in _CHAIN.finditer(text):
        before, after = text[max(0, chain.start() - 12) : chain.start()], text[chain.end() : chain.end() + 40]
        sides = [_balanced(side.strip()) for side in chain[0].split("=")]
        if len(sides) < 2 or _NOT_ASSERTED.match(after):
            continue
        label = not _has_operator(sides[0]) and re.search(r"\w \Z", before)  # "Step 1 = 2 + 3"
        if label or _GOES_BACK.search(before) or _PERIOD.fullmatch(sides[0]):
            del sides[0]
        if _GOES_ON.match(text, chain.end()):
            del sides[-1]
        for position, (left, right) in enumerate(pairwise(sides), 2):
            if _has_operator(left) or _has_operator(right):
                yield Equation(f"{left} = {right}", _fault(left, right, running=position < len(sides)))


def _has_operator(side: str) -> bool:
    return bool(re.search(r"[\d)%] ?[-+*/^²³]", side))


def _balanced(side: str) -> str:
    """Without the brackets that belong to the sentence around it."""
    extra = side.count("(") - side.count(")")
    return re.sub(rf"\A\({{{extra}}}" if extra > 0 else rf"\){{{-extra}}}\Z", "", side)


def _fault(left: str, right: str, running: bool) -> Notice | None:
    equation = f"{left} = {right}"
    try:
        value = _evaluate(left)
        # People chain their steps: "3 + 4 = 7 + 1 = 8".
        stated = [right, *(re.findall(rf"\A-?(?:{NUMBER})", right) if running else [])]
        if any(_agrees(value, one) for one in stated) or _agrees(_evaluate(right), left):
            return None
        if left.count("%") + right.count("%") and _agrees(
            _evaluate(left.replace("%", "")), right.replace("%", "")
        ):
            return None  # "1/4 × 100 = 25%"
        whole = value.denominator == 1 and abs(value) < 10**30
        shown = str(value) if whole else format(float(value), ".10g")
        return notice(Code.OTHER_LEFT_SIDE, equation=equation, value=shown)
    except ZeroDivisionError:
        return notice(Code.DIVIDES_BY_ZERO, equation=equation)
    except (OverflowError, ValueError):
        return notice(Code.UNCHECKABLE_EQUATION, equation=equation)


def _agrees(value: Fraction, side: str) -> bool:
    """A lone decimal or percentage may be rounded or cut off at its last place."""
    if _has_operator(side) or not re.search("[.%]", side):
        return value == _evaluate(side)
    places = len(re.sub(r"\D", "", side.partition(".")[2])) + 2 * ("%" in side)
    return abs(value - _evaluate(side)) < Fraction(1, 10**places)


def _evaluate(side: str) -> Fraction:
    return evaluate(parse(side))
