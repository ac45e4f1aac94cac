"""What a checker gives the ledger, and what the ledger stores. All of it is codes and values."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from xval.core.source import Excerpt


class Way(StrEnum):
    PRINTED = "printed"
    ROUNDED = "rounded"
    COMPUTED = "computed"


class Gap(StrEnum):
    """Why a figure is not accounted for."""

    NOT_IN_EVIDENCE = "not_in_evidence"
    NOT_IN_SOURCE = "not_in_source"  # a date, or a number in a name
    OTHER_RESULT = "other_result"
    OTHER_SCALE = "other_scale"
    OTHER_CURRENCY = "other_currency"
    OTHER_UNIT = "other_unit"
    OTHER_SIGN = "other_sign"
    OTHER_DIRECTION = "other_direction"
    OTHER_YEAR = "other_year"
    OTHER_PERIOD = "other_period"  # another month or quarter
    LEVEL_NOT_CHANGE = "level_not_change"  # "rose by 5%" for "rose to 5%"
    OUTSIDE_BOUND = "outside_bound"
    BAD_WORKING = "bad_working"


class Working(BaseModel):
    """A checker's arithmetic for one figure, which `figure` names in the claim's own words."""

    model_config = ConfigDict(frozen=True)

    figure: str
    formula: str


class SourceNumber(BaseModel):
    """A number as the source prints it, and its place there."""

    model_config = ConfigDict(frozen=True)

    written: str
    excerpt: Excerpt
    scale: int = 1  # what a heading adds: 1000 for "in thousands"
    years: tuple[int, ...] = ()  # the years that its column or its sentence gives it


class Figure(BaseModel):
    """One figure of a claim. `way` is None where it is not accounted for, and `gap` then says why."""

    model_config = ConfigDict(frozen=True)

    written: str
    start: int
    end: int
    way: Way | None = None
    value: float | None = None  # what the source prints or its figures give: in full, and 12 for 12%
    formula: str | None = None  # as the checker wrote it
    gap: Gap | None = None
    unit: str = ""  # of `value`: percent, points, times, or empty
    numbers: tuple[SourceNumber, ...] = ()
    calculation: str = ""  # the formula for display, with {0}, {1}, … standing for `numbers`
