"""The statistics behind the quality figures."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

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

    def __str__(self) -> str:
        if not self.cases:
            return "no cases yet"
        low, high = self.interval
        few = "; too few cases to rely on" if self.cases < ENOUGH_CASES else ""
        return (
            f"{self.share:.0%} ({self.hits:,} of {self.cases:,}; 95% interval {low:.0%} to {high:.0%}{few})"
        )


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
