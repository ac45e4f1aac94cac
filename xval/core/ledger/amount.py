"""A number together with all that the words around it say about it."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from xval.core.source import Span

# Units that the rules treat specially. Measures, such as "km" and "year", are named in units.py.
PERCENT, POINTS, TIMES, PEOPLE, THINGS = "percent", "points", "times", "people", "things"


class Bound(Enum):
    NONE = auto()
    ABOUT = auto()
    NEARLY = auto()
    JUST_OVER = auto()
    MORE_THAN = auto()
    AT_LEAST = auto()
    LESS_THAN = auto()
    AT_MOST = auto()


class Role(Enum):
    """The part that an amount plays in "rose by 6, from 50 to 56"."""

    NONE = auto()
    CHANGE = auto()
    START = auto()
    LEVEL = auto()


class Part(NamedTuple):
    """What a date names: a year, a quarter, a month, or a day as (month, day)."""

    kind: str
    number: int
    day: int = 0


class Movement(NamedTuple):
    role: Role = Role.NONE
    direction: int = 0  # 1 for a rise, -1 for a fall, 0 where none is stated


@dataclass(frozen=True)
class Amount:
    """Words that can be read in two ways give two amounts with the same span."""

    span: Span
    value: Fraction  # in full and without its sign; a share is in per cent, so "a fifth" is 20
    step: Fraction = Fraction(1)  # its precision: 100,000 for "4.2 million"
    unit: str = ""
    noun: str = ""  # the start of the word that follows it
    currencies: frozenset[str] = frozenset()  # several where a table does not say which
    bound: Bound = Bound.NONE
    negative: bool = False  # by a minus sign, or by an accountant's brackets
    polarity: int = 0  # 1 where it is called a profit or the like, -1 for a loss
    movement: Movement = Movement()  # noqa: RUF009
    is_fraction: bool = False
    is_scaled: bool = False  # it has a scale word of its own
    is_implied: bool = False  # "both" for 2: it bears out the same number, and nothing more
    is_position: bool = False  # in an order or on the clock
    may_be_position: bool = False
    parts: tuple["Amount", ...] = ()  # the 3 and the 10 of "3 out of 10"
    # What its table or its sentence adds:
    heading_scale: int = 1
    is_currency_inferred: bool = False  # from the table, which may hold counts as well
    is_deduction: bool = False  # its sign only shows that a table subtracts it
    years: frozenset[int] = frozenset()
    other_years: frozenset[int] = frozenset()  # those of the amounts beside it
    periods: frozenset[Part] = frozenset()  # the month or quarter of its column
    other_periods: frozenset[Part] = frozenset()

    @property
    def signed_value(self) -> Fraction:
        return -self.value if self.negative else self.value


def sign_of(number: Fraction) -> int:
    return (number > 0) - (number < 0)
