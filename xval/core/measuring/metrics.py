"""The statistics behind the quality figures."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

from xval.core.translation import say

ENOUGH_CASES = 30
_Z = 1.959963984540054  # for 95% intervals

Confusion = Mapping[tuple[str, str], int]  # cases by (one side's verdict, the other's)


class Rate(NamedTuple):
    hits: int = 0
    cases: int = 0

    def plus(self, hit: bool, cases: int = 1) -> "Rate":
        return Rate(self.hits + hit * cases, self.cases + cases)

    @property
    def share(self) -> float:
        return self.hits / self.cases if self.cases else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays honest for few cases and for shares near 0 or 1."""
        if not self.cases:
            return 0.0, 1.0
        centre = self.hits + _Z**2 / 2
        reach = _Z * sqrt(self.hits * (1 - self.share) + _Z**2 / 4)
        return max(0, (centre - reach) / (self.cases + _Z**2)), min(
            1, (centre + reach) / (self.cases + _Z**2)
        )

    @property
    def brief(self) -> str:
        """Without the interval, for a narrow column."""
        if not self.cases:
            return "–"
        return say(
            "{percent} ({hits:,} of {cases:,})", percent=self.percent, hits=self.hits, cases=self.cases
        )

    @property
    def basis(self) -> str:
        """How far the share can be relied on."""
        if not self.cases:
            return say("no cases yet")
        low, high = self.interval
        values = {"hits": self.hits, "cases": self.cases, "low": low, "high": high}
        if self.cases < ENOUGH_CASES:
            return say(
                "{hits:,} of {cases:,}; 95% interval {low:.0%} to {high:.0%}; too few cases to rely on",
                **values,
            )
        return say("{hits:,} of {cases:,}; 95% interval {low:.0%} to {high:.0%}", **values)

    @property
    def percent(self) -> str:
        """A few cases in a thousand must not read as none."""
        return f"{self.share:.1%}" if 0 < self.share < 0.01 or 0.99 < self.share < 1 else f"{self.share:.0%}"

    def __str__(self) -> str:
        return f"{self.percent} ({self.basis})" if self.cases else self.basis


class Kappa(NamedTuple):
    value: float
    low: float
    high: float


def accuracy(confusion: Confusion) -> Rate:
    return Rate(
        sum(cases for (one, other), cases in confusion.items() if one == other), sum(confusion.values())
    )


def cohens_kappa(confusion: Confusion) -> Kappa | None:
    """With Cohen's large-sample interval. None where chance alone explains all agreement."""
    observed = accuracy(confusion)
    first: Counter[str] = Counter()
    second: Counter[str] = Counter()
    for (one, other), cases in confusion.items():
        first[one] += cases
        second[other] += cases
    by_chance = sum(first[verdict] * second[verdict] for verdict in first)
    if by_chance == observed.cases**2:
        return None
    chance = by_chance / observed.cases**2
    kappa = (observed.share - chance) / (1 - chance)
    reach = _Z * sqrt(observed.share * (1 - observed.share) / observed.cases) / (1 - chance)
    return Kappa(kappa, max(-1, kappa - reach), min(1, kappa + reach))
