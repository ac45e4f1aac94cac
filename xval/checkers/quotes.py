"""Anchors a checker's quotes in the original sources, also where the checker saw placeholders."""

from collections.abc import Sequence
from dataclasses import replace

from xval.checkers.rendering import Renderer
from xval.core.anchoring import Anchor, anchor_among, fold
from xval.core.guards import SourceFacts
from xval.core.nearest import nearest_passage
from xval.core.source import Excerpt, Source


class QuoteFinder:
    def __init__(self, sources: Sequence[Source], renderer: Renderer) -> None:
        self.sources = sources
        self.facts = SourceFacts([source.text for source in sources])
        self.unmask = renderer.masker.unmask
        self._renderer = renderer

    def anchor(self, quote: str, claim: str) -> Anchor:
        original = self.unmask(quote)
        found = anchor_among(original, self.facts.folded, claim)
        if found.anchored or original == quote:
            return found
        # A placeholder stands for a value in all its spellings, so only the masked text can tell.
        masked = [self._renderer.masked(source) for source in self.sources]
        found = anchor_among(quote, [fold(text.text) for text in masked], claim)
        return replace(found, spans=tuple(masked[found.source].original_span(span) for span in found.spans))

    def spans(self, found: Anchor) -> list[Excerpt]:
        return [Excerpt.of(self.sources, found.source, span) for span in found.spans]

    def nearest(self, quote: str) -> Excerpt | None:
        return nearest_passage(self.unmask(quote), self.sources)
