"""Words such as "nearly" and 남짓, and which values an amount then stands for."""

import re
from fractions import Fraction
from functools import lru_cache

from xval.core.ledger.amount import TIMES, Amount, Bound

# Of two that fit, the one that starts earlier wins, so "just over" is not taken for "over".
_BEFORE = {
    Bound.ABOUT: r"about|around|roughly|approximately|approx\.|some|an estimated|circa|close to|near|약|대략|얼추",
    Bound.NEARLY: r"nearly|almost|(?:just|slightly|a little|a bit) (?:under|below|less than|fewer than|short of|shy of)"
    r"|거의",
    Bound.JUST_OVER: r"(?:just|slightly|a little|a bit) (?:over|above|more than)",
    Bound.AT_LEAST: r"at least|not? (?:less|fewer) than|a minimum of|최소한?|적어도|≥",
    Bound.AT_MOST: r"at most|(?<!went )(?<!gone )(?<!was )(?<!were )up to|not? more than|not exceed(?:ing)?"
    r"|as (?:many|much|high) as|a maximum of|within|최대|최고|≤",
    Bound.MORE_THAN: r"(?:more|greater|higher|older|longer) than|(?:well )?(?:over|above)|in excess of|upwards of"
    r"|exceed(?:s|ed|ing)?|top(?:s|ped|ping)|(?:sur)?pass(?:es|ed|ing)|>",
    Bound.LESS_THAN: r"(?:less|fewer|lower|younger) than|(?:well )?(?:under|below)|<",
}
_AFTER = {
    Bound.ABOUT: r"or so\b|가량|정도|쯤|안팎|내외|전후|꼴",
    Bound.NEARLY: r"가까[이운워웠]|가깝|육박|근접|(?:조금|약간|살짝|다소|소폭) (?:못 ?미|밑|안 ?되|모자)",
    Bound.JUST_OVER: r"남짓|(?:조금|약간|살짝|다소|소폭|갓) (?:넘|웃)",
    Bound.AT_LEAST: r"(?:or|and) (?:more|over|older|above|higher)\b(?! than)|-plus\b|\+(?! ?\d)|이상",
    Bound.AT_MOST: r"(?:or|and) (?:less|fewer|under|younger|below|lower)\b(?! than)|이하|이내|넘지 [않못]",
    Bound.MORE_THAN: r"(?:훌쩍 |크게 |훨씬 )?(?:넘|웃[도돌돈]|초과|돌파|상회)",
    Bound.LESS_THAN: r"미만|(?:크게 |훨씬 |채 )?(?:못 ?미[치쳤친쳐]|미치지 못|밑[도돌돈]|안 ?[되됐돼]|하회|되지 않)",
}
_BOUND_BEFORE = re.compile(
    r"(?<![a-z가-힣])(?:" + "|".join(f"({words})" for words in _BEFORE.values()) + r") ?\Z"
)
_BOUND_AFTER = re.compile(
    r"(?:[가-힣]{0,2}?(?:[이가을를에도]|에는|에도)?) ?(?:"
    + "|".join(f"({words})" for words in _AFTER.values())
    + ")"
)
_ODD = re.compile(r"여(?![성자행])")  # 300여 명 is 300-odd people
_ABOVE = {Bound.JUST_OVER, Bound.MORE_THAN, Bound.AT_LEAST}
_BELOW = {Bound.NEARLY, Bound.LESS_THAN, Bound.AT_MOST}
_OPPOSED = {Bound.MORE_THAN: _BELOW, Bound.AT_LEAST: _BELOW, Bound.LESS_THAN: _ABOVE, Bound.AT_MOST: _ABOVE}


def bound_before(before: str) -> tuple[Bound, int]:
    """The bound that `before` ends with, and its length."""
    match = _BOUND_BEFORE.search(before)
    return (list(_BEFORE)[(match.lastindex or 1) - 1], len(match[0])) if match else (Bound.NONE, 0)


def bound_after(after_number: str, after_unit: str) -> Bound:
    if _ODD.match(after_number):
        return Bound.JUST_OVER
    match = _BOUND_AFTER.match(after_unit)
    return list(_AFTER)[(match.lastindex or 1) - 1] if match else Bound.NONE


def precision(value: Fraction, last_place: Fraction) -> Fraction:
    """Trailing zeros may be rounding, but two digits count: 1,200 is to the hundred, and 200 to the ten."""
    step = last_place
    while last_place >= 1 and value >= step * 100 and value % (step * 10) == 0:
        step *= 10
    return step


def fits(claimed: Amount, value: Fraction, stated_bound: Bound = Bound.NONE) -> bool:
    """Whether `value`, which the source may bound in its turn, rounds to the amount or fits its bound."""
    if value == claimed.value:
        sides = {claimed.bound, stated_bound}
        is_strict = claimed.bound in (Bound.MORE_THAN, Bound.LESS_THAN)
        return sides <= _ABOVE or sides <= _BELOW or not (is_strict or (sides & _ABOVE and sides & _BELOW))
    if claimed.bound in _OPPOSED.get(stated_bound, ()):
        return False
    least, most = _limits(claimed)
    if claimed.bound == Bound.NONE:
        return least <= value < most  # a half rounds up: 3.5 million is not "3 million"
    return least <= value <= most


@lru_cache(maxsize=64)
def _limits(amount: Amount) -> tuple[Fraction, Fraction]:
    value, wide_step = amount.value, _wide_step(amount)
    rounding = min(amount.step / 2, value / 4)
    match amount.bound:
        case Bound.NONE:
            return value - rounding, value + rounding
        case Bound.ABOUT:
            reach = max(rounding, min(wide_step / 2, value / 10))
            return value - reach, value + reach
        case Bound.NEARLY | Bound.AT_MOST:
            return value - min(wide_step, value * Fraction(15, 100)), value
        case Bound.JUST_OVER:
            return value, value + min(wide_step, value / 3)
        # An open bound has a limit too, or any larger number in the evidence would bear it out.
        case Bound.MORE_THAN | Bound.AT_LEAST:
            return value, value + max(wide_step, value / 3)
        case Bound.LESS_THAN:
            return max(value - max(wide_step, value / 3), value / 4), value


def _wide_step(amount: Amount) -> Fraction:
    """The precision that a hedge allows: "about 300" is to the hundred, and "about 25" to the five."""
    if amount.is_fraction:
        return Fraction(8)
    if amount.unit == TIMES and amount.value == int(amount.value):
        return Fraction(1)
    step = amount.step
    if amount.value >= step * 10 and amount.value % (step * 10) == 0:
        return step * 10
    return step * 5 if amount.value > step * 10 and amount.value % (step * 5) == 0 else step
