"""One claim to be judged, with what the checkers are given to read for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from xval.checkers.quotes import QuoteFinder
from xval.core.cases import Claim
from xval.core.citing.citations import Cite, cited_sources
from xval.core.citing.fragments import pointed_at
from xval.core.source import Excerpt

View = tuple[Excerpt, ...]  # what one request holds of the sources


@dataclass(frozen=True, eq=False)
class Task:
    id: int
    case_id: int
    claim: Claim
    finder: QuoteFinder
    read_whole: bool = False
    cites: Sequence[Cite] = ()
    leads: Sequence[Excerpt] = ()  # what was quoted for it when it was last judged
    read_before: bool = False  # these words were judged then, on all the sources that would be searched
    views: tuple[View, ...] = ()  # each is answered on its own, and the answers are joined
    excerpts_only: bool = False
    earlier: int = 0  # so many of the views were answered before the other sources were added
    may_gather: bool = False  # the views are parts, and a search could bring together what they separate
    hurried: bool = False  # one of an edit's few, which go in short requests at once

    @property
    def cited(self) -> list[int]:
        """The positions of the sources that the claim cites."""
        return cited_sources(self.cites)

    @property
    def cited_numbers(self) -> list[int]:
        """The same sources, as a prompt numbers them."""
        return [self.finder.renderer.number_of(self.finder.sources, at) for at in self.cited]

    @property
    def cited_places(self) -> list[Excerpt]:
        """What the claim's links and notes point at within their sources."""
        places = (
            Excerpt(cite.source, *span)
            for cite in self.cites
            if cite.source is not None and (span := pointed_at(cite, self.finder.sources[cite.source]))
        )
        return list(dict.fromkeys(places))
