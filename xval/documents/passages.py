"""Chooses the passages of long sources that checkers are sent."""

import re
import sqlite3
import threading
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from xval.core.language import language_of
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.core.terms import searchable, terms

BUDGET = 125_000
LABEL_COST = 150
_BUDGET_BY_CLAIMS = (60_000, 85_000, 105_000, BUDGET)
_PASSAGE = 600
_PART_OVERLAP = 2_000
_FOREIGN_CHARACTERS = 35_000  # up to this much text in another language is sent whole, unsearched
_FOREIGN_SHARE = 0.2
_HITS = 400
_NEAR = 6
_SPREAD = 0.5
_WITH_NEIGHBOURS = 8
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"[.!?。][\"”’)]?\s*\n", r"[.!?][\"”’)]?\s|。", r"\n", r"\s")
]
_FUNCTION_WORDS = frozenset(
    "a an and are as at be been by for from had has have he her his in is it its of on or s she that the their "
    "they this to was were which who with".split()
)


class PassageIndex:
    """A search index over a run's sources. Safe to use from several threads."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._passages = [
            Excerpt(number, start, end)
            for number, source in enumerate(sources)
            for start, end in pairwise(_cuts(source, _PASSAGE))
        ]
        texts = [sources[source].text[start:end] for source, start, end in self._passages]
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
        """False where search could miss the evidence, so that the whole source has to be read."""
        language = language_of(claim)
        foreign: Counter[int] = Counter()
        for source, start, end in (self._passages[index] for index in self._foreign({language})):
            foreign[source] += end - start
        if foreign.total() > _FOREIGN_CHARACTERS or any(
            length > _FOREIGN_SHARE * len(self._sources[source].text) for source, length in foreign.items()
        ):
            return False
        words = _search_words(claim)
        known = sum(bool(self._query("SELECT 1 FROM passages(?) LIMIT 1", [word])) for word in words)
        # "Other" covers many languages: only shared words show that claim and source are in the same one.
        return known > (0.6 * len(words) if language == "other" else 0)

    def select(self, claims: Sequence[str]) -> list[Excerpt]:
        """The best passages for each claim in turn, merged and in source order, within `BUDGET`."""
        whole = _merged(self._passages)
        if sum(map(_cost, whole)) <= WHOLE_SOURCE_CHARACTERS:
            return whole
        budget = _BUDGET_BY_CLAIMS[min(len(claims), len(_BUDGET_BY_CLAIMS)) - 1]
        foreign = self._foreign({language_of(claim) for claim in claims})
        if (extra := sum(map(_cost, _merged(self._passages[i] for i in foreign)))) > _FOREIGN_CHARACTERS * 2:
            foreign, extra = [], 0
        chosen, spent = set(foreign), extra
        budget = min(BUDGET, budget + extra)
        for turn in zip_longest(*map(self._wanted, claims)):
            for index in turn:
                if index is None or index in chosen:
                    continue
                joined = sum(other in chosen for other in self._around(index, 1))
                cost = _cost(self._passages[index]) - LABEL_COST * joined
                if spent + cost <= budget:
                    chosen.add(index)
                    spent += cost
        return _merged(self._passages[index] for index in sorted(chosen))

    def _wanted(self, claim: str) -> Iterator[int]:
        """Passages in the order in which the claim needs them."""
        sql = "SELECT rowid, -rank FROM passages(?) ORDER BY rank, rowid"
        hits = self._query(sql, _search_words(claim))
        # Each source's best match comes early, however much better the other sources match.
        best = {self._passages[index].source: index for index, _ in reversed(hits)}
        leaders = set(best.values())
        order = [index for index, _ in hits[:_WITH_NEIGHBOURS]] + [i for i, _ in hits if i in leaders]
        for index in order:
            yield index
            yield from self._around(index, 1)
        # Evidence clusters: a passage near a strong match outranks an equal one that stands alone.
        lift: dict[int, float] = {}
        for index, score in hits[:_HITS]:
            for other in self._around(index, _NEAR):
                lift[other] = max(lift.get(other, 0), _SPREAD * score * 0.93 ** abs(other - index))
        own = dict(hits)
        yield from sorted(lift, key=lambda index: (-own.get(index, 0) - lift[index], index))

    def _query(self, sql: str, words: Sequence[str]) -> list[tuple[int, float]]:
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


def parts(sources: Sequence[Source]) -> list[list[Excerpt]]:
    """All of every source, in parts within `BUDGET`. Where a source is cut, the parts overlap."""
    found: list[list[Excerpt]] = []
    room = 0
    for number, source in enumerate(sources):
        cuts, start = _cuts(source, _PASSAGE), 0
        while start < len(source.text):
            if room < LABEL_COST + min(len(source.text) - start, 5 * _PART_OVERLAP):
                found.append([])
                room = BUDGET
            end = cuts[bisect_right(cuts, start + room - LABEL_COST) - 1]
            found[-1].append(Excerpt(number, start, end))
            room -= _cost(found[-1][-1])
            start = end if end == len(source.text) else cuts[bisect_left(cuts, end - _PART_OVERLAP)]
    return found


def _cuts(source: Source, size: int) -> list[int]:
    """Offsets about `size` apart: at a heading if possible, else a paragraph, sentence, line or word."""
    text, cuts = source.text, [0]
    headings = [offset for offset, _ in source.headings]
    while len(text) - cuts[-1] > size * 3 // 2:
        low, high = cuts[-1] + size // 2, cuts[-1] + size * 3 // 2
        if near := headings[bisect_left(headings, low) : bisect_left(headings, high)]:
            cuts.append(near[0])
        else:
            matches = (pattern.search(text, low, high) for pattern in _BREAKS)
            cuts.append(next((match.end() for match in matches if match), high))
    return [*cuts, len(text)] if text else cuts


def _language(passage: str) -> str:
    """Empty for a table of figures, which any language can search."""
    return language_of(passage) if len(re.findall(r"[^\W\d_]{2,}", passage)) * 40 > len(passage) else ""


def _search_words(claim: str) -> list[str]:
    return [word for word in dict.fromkeys(terms(claim)) if word not in _FUNCTION_WORDS]


def _cost(excerpt: Excerpt) -> int:
    return excerpt.end - excerpt.start + LABEL_COST


def _merged(passages: Iterable[Excerpt]) -> list[Excerpt]:
    merged: list[Excerpt] = []
    for passage in passages:
        if merged and (merged[-1].source, merged[-1].end) == (passage.source, passage.start):
            merged[-1] = merged[-1]._replace(end=passage.end)
        else:
            merged.append(passage)
    return merged
