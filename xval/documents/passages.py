"""Chooses the passages of long sources that checkers are sent."""

import re
import sqlite3
import threading
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain, pairwise, zip_longest

from xval.core.language import language_of
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.core.tables.finding import context_of
from xval.core.terms import searchable, terms
from xval.documents.splitting import BUDGET, LABEL_COST, cost, cuts, parts, with_headings

__all__ = ["BUDGET", "LABEL_COST", "PassageIndex", "parts"]

_BUDGET_A_REQUEST = 15_000
_BUDGET_A_CLAIM = 18_000
_FOREIGN_CHARACTERS = 35_000  # up to this much text in another language is sent whole, unsearched
_FOREIGN_SHARE = 0.2
_TELLING_SCORE = 3.0  # a lower BM25 score comes from words that stand on most pages
_MOST_RIVALS = 40  # about as many passages as a claim's share of a full request holds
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
        self._languages = [_language(text) for text in texts]
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(body, content='', tokenize='porter unicode61')"
        )
        self._db.executemany(
            "INSERT INTO passages (rowid, body) VALUES (?, ?)", enumerate(map(searchable, texts))
        )

    def can_search(self, claim: str) -> bool:
        """False where search could miss the evidence, so that the whole source has to be read.

        That is so where the languages differ, and where too many passages match about equally well.
        """
        language = language_of(claim)
        foreign: Counter[int] = Counter()
        for passage in (self._passages[index] for index in self._foreign({language})):
            foreign[passage.source] += passage.end - passage.start
        if foreign.total() > _FOREIGN_CHARACTERS or any(
            length > _FOREIGN_SHARE * len(self._sources[source].text) for source, length in foreign.items()
        ):
            return False
        words = _search_words(claim)
        if language == "other":  # many languages: only shared words show that both texts are in the same one
            known = sum(
                bool(self._query("SELECT rowid, 0 FROM passages(?) LIMIT 1", [word])) for word in words
            )
            if known <= 0.6 * len(words):
                return False
        return _rivals(self._hits(claim)) <= _MOST_RIVALS

    def select(self, claims: Sequence[str], cited: Sequence[Sequence[Excerpt]] = ()) -> list[Excerpt]:
        """The best passages for each claim in turn, merged and in source order, within `BUDGET`.

        `cited` has for each claim the parts of the sources that it cites, whose best passages come first.
        """
        whole = _merged(self._passages)
        if sum(map(cost, whole)) <= WHOLE_SOURCE_CHARACTERS:
            return whole
        hits = [self._hits(claim) for claim in claims]
        chosen = set(self._foreign({language_of(claim) for claim in claims}))
        spent = sum(map(cost, self._excerpts(chosen)))
        if spent > 2 * _FOREIGN_CHARACTERS:
            chosen, spent = set(), 0
        # A claim that many passages match about equally needs more room than one with a clear best match.
        needs = sum(_BUDGET_A_CLAIM + 2_000 * _rivals(own) for own in hits)
        budget = min(BUDGET, spent + _BUDGET_A_REQUEST + needs)
        paid: set[Excerpt] = set()
        for index in chain(
            _in_turn(*map(self._best_within, hits, cited)), _in_turn(*map(self._wanted, hits))
        ):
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

    def _hits(self, claim: str) -> list[Hit]:
        return self._query("SELECT rowid, -rank FROM passages(?) ORDER BY rank, rowid", _search_words(claim))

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

    def _foreign(self, languages: set[str]) -> list[int]:
        """The passages that a claim in one of these languages could not find."""
        return [index for index, own in enumerate(self._languages) if own and languages != {own}]


def _rivals(hits: Sequence[Hit]) -> int:
    """How many passages match at least half as well as the best one."""
    best = hits[0][1] if hits else 0
    return sum(score * 2 > best for _, score in hits) if best > _TELLING_SCORE else 0


def _in_turn(*queues: Iterable[int]) -> Iterator[int]:
    return (index for turn in zip_longest(*queues) for index in turn if index is not None)


def _language(passage: str) -> str:
    """Empty for a table of figures, which any language can search."""
    return language_of(passage) if len(re.findall(r"[^\W\d_]{2,}", passage)) * 40 > len(passage) else ""


def _search_words(claim: str) -> list[str]:
    return [word for word in dict.fromkeys(terms(claim)) if not _FUNCTION_WORD.fullmatch(word)]


def _merged(passages: Iterable[Excerpt]) -> list[Excerpt]:
    merged: list[Excerpt] = []
    for passage in passages:
        if merged and (merged[-1].source, merged[-1].end) == (passage.source, passage.start):
            merged[-1] = Excerpt(passage.source, merged[-1].start, passage.end)
        else:
            merged.append(passage)
    return merged
