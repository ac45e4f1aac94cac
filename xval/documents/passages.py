"""Chooses the passages of long sources that checkers are sent."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import merge, nlargest
from itertools import chain, count, zip_longest

from xval.core.cases import Claim
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.core.tables.finding import context_of
from xval.core.terms import overlap
from xval.documents.search import FOREIGN_CHARACTERS, Hit, Search
from xval.documents.splitting import BUDGET, LABEL_COST, cost, with_headings

_LEAST_A_REQUEST = 25_000  # characters
_NEED = 12_000  # of a claim with one clear match. It is halved where that match holds all the claim's words.
_NEED_A_RIVAL, _MOST_NEED = 900, 50_000
_HITS = 400
_NEAR = 6
_WITH_NEIGHBOURS = 6
_FROM_EACH_SOURCE = 3
_FROM_A_CITED_PART = 6


class PassageIndex:
    """Selects from a run's sources. Safe to use from several threads."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources, self._search = sources, Search(sources)
        self._passages, self.can_search = self._search.passages, self._search.can_search

    def select(
        self,
        claims: Sequence[Claim],
        cited: Sequence[Sequence[Excerpt]] = (),
        in_full: Container[int] = (),
        *,
        room: float = 1,
    ) -> list[Excerpt]:
        """The best passages for each claim in turn, merged and in source order, within `BUDGET`.

        `cited` has for each claim the parts of the sources that it cites, whose best passages come first.
        The short sources at the positions `in_full` are sent unsearched. `room` multiplies the claims' needs.
        """
        whole = _merged(self._passages)
        if sum(map(cost, whole)) <= WHOLE_SOURCE_CHARACTERS:
            return whole
        hits = [self._search.hits(claim) for claim in claims]
        languages = set(map(self._search.language_for, claims))
        chosen = {at for language in languages for at in self._search.foreign(language)}
        if sum(map(cost, self._excerpts(chosen))) > 2 * FOREIGN_CHARACTERS:
            chosen = set()
        chosen |= {at for at, passage in enumerate(self._passages) if passage.source in in_full}
        spent = sum(map(cost, self._excerpts(chosen)))
        needs = list(map(self._need, claims, hits))
        budget = min(BUDGET, spent + max(_LEAST_A_REQUEST, sum(needs) * room))
        paid: set[Excerpt] = set()
        for index in chain(
            _in_turn(*map(self._best_within, hits, cited)), _by_share(list(map(self._wanted, hits)), needs)
        ):
            if budget - spent < LABEL_COST:
                break
            joined = sum(other in chosen for other in self._around(index, 1))
            price = cost(self._passages[index]) - LABEL_COST * joined
            if index in chosen or spent + price > budget:
                continue
            headings = self._headings(index) - paid
            price += sum(map(cost, headings))
            if spent + price <= budget:
                chosen.add(index)
                paid |= headings
                spent += price
        return self._excerpts(chosen)

    def sharing(self, claims: Iterable[Claim]) -> int:
        """How many of the claims, from the first on, get all that each needs from one selection."""
        chosen: set[int] = set()
        fitting = 0
        for claim in claims:
            hits, own = self._search.hits(claim), set()
            room = self._need(claim, hits)
            for index in self._wanted(hits):
                if index not in own and (room := room - cost(self._passages[index])) < 0:
                    break
                own.add(index)
            chosen |= {*own, *self._search.foreign(self._search.language_for(claim))}
            if fitting and sum(map(cost, _merged(self._passages[at] for at in sorted(chosen)))) > BUDGET:
                break
            fitting += 1
        return fitting

    def _need(self, claim: Claim, hits: Sequence[Hit]) -> int:
        """In characters. A claim that many passages match about equally needs more than one with a clear match."""
        best = (self._passages[index] for index, _ in hits[:2])
        verbatim = any(overlap(claim.text, self._sources[p.source].text[p.start : p.end]) == 1 for p in best)
        need = min(_NEED + _NEED_A_RIVAL * self._search.rivals(claim, hits), _MOST_NEED)
        return need // 2 if verbatim else need

    def _best_within(self, hits: Sequence[Hit], cited: Sequence[Excerpt]) -> Iterator[int]:
        """Of each part in turn: its best matches, and where few match, how it opens."""
        scores, best = dict(hits), []
        for part in cited:
            first = bisect_right(self._passages, (part.source, part.start), key=lambda p: (p.source, p.end))
            last = bisect_left(self._passages, (part.source, part.end), key=lambda p: (p.source, p.start))
            best.append(nlargest(_FROM_A_CITED_PART, range(first, last), key=lambda at: scores.get(at, 0)))
        return _in_turn(*best)

    def _wanted(self, hits: Sequence[Hit]) -> Iterator[int]:
        """Passages in the order in which a claim needs them."""
        if not hits:  # nothing matches: show how each source opens
            hits = [(index, 1.0) for index, passage in enumerate(self._passages) if not passage.start]
        # Evidence clusters: a passage near a strong match outranks an equal one that stands alone.
        own, lift = dict(hits), defaultdict[int, float](float)
        for index, score in hits[:_HITS]:
            for other in self._around(index, _NEAR):
                lift[other] = max(lift[other], 0.5 * score * 0.93 ** abs(other - index))
        overall = [
            other for index, _ in hits[:_WITH_NEIGHBOURS] for other in (index, *self._around(index, 1))
        ]
        overall += sorted(lift, key=lambda index: (-own.get(index, 0) - lift[index], index))
        # Each source's best matches are sent, however much better the other sources match.
        by_source = defaultdict(list)
        for index, _ in hits:
            by_source[self._passages[index].source].append(index)
        fair = _in_turn(*(indexes[:_FROM_EACH_SOURCE] for indexes in by_source.values()))
        return _in_turn(dict.fromkeys(overall), fair)

    def _excerpts(self, indexes: Iterable[int]) -> list[Excerpt]:
        return with_headings(self._sources, _merged(self._passages[index] for index in sorted(indexes)))

    def _headings(self, index: int) -> set[Excerpt]:
        """What has to be sent along with the rows of a table in the passage."""
        passage = self._passages[index]
        spans = context_of(self._sources[passage.source].text, passage.span)
        return {
            Excerpt(passage.source, *span)
            for span in spans
            if span.start < passage.start or span.end > passage.end
        }

    def _around(self, index: int, reach: int) -> list[int]:
        nearby = range(max(0, index - reach), min(len(self._passages), index + reach + 1))
        return [other for other in nearby if self._passages[other].source == self._passages[index].source]


def _in_turn(*queues: Iterable[int]) -> Iterator[int]:
    return (index for turn in zip_longest(*queues) for index in turn if index is not None)


def _by_share(queues: Sequence[Iterable[int]], shares: Sequence[int]) -> Iterator[int]:
    """Like `_in_turn`, but a queue with twice the share has twice the turns."""
    timed = (zip(count(0, 1 / share), queue) for queue, share in zip(queues, shares, strict=True))
    return (index for _, index in merge(*timed))


def _merged(passages: Iterable[Excerpt]) -> list[Excerpt]:
    merged: list[Excerpt] = []
    for passage in passages:
        if merged and (merged[-1].source, merged[-1].end) == (passage.source, passage.start):
            merged[-1] = Excerpt(passage.source, merged[-1].start, passage.end)
        else:
            merged.append(passage)
    return merged
