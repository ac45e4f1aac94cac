"""From a model's readings of a few passages to its verdict on one statement."""

import math
from collections.abc import Callable
from typing import NamedTuple

from xval.checkers.ondevice.doubts import Doubt, doubt_about_support, lacks_name
from xval.checkers.ondevice.library import Library, Passage
from xval.checkers.ondevice.models import Chances, Model
from xval.checkers.ondevice.passages import Search
from xval.core.verdicts import Verdict

Reader = Callable[[str, str], Chances | None]  # None where passage and statement are too long together

# Entailment models accept a claim of which most is stated. So the odds of support are divided by
# e ** (_DISCOUNT x the share of the statement's words that the passage lacks).
_DISCOUNT = 5
_ACROSS_LANGUAGES = 0.6  # the share taken to be held where words cannot be compared
_SAME_MATTER = 0.5  # they also call an unrelated passage a contradiction
_UNRELATED = 0.25
_NO_SUPPORT = 0.05
_SURE_CONFLICT = 0.95


class Finding(NamedTuple):
    verdict: Verdict
    passage: Passage = ()
    doubt: Doubt | None = None
    conflict: Passage = ()


class _Reading(NamedTuple):
    passage: Passage
    coverage: float | None
    chances: Chances

    @property
    def support(self) -> float:
        lacking = 1 - (_ACROSS_LANGUAGES if self.coverage is None else self.coverage)
        supports = self.chances.supports
        return supports / (supports + (1 - supports) * math.exp(_DISCOUNT * lacking))


def find(model: Model, read: Reader, library: Library, search: Search, statement: str) -> Finding:
    readings, candidates = [], search.candidates()
    for passage, coverage in candidates:
        if chances := read(library.read(passage), statement):
            readings.append(_Reading(passage, coverage, chances))
            if _is_support(chances) and readings[-1].support >= model.sure_support:
                break
    if supporting := [reading for reading in readings if _is_support(reading.chances)]:
        best = max(supporting, key=lambda reading: reading.support)
        doubt = _support_doubt(model, best, library, statement)
        conflict = () if doubt else _conflict(read, library, search.rivals(best.passage), statement)
        return Finding(Verdict.SUPPORTED, best.passage, doubt, conflict)
    if candidates and not readings:
        return Finding(Verdict.NOT_ENOUGH_INFORMATION, doubt=Doubt.WEAK)
    return _without_support(model, readings)


def _is_support(chances: Chances) -> bool:
    return chances.supports == max(chances)


def _support_doubt(model: Model, best: _Reading, library: Library, statement: str) -> Doubt | None:
    if best.coverage is not None and best.coverage < _UNRELATED:
        return Doubt.WORDING
    if best.support < model.sure_support:
        return Doubt.WEAK
    if best.coverage is not None and lacks_name(statement, library):
        return Doubt.NAME
    return doubt_about_support(statement, library, best.passage)


def _conflict(read: Reader, library: Library, rivals: list[Passage], statement: str) -> Passage:
    for passage in rivals:
        chances = read(library.read(passage), statement)
        if chances and chances.contradicts >= _SURE_CONFLICT:
            return passage
    return ()


def _without_support(model: Model, readings: list[_Reading]) -> Finding:
    related = [r for r in readings if r.coverage is None or r.coverage >= _UNRELATED]
    against = max(related, key=lambda reading: reading.chances.contradicts, default=None)
    unsupported = all(reading.chances.supports < _NO_SUPPORT for reading in readings)
    if against and against.chances.contradicts == max(against.chances):
        sure = (
            unsupported
            and all(reading.chances.contradicts >= model.sure_contradiction for reading in related[:1])
            and (related[0].coverage is None or related[0].coverage >= _SAME_MATTER)
        )
        return Finding(Verdict.CONTRADICTED, against.passage, None if sure else Doubt.WEAK)
    sure = unsupported and all(
        reading.chances.neither >= model.sure_absence and (reading.coverage or 0) < _SAME_MATTER
        for reading in related
    )
    return Finding(Verdict.NOT_ENOUGH_INFORMATION, doubt=None if sure else Doubt.WEAK)
