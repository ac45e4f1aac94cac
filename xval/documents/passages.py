"""Chooses the passages of long sources that checkers are sent."""

import re
import sqlite3
import threading
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import merge, nlargest
from itertools import chain, count, pairwise, zip_longest
from math import log

from xval.core.cases import Claim
from xval.core.language import language_of
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.core.tables.finding import context_of
from xval.core.terms import overlap, searchable, terms
from xval.documents.splitting import BUDGET, LABEL_COST, cost, cuts, with_headings

_LEAST_A_REQUEST = 28_000  # characters
_NEED = 12_000  # of a claim with one clear match. It is halved where that match holds all the claim's words.
_NEED_A_RIVAL, _MOST_NEED = 900, 50_000
_FOREIGN_CHARACTERS = 35_000  # up to this much text in another language is sent whole, unsearched
_KNOWN_SHARE = 0.6
_TELLING_SCORE = 3.0  # a lower BM25 score comes from words that stand on most pages
_MOST_RIVALS = 40  # about as many passages as a claim's share of a full request holds
_CHANCE_RIVALS = 15  # the most that count where even the best match shares only a few common words
_TELLING_WORDS = 4
_HITS = 400
_NEAR = 6
_WITH_NEIGHBOURS = 6
_FROM_EACH_SOURCE = 3
_FROM_A_CITED_PART = 6
_FUNCTION_WORD = re.compile(
    "a|an|and|are|as|at|be|been|by|for|from|had|has|have|he|her|his|in|is|it|its|of|on|or|s|she|that|the|their"
    "|they|this|to|was|were|which|who|with"
)

Hit = tuple[int, float]  # a passage's index and its score


class PassageIndex:
    """A search index over a run's sources. Safe to use from several threads."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._passages = [
            Excerpt(number, start, end)
            for number, source in enumerate(sources)
            for start, end in pairwise(cuts(source))
        ]
        texts = [sources[passage.source].text[passage.start : passage.end] for passage in self._passages]
        self._in_language: dict[str, list[int]] = {}
        for index, text in enumerate(texts):
            if language := _language(text):
                self._in_language.setdefault(language, []).append(index)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(body, content='', tokenize='porter unicode61')"
        )
        self._db.executemany(
            "INSERT INTO passages (rowid, body) VALUES (?, ?)", enumerate(map(searchable, texts))
        )

    def can_search(self, claim: Claim) -> bool:
        """False where search could miss the evidence, so that the whole source has to be read.

        That is so where the languages differ, and where too many passages match about equally well.
        """
        language = self._language_of(claim)
        if (
            language is None
            or sum(cost(self._passages[at]) - LABEL_COST for at in self._foreign(language))
            > _FOREIGN_CHARACTERS
        ):
            return False
        return self._rivals(claim, self._hits(claim)) <= _MOST_RIVALS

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
        hits = [self._hits(claim) for claim in claims]
        chosen = {at for language in set(map(self._language_of, claims)) for at in self._foreign(language)}
        if sum(map(cost, self._excerpts(chosen))) > 2 * _FOREIGN_CHARACTERS:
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
            hits, own = self._hits(claim), set()
            room = self._need(claim, hits)
            for index in self._wanted(hits):
                if index not in own and (room := room - cost(self._passages[index])) < 0:
                    break
                own.add(index)
            chosen |= {*own, *self._foreign(self._language_of(claim))}
            if fitting and sum(map(cost, _merged(self._passages[at] for at in sorted(chosen)))) > BUDGET:
                break
            fitting += 1
        return fitting

    def _need(self, claim: Claim, hits: Sequence[Hit]) -> int:
        """In characters. A claim that many passages match about equally needs more than one with a clear match."""
        best = (self._passages[index] for index, _ in hits[:2])
        verbatim = any(overlap(claim.text, self._sources[p.source].text[p.start : p.end]) == 1 for p in best)
        need = min(_NEED + _NEED_A_RIVAL * self._rivals(claim, hits), _MOST_NEED)
        return need // 2 if verbatim else need

    def _hits(self, claim: Claim) -> list[Hit]:
        return self._query("SELECT rowid, -rank FROM passages(?) ORDER BY rank, rowid", _search_words(claim))

    def _rivals(self, claim: Claim, hits: Sequence[Hit]) -> int:
        """How many passages match at least half as well as the best one."""
        best, score = hits[0] if hits else (0, 0)
        rivals = sum(other * 2 > score for _, other in hits) if score > _TELLING_SCORE else 0
        return rivals if rivals <= _CHANCE_RIVALS or self._is_about(best, claim) else _CHANCE_RIVALS

    def _is_about(self, index: int, claim: Claim) -> bool:
        """Whether the passage holds many of the claim's words, or most of them by their rarity."""
        if (
            language_of(claim.text) == "ko"
        ):  # a rewording keeps few pairs of syllables, so their lack says nothing
            return True
        held: list[float] = []
        lacking: list[float] = []
        for word in _search_words(claim):
            holders = {at for at, _ in self._query("SELECT rowid, 0 FROM passages(?)", [word])}
            (held if index in holders else lacking).append(log(len(self._passages) / (1 + len(holders))))
        return len(held) >= _TELLING_WORDS or sum(held) > sum(lacking)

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

    def _query(self, sql: str, words: Sequence[str]) -> list[Hit]:
        if not words:
            return []
        with self._lock:
            return self._db.execute(sql, [" OR ".join(f'"{word}"' for word in words)]).fetchall()

    def _around(self, index: int, reach: int) -> list[int]:
        nearby = range(max(0, index - reach), min(len(self._passages), index + reach + 1))
        return [other for other in nearby if self._passages[other].source == self._passages[index].source]

    def _language_of(self, claim: Claim) -> str | None:
        """The language of the passages that the claim's words can find, or None if there are none.

        A short line full of names is easily taken for a foreign one, and "other" is many languages, so in
        those cases it depends on how many of its words the sources hold.
        """
        language = language_of(" ".join(claim))
        if language != "other" and (language in self._in_language or not self._in_language):
            return language
        words = _search_words(claim)
        known = sum(bool(self._query("SELECT rowid, 0 FROM passages(?) LIMIT 1", [word])) for word in words)
        if known <= _KNOWN_SHARE * len(words):
            return None
        return max(self._in_language, key=lambda own: len(self._in_language[own]), default=language)

    def _foreign(self, language: str | None) -> list[int]:
        """The passages that a claim in this language could not find."""
        return [at for own, indexes in self._in_language.items() if own != language for at in indexes]


def _in_turn(*queues: Iterable[int]) -> Iterator[int]:
    return (index for turn in zip_longest(*queues) for index in turn if index is not None)


def _by_share(queues: Sequence[Iterable[int]], shares: Sequence[int]) -> Iterator[int]:
    """Like `_in_turn`, but a queue with twice the share has twice the turns."""
    timed = (zip(count(0, 1 / share), queue) for queue, share in zip(queues, shares, strict=True))
    return (index for _, index in merge(*timed))


def _language(passage: str) -> str:
    """Empty for a table of figures, which any language can search."""
    return language_of(passage) if len(re.findall(r"[^\W\d_]{2,}", passage)) * 40 > len(passage) else ""


def _search_words(claim: Claim) -> list[str]:
    return [word for word in dict.fromkeys(terms(" ".join(claim))) if not _FUNCTION_WORD.fullmatch(word)]


def _merged(passages: Iterable[Excerpt]) -> list[Excerpt]:
    merged: list[Excerpt] = []
    for passage in passages:
        if merged and (merged[-1].source, merged[-1].end) == (passage.source, passage.start):
            merged[-1] = Excerpt(passage.source, merged[-1].start, passage.end)
        else:
            merged.append(passage)
    return merged
