"""Checks in code that keep a `supported` claim from clearing on the models' word alone."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from xval.core.evidence.anchoring import anchor_among, fold
from xval.core.evidence.speech import quotations, quoted_speech
from xval.core.ledger.figures import figures_in, values_in
from xval.core.ledger.scales import scales_in
from xval.core.text.folding import Folded
from xval.core.text.terms import overlap, terms
from xval.core.verdicts import Reason

_MOST_IN_PROSE = 10
_FUNCTION_WORD = re.compile(
    "an?|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|was|were|be|been|it|its|this|that|these|those"
    "|he|she|they|we|has|have|had|will|there|which|said|그|이|저|및|등|수|것|있다|이다|했다|한다|그리|리고"
)


class Trip(NamedTuple):
    reason: Reason
    detail: str = ""


class SourceFacts:
    """What guards and anchoring need from a run's sources, worked out once and only when needed."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    @cached_property
    def folded(self) -> list[Folded]:
        return [fold(text) for text in self.texts]

    @cached_property
    def values(self) -> frozenset[Decimal]:
        """Also at each scale that the source states, so that 4,213 "in thousands" is 4,213 thousand."""
        stated = ((values_in(text), {1, *scales_in(text.lower())}) for text in self.texts)
        return frozenset(value * scale for values, scales in stated for value in values for scale in scales)

    def missing_figures(self, text: str, also_known: str = "") -> list[str]:
        """The figures of `text` that stand neither in the sources nor in `also_known`.

        A small number in words, as in "the two figures differ", is prose.
        """
        known = values_in(also_known)
        missing = (
            f.written
            for f in figures_in(text)
            if f.readings.isdisjoint(known) and f.readings.isdisjoint(self.values)
            if re.search(r"\d", f.written) or max(f.readings) > _MOST_IN_PROSE
        )
        return list(dict.fromkeys(missing))


def tripped_guards(claim: str, quotes: Sequence[str], sources: SourceFacts) -> list[Trip]:
    """`quotes` are the evidence of the checkers that say `supported`."""
    trips = []
    if unfound := [speech for speech in quoted_speech(claim) if not _stands_in(speech, sources)]:
        trips.append(Trip(Reason.SPEECH_MISSING, ", ".join(f"“{speech}”" for speech in unfound)))
    if any(_too_slight(quote, claim) for quote in quotes):
        trips.append(Trip(Reason.SLIGHT_EVIDENCE))
    return trips


def holds_figure_or_quotation(text: str) -> bool:
    return bool(figures_in(text) or quotations(text))


def _stands_in(speech: str, sources: SourceFacts) -> bool:
    # Square brackets mark the writer's own insertion, or around one letter, a change of case.
    speech = re.sub(r"\[([A-Za-z])\](?=[a-z])", r"\1", speech)
    pieces = [piece for piece in re.split(r"\[[^\].…]*\]", speech) if terms(piece)]
    return all(anchor_among(piece, sources.folded).anchored for piece in pieces)


def _too_slight(quote: str, claim: str) -> bool:
    telling = {term for term in terms(quote) if not _FUNCTION_WORD.fullmatch(term)}
    return not telling or (len(telling) < 3 and overlap(claim, quote) < 0.5)
