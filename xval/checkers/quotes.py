"""Anchors a checker's quotes in the original sources, also where the checker saw placeholders."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from xval.checkers.rendering import Renderer
from xval.core.evidence.anchoring import Anchor, anchor_among, disputed_spans, fold, splices
from xval.core.evidence.guards import SourceFacts
from xval.core.evidence.nearest import nearest_passage
from xval.core.source import Excerpt, Source, Span, merged


class Found(NamedTuple):
    spans: list[Excerpt]  # one for each quote that anchors, or for each part of one with an ellipsis
    missing: list[str]
    occurrences: int  # of the quote that stands in the most places


class QuoteFinder:
    def __init__(self, sources: Sequence[Source], renderer: Renderer) -> None:
        self.sources = sources
        self.facts = SourceFacts([source.text for source in sources])
        self.unmask = renderer.masker.unmask
        self.renderer = renderer
        # A quote is sought when its reply is tested, again for its review, and often for the other checker.
        self._anchor = lru_cache(maxsize=1024)(self._sought)

    def find(self, quotes: Sequence[str], claim: str, cited: Sequence[int] = ()) -> Found:
        """Each quote on its own, in any source and order.

        Of several places, the one that fits `claim` best, and in one of the `cited` sources if it stands there.
        """
        spans: list[Excerpt] = []
        missing, occurrences = [], 0
        for quote in filter(None, quotes):
            anchor = self._anchor(quote, claim, range(len(self.sources)))
            if (
                cited
                and anchor.source not in cited
                and (own := self._anchor(quote, claim, tuple(cited))).anchored
            ):
                anchor = replace(own, occurrences=anchor.occurrences)
            text, others = (
                self.sources[anchor.source].text,
                [e.span for e in spans if e.source == anchor.source],
            )
            if anchor.anchored and not any(
                splices(text, span, other) for span in anchor.spans for other in others
            ):
                spans += [Excerpt.of(self.sources, anchor.source, span) for span in anchor.spans]
                occurrences = max(occurrences, anchor.occurrences)
            else:
                missing.append(quote)
        return Found(spans, missing, occurrences)

    def disputed(self, words: Sequence[str], claim: str) -> list[Span]:
        """Where the words stand in the claim, which may spell a masked value otherwise than the source."""
        if not words:
            return []
        masked = self.renderer.masker.mask(claim)
        as_seen = map(masked.original_span, disputed_spans(masked.text, words))
        return merged([*as_seen, *disputed_spans(claim, words)])

    def nearest(self, quote: str) -> Excerpt | None:
        return nearest_passage(self.unmask(quote), self.sources)

    def _sought(self, quote: str, claim: str, among: Sequence[int]) -> Anchor:
        original = self.unmask(quote)
        found = anchor_among(original, [self.facts.folded[at] for at in among], claim)
        if found.anchored or original == quote:
            return replace(found, source=among[found.source])
        # A placeholder stands for a value in all its spellings, so only the masked text can tell.
        masked = [self.renderer.masked(self.sources[at]) for at in among]
        found = anchor_among(quote, [fold(text.text) for text in masked], claim)
        spans = tuple(masked[found.source].original_span(span) for span in found.spans)
        return replace(found, spans=spans, source=among[found.source])
