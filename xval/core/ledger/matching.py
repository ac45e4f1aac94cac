"""Whether an amount from the evidence bears out an amount of the claim, and if not, how they differ."""

from dataclasses import replace
from fractions import Fraction
from math import log10

from xval.core.ledger.amount import PEOPLE, PERCENT, POINTS, THINGS, TIMES, Amount, Bound, Role
from xval.core.ledger.bounds import fits
from xval.core.ledger.models import Gap
from xval.core.ledger.setting import Setting


def difference(claimed: Amount, stated: Amount, setting: Setting) -> Gap | None:
    """None where `stated` bears the claim out, and NOT_IN_EVIDENCE where it is simply another number."""
    stated = _comparable(stated, claimed)
    if stated.is_position and not _can_rest_on_position(claimed, stated):
        return Gap.OTHER_UNIT if claimed.value == stated.value else Gap.NOT_IN_EVIDENCE
    if stated.is_implied:
        is_same = claimed.value == stated.value and claimed.unit not in (PERCENT, POINTS)
        could_be_money = claimed.value >= 1000  # "$1 200"
        return None if is_same and (could_be_money or not claimed.currencies) else Gap.NOT_IN_EVIDENCE
    gap = _other_kind(claimed, stated)
    if not fits(claimed, stated.value, stated.bound):
        return Gap.NOT_IN_EVIDENCE if gap else _other_value(claimed, stated)
    if gap and claimed.value != stated.value and not claimed.currencies:
        return Gap.NOT_IN_EVIDENCE
    gap = gap or _other_year(claimed, stated, setting) or _other_period(claimed, stated, setting)
    return gap or _other_sense(claimed, stated, setting)


def _comparable(stated: Amount, claimed: Amount) -> Amount:
    """A rise of 100% is a doubling, and a fall of 50% a halving."""
    role, direction = stated.movement
    if claimed.unit == TIMES and stated.unit == PERCENT and role == Role.CHANGE and direction:
        return replace(stated, value=1 + direction * stated.value / 100, unit=TIMES, negative=False)
    if claimed.unit == PERCENT and stated.unit == TIMES and claimed.movement.role == Role.CHANGE:
        rose = stated.value > 1
        movement = stated.movement._replace(role=Role.CHANGE, direction=1 if rose else -1)
        return replace(stated, value=abs(stated.value - 1) * 100, unit=PERCENT, movement=movement)
    return stated


def _can_rest_on_position(claimed: Amount, stated: Amount) -> bool:
    """The "12th death" shows 12 deaths, and "2:03" two hours. The "12th" alone shows no 12 people."""
    if claimed.unit in ("hour", "minute", "second") or (
        claimed.noun.isalpha() and claimed.noun == stated.noun
    ):
        return True
    return claimed.is_position or (claimed.may_be_position and claimed.unit != PEOPLE)


def _other_kind(claimed: Amount, stated: Amount) -> Gap | None:
    if claimed.currencies and stated.currencies:
        return None if claimed.currencies & stated.currencies else Gap.OTHER_CURRENCY
    units = {claimed.unit, stated.unit}
    if claimed.currencies:
        return Gap.OTHER_UNIT if stated.unit else None
    if stated.currencies and not stated.is_currency_inferred:
        return Gap.OTHER_UNIT if claimed.unit else None
    if PERCENT in units:
        return None if len(units) == 1 else Gap.OTHER_UNIT
    return None if len(units - {"", THINGS}) <= 1 else Gap.OTHER_UNIT


def _other_value(claimed: Amount, stated: Amount) -> Gap:
    has_scale = claimed.is_scaled or stated.is_scaled or stated.heading_scale > 1
    power = round(log10(claimed.value / stated.value)) if has_scale and claimed.value and stated.value else 0
    if power and fits(claimed, stated.value * Fraction(10) ** power):
        return Gap.OTHER_SCALE
    if claimed.bound != Bound.NONE and abs(stated.value - claimed.value) <= claimed.value / 5:
        return Gap.OUTSIDE_BOUND
    return Gap.NOT_IN_EVIDENCE


def _other_year(claimed: Amount, stated: Amount, setting: Setting) -> Gap | None:
    # In "rose from 50 to 56 in 2019", the 50 is not of 2019.
    wanted = claimed.years or (frozenset() if claimed.movement.role == Role.START else setting.years)
    if not stated.years or not stated.other_years or wanted & stated.years:
        return None
    # A fiscal year may be named for the year in which it starts or the year in which it ends.
    is_far = claimed.years and all(
        abs(year - own) > 1 for year in setting.years | claimed.years for own in stated.years
    )
    return Gap.OTHER_YEAR if is_far or wanted & stated.other_years else None


def _other_period(claimed: Amount, stated: Amount, setting: Setting) -> Gap | None:
    is_of_another = (
        stated.periods and setting.periods & stated.other_periods and not setting.periods & stated.periods
    )
    return Gap.OTHER_PERIOD if is_of_another and claimed.movement.role != Role.START else None


def _other_sense(claimed: Amount, stated: Amount, setting: Setting) -> Gap | None:
    (role, direction), (stated_role, stated_direction) = claimed.movement, stated.movement
    if role == Role.CHANGE and stated_role == Role.LEVEL and claimed.unit != TIMES:
        return Gap.LEVEL_NOT_CHANGE
    # A cell's trend against last year says nothing about a longer span, or about a change that it holds.
    is_trend = stated_role == Role.NONE and role == Role.LEVEL
    is_trend = is_trend and len(setting.years) <= 1 and not setting.has_baseline_date
    swaps_ends = (role, stated_role) == (Role.LEVEL, Role.START) and setting.has_starting_point
    if swaps_ends and not claimed.years & stated.years:
        return Gap.OTHER_DIRECTION
    if (role == stated_role or is_trend) and direction * stated_direction < 0:
        return Gap.OTHER_DIRECTION
    if claimed.negative:
        is_negative = (
            stated.negative or stated.polarity < 0 or (stated_role, stated_direction) == (Role.CHANGE, -1)
        )
        return None if is_negative else Gap.OTHER_SIGN
    if claimed.polarity and stated.polarity:
        return None if claimed.polarity == stated.polarity else Gap.OTHER_SIGN
    if not stated.negative or stated.is_deduction:
        return None
    if role == Role.CHANGE and stated.unit in (PERCENT, POINTS):
        return None if direction < 0 else Gap.OTHER_DIRECTION
    return None if setting.speaks_of_a_negative and claimed.polarity <= 0 else Gap.OTHER_SIGN
