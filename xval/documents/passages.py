"""Chooses the passages of long sources that checkers are sent."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge, nlargest
from itertools import chain, count, zip_longest
from typing import NamedTuple

from xval.core.cases import Claim
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.core.text.terms import overlap
from xval.documents.search import Hit, Search
from xval.documents.selection import Selection
from xval.documents.splitting import BUDGET, LABEL_COST

_LEAST_A_REQUEST = 25_000  # characters
_NEED = 12_000  # of a claim with one clear match. It is halved where that match holds all the claim's words.
_NEED_A_RIVAL, _MOST_NEED = 900, 50_000
_FROM_EACH_SOURCE = 3
_FROM_A_CITED_PART = 6


class _Wants(NamedTuple):
    """Of one claim: its passages in order, and the characters of them that it needs."""

    first: list[int]  # its best match with the neighbours, and then the best of what it cites
    rest: Iterator[int]
    need: int


class PassageIndex:
    """Selects from a run's sources. Safe to use from several threads.

    `cited` has for each claim the parts of the sources that it cites, whose best passages come first.
    `required` has for each claim what is sent unsearched, and on top of what the claim needs.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources, self._search = sources, Search(sources)
        self._passages, self.can_search = self._search.passages, self._search.can_search
        self._empty = Selection(sources, self._passages)

    def select(
        self,
        claims: Sequence[Claim],
        cited: Sequence[Sequence[Excerpt]] = (),
        required: Sequence[Sequence[Excerpt]] = (),
        *,
        room: float = 1,
        needs: Sequence[int] = (),
    ) -> list[Excerpt]:
        """The best passages for each claim in turn, merged and in source order, within `BUDGET`.

        `room` multiplies what the claims need. `needs` gives each a number of characters instead.
        """
        if sum(len(source.text) + LABEL_COST for source in self._sources) <= WHOLE_SOURCE_CHARACTERS:
            return [
                Excerpt(at, 0, len(source.text)) for at, source in enumerate(self._sources) if source.text
            ]
        selection = self._unsearched(claims, chain(*required))
        wants = list(map(self._wants, claims, cited or [()] * len(claims)))
        shares = needs or [want.need for want in wants]
        budget = min(BUDGET, selection.spent + (sum(needs) or max(_LEAST_A_REQUEST, sum(shares) * room)))
        first, rest = [want.first for want in wants], [want.rest for want in wants]
        for index in chain(_in_turn(*first), _by_share(rest, shares)):
            if budget - selection.spent < LABEL_COST:
                break
            selection.add(index, budget)
        return selection.excerpts()

    def pooled(
        self,
        claims: Sequence[Claim],
        cited: Sequence[Sequence[Excerpt]],
        required: Sequence[Sequence[Excerpt]],
    ) -> list[list[Excerpt]]:
        """Each claim's excerpts: the first of a few shared selections that has room for all that it needs."""
        pools: list[Selection] = []
        homes = []
        for claim, parts, musts in zip(claims, cited, required, strict=True):
            own, wants = self._unsearched([claim], musts), self._wants(claim, parts)
            for index in wants.first:
                own.add(index)
            budget = min(BUDGET, own.spent + wants.need)
            for index in wants.rest:
                if not own.add(index, budget):
                    break
            for at, pool in enumerate(map(Selection.copy, pools)):
                if all(map(pool.add, sorted(own.chosen))):
                    pools[at] = pool
                    break
            else:
                at = len(pools)
                pools.append(own)
            homes.append(at)
        views = [pool.excerpts() for pool in pools]
        return [views[at] for at in homes]

    def _unsearched(self, claims: Sequence[Claim], required: Iterable[Excerpt]) -> Selection:
        """What is required, and what is in another language than one of the claims."""
        selection = self._empty.copy()
        languages = dict.fromkeys(map(self._search.language_for, claims))
        foreign = (self._search.foreign(language) or () for language in languages)
        for index in chain(*map(self._within, required), *foreign):
            selection.add(index, BUDGET - _MOST_NEED)
        return selection

    def _wants(self, claim: Claim, cited: Sequence[Excerpt]) -> _Wants:
        hits = self._search.hits(claim)
        ranked, need = self._search.ranked(claim, hits), self._need(claim, hits)
        if not hits:  # nothing matches: show how each source opens
            hits = [(index, 1.0) for index, passage in enumerate(self._passages) if not passage.start]
        best = [other for index, _ in hits[:1] for other in (index, *self._empty.around(index))]
        # Each source's best matches are sent, however much better the other sources match.
        by_source = defaultdict(list)
        for index, _ in hits:
            by_source[self._passages[index].source].append(index)
        fair = _in_turn(*(indexes[:_FROM_EACH_SOURCE] for indexes in by_source.values()))
        return _Wants(list(_in_turn(best, self._best_within(hits, cited))), _in_turn(ranked, fair), need)

    def _need(self, claim: Claim, hits: Sequence[Hit]) -> int:
        """A claim that many passages match about equally needs more than one with a clear match."""
        best = (self._passages[index] for index, _ in hits[:2])
        verbatim = any(overlap(claim.text, self._sources[p.source].text[p.start : p.end]) == 1 for p in best)
        need = min(_NEED + _NEED_A_RIVAL * self._search.rivals(claim, hits), _MOST_NEED)
        return need // 2 if verbatim else need

    def _best_within(self, hits: Sequence[Hit], cited: Sequence[Excerpt]) -> Iterator[int]:
        """Of each part in turn: its best matches, and where few match, how it opens."""
        scores = defaultdict(float, hits)
        return _in_turn(
            *(nlargest(_FROM_A_CITED_PART, self._within(part), key=scores.__getitem__) for part in cited)
        )

    def _within(self, part: Excerpt) -> range:
        """The passages that overlap it."""
        first = bisect_right(self._passages, (part.source, part.start), key=lambda p: (p.source, p.end))
        last = bisect_left(self._passages, (part.source, part.end), key=lambda p: (p.source, p.start))
        return range(first, last)


def _in_turn(*queues: Iterable[int]) -> Iterator[int]:
    return (index for turn in zip_longest(*queues) for index in turn if index is not None)


def _by_share(queues: Sequence[Iterable[int]], shares: Sequence[int]) -> Iterator[int]:
    """Like `_in_turn`, but a queue with twice the share has twice the turns."""
    timed = (zip(count(0, 1 / share), queue) for queue, share in zip(queues, shares, strict=True))
    return (index for _, index in merge(*timed))
