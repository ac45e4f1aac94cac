"""Checks in code that keep a `supported` claim from clearing on the models' word alone."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from xval.core.anchoring import anchor_among, fold
from xval.core.figures import figures_in, values_in
from xval.core.folding import Folded
from xval.core.terms import overlap, terms
from xval.core.verdicts import Reason

_QUOTED = re.compile(
    r'"([^"]+)"|[“„]([^“”]+)[”“]|«([^»]+)»|「([^」]+)」|『([^』]+)』'
    r"|(?<!\w)['‘]((?:[^'‘’]|(?<=[A-Za-z])['’](?=[a-z]))+)['’](?![A-Za-z])"
)
_SPEECH_BEFORE = re.compile(
    r"(?<!so-)\b(?:sa(?:id|ys?|ying)|told|tells?|wr(?:ote|ites)|call(?:ed|s|ing)|describ\w+|stat(?:ed|es)|added"
    r"|repl(?:ied|ies)|shouted|declared|asked|answered|tweeted|posted|admitted|insisted|warned|quoted)\b[^.!?]{0,40}$",
    re.IGNORECASE,
)
_SPEECH_AFTER = re.compile(
    r"(?:이?라고|이?라며|고|며|면서)\s|,?\s*(?:\w+\s+){0,3}(?:said|says|told|wrote|added|asked)\b"
)
_EMPHASIS_WORDS = 3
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
        return frozenset().union(*map(values_in, self.texts))

    def missing_figures(self, text: str, also_known: str = "") -> list[str]:
        """The figures of `text` that stand neither in the sources nor in `also_known`."""
        known = values_in(also_known)
        missing = (
            f.written
            for f in figures_in(text)
            if f.readings.isdisjoint(known) and f.readings.isdisjoint(self.values)
        )
        return list(dict.fromkeys(missing))


def tripped_guards(claim: str, quotes: Sequence[str], sources: SourceFacts) -> list[Trip]:
    """`quotes` are the evidence of the checkers that say `supported`."""
    trips = []
    if figures := sources.missing_figures(claim):
        trips.append(Trip(Reason.FIGURE_MISSING, ", ".join(figures)))
    if unfound := [speech for speech in quoted_speech(claim) if not _stands_in(speech, sources)]:
        trips.append(Trip(Reason.SPEECH_MISSING, ", ".join(f"“{speech}”" for speech in unfound)))
    if any(_too_slight(quote, claim) for quote in quotes):
        trips.append(Trip(Reason.SLIGHT_EVIDENCE))
    return trips


def quoted_speech(claim: str) -> list[str]:
    """Quoted words, apart from a few that are marked for emphasis and put in nobody's mouth."""
    found = []
    for match in _QUOTED.finditer(claim):
        words = next(group for group in match.groups() if group)
        spoken = _SPEECH_BEFORE.search(claim[: match.start()]) or _SPEECH_AFTER.match(claim, match.end())
        if spoken or len(words.split()) > _EMPHASIS_WORDS:
            found.append(words)
    return found


def holds_figure_or_quotation(text: str) -> bool:
    return bool(figures_in(text) or _QUOTED.search(text))


def _stands_in(speech: str, sources: SourceFacts) -> bool:
    # Square brackets mark the writer's own insertion.
    pieces = [piece for piece in re.split(r"\[[^\].…]*\]", speech) if terms(piece)]
    return all(anchor_among(piece, sources.folded).anchored for piece in pieces)


def _too_slight(quote: str, claim: str) -> bool:
    telling = {term for term in terms(quote) if not _FUNCTION_WORD.fullmatch(term)}
    return not telling or (len(telling) < 3 and overlap(claim, quote) < 0.5)
