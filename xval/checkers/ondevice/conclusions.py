"""From a model's readings of a few passages to its verdict on one statement."""

import re
from collections.abc import Callable
from typing import NamedTuple

from xval.checkers.ondevice.doubts import doubt_about_support, lacks_name
from xval.checkers.ondevice.library import Library, Passage
from xval.checkers.ondevice.models import Chances, Model
from xval.checkers.ondevice.passages import Search
from xval.checkers.ondevice.twins import twins
from xval.core.evidence.remarks import Doubt
from xval.core.text.language import language_of
from xval.core.verdicts import Verdict

Reader = Callable[[str, str], Chances | None]  # None where passage and statement are too long together

_POSSIBILITY = re.compile(r"\b(?:may|might|could|can)\b")
_SURE_POSSIBILITY = 0.9  # the models take "may" as shown by any passage that does not rule it out
_SURE_ALONE = 0.95  # outside English, no second on-device model checks the first
_SAME_MATTER = 0.5  # the models also call an unrelated passage a contradiction
_UNRELATED = 0.25
_NO_SUPPORT = 0.05
_SURE_CONFLICT = 0.95


class Conclusion(NamedTuple):
    verdict: Verdict
    passage: Passage = ()
    doubt: Doubt | None = None
    conflict: Passage = ()


class _Reading(NamedTuple):
    passage: Passage
    coverage: float | None
    chances: Chances

    def holds(self, share: float) -> bool:
        """Whether the passage has this share of the statement's words, as far as that can be told."""
        return self.coverage is None or self.coverage >= share


def find(model: Model, read: Reader, library: Library, search: Search, statement: str) -> Conclusion:
    """Reads passages until one surely supports the statement, or none is left."""
    readings = []
    for passage, coverage in search.candidates(model.spare_passages):
        if chances := read(library.read(passage), statement):
            readings.append(reading := _Reading(passage, coverage, chances))
            if chances.supports >= _support_needed(model, statement, reading):
                doubt = _support_doubt(reading, library, statement)
                if not doubt and _supports_twin(model, read, library.read(passage), statement):
                    doubt = Doubt.OTHER_FIGURE
                conflict = () if doubt else _conflict(read, library, search.rivals(passage), statement)
                return Conclusion(Verdict.SUPPORTED, passage, doubt, conflict)
    if not readings:
        return Conclusion(Verdict.NOT_ENOUGH_INFORMATION, doubt=Doubt.WEAK)
    return _without_sure_support(model, readings)


def _support_needed(model: Model, statement: str, reading: _Reading) -> float:
    if reading.coverage is None or language_of(statement) != "en":
        return max(model.sure_support, _SURE_ALONE)
    if _POSSIBILITY.search(statement):
        return max(model.sure_support, _SURE_POSSIBILITY)
    return model.sure_support


def _support_doubt(reading: _Reading, library: Library, statement: str) -> Doubt | None:
    if not reading.holds(_UNRELATED):
        return Doubt.WORDING
    if reading.coverage is not None and lacks_name(statement, library):
        return Doubt.NAME
    return doubt_about_support(statement, library, reading.passage)


def _supports_twin(model: Model, read: Reader, passage: str, statement: str) -> bool:
    if model.twin_support is None:
        return False
    readings = (read(passage, twin) for twin in twins(statement, passage))
    return any(chances.supports >= model.twin_support for chances in readings if chances)


def _conflict(read: Reader, library: Library, rivals: list[Passage], statement: str) -> Passage:
    for passage in rivals:
        chances = read(library.read(passage), statement)
        if chances and chances.contradicts >= _SURE_CONFLICT:
            return passage
    return ()


def _without_sure_support(model: Model, readings: list[_Reading]) -> Conclusion:
    related = [reading for reading in readings if reading.holds(_UNRELATED)]
    totals = map(sum, zip(*(reading.chances for reading in related), strict=True))
    overall = Chances(*totals) if related else Chances(supports=0, neither=1, contradicts=0)
    unsupported = all(reading.chances.supports < _NO_SUPPORT for reading in readings)
    if overall.supports == max(overall):
        return Conclusion(Verdict.SUPPORTED, _tightest(related, lambda r: r.chances.supports), Doubt.WEAK)
    if overall.contradicts == max(overall):
        sure = (
            unsupported
            and related[0].chances.contradicts >= model.sure_contradiction
            and related[0].holds(_SAME_MATTER)
        )
        return Conclusion(
            Verdict.CONTRADICTED,
            _tightest(related, lambda r: r.chances.contradicts),
            None if sure else Doubt.WEAK,
        )
    if unsupported and all(
        reading.chances.neither >= model.sure_absence and (reading.coverage or 0) <= _SAME_MATTER
        for reading in related
    ):
        return Conclusion(Verdict.NOT_ENOUGH_INFORMATION)
    # The person who gets the claim should see the passage that came nearest.
    nearest = max(readings, key=lambda reading: reading.chances.supports)
    return Conclusion(
        Verdict.NOT_ENOUGH_INFORMATION, nearest.passage if nearest in related else (), Doubt.WEAK
    )


def _tightest(readings: list[_Reading], strength: Callable[[_Reading], float]) -> Passage:
    """The fewest sentences that show it about as well as any."""
    enough = 0.9 * max(map(strength, readings))
    return min((reading.passage for reading in readings if strength(reading) >= enough), key=len)
