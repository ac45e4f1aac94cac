"""Finds the passages that share a claim's words, and says when that cannot be trusted."""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from math import log

from xval.core.cases import Claim
from xval.core.source import Excerpt, Source
from xval.core.text.language import language_of
from xval.core.text.terms import searchable, terms
from xval.documents.splitting import LABEL_COST, cost, cuts

_FOREIGN_CHARACTERS = 35_000  # up to this much text in another language is sent whole, unsearched
_KNOWN_SHARE = 0.6  # of a claim's words, above which it is taken to be in the sources' language
_TELLING_SCORE = 3.0  # a lower BM25 score comes from words that stand on most pages
_TELLING_WORDS = 4
_MOST_RIVALS = 40  # about as many passages as a claim's share of a full request holds
_CHANCE_RIVALS = 15  # the most that count where even the best match shares only a few common words
_REACH = 4  # passages on either side of the middle of a stretch
_HITS, _STRETCHES = 400, 100  # the best of each, which are ranked together
_FUNCTION_WORD = re.compile(
    "a|an|and|are|as|at|be|been|by|for|from|had|has|have|he|her|his|in|is|it|its|of|on|or|s|she|that|the|their"
    "|they|this|to|was|were|which|who|with"
)

Hit = tuple[int, float]  # a passage's index and its score


class Search:
    """An index over a run's sources. Safe to use from several threads."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.passages = [
            Excerpt(number, start, end)
            for number, source in enumerate(sources)
            for start, end in pairwise(cuts(source))
        ]
        texts = [sources[passage.source].text[passage.start : passage.end] for passage in self.passages]
        self._in_language: dict[str, list[int]] = {}
        for index, text in enumerate(texts):
            if language := _language(text):
                self._in_language.setdefault(language, []).append(index)
        self._stretches = [
            (middle, range(max(own[0], middle - _REACH), min(own[-1] + 1, middle + _REACH)))
            for _, group in groupby(range(len(texts)), lambda at: self.passages[at].source)
            for own in [list(group)]
            for middle in range(own[0], own[-1] + 1 + _REACH, _REACH)
        ]
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        bodies = list(map(searchable, texts))
        self._index("passages", bodies)
        self._index("stretches", (" ".join(bodies[at] for at in held) for _, held in self._stretches))

    def can_search(self, claim: Claim, amid: Claim | None = None) -> bool:
        """False where search could miss the evidence, so that the whole source has to be read.

        That is so where the languages differ, and where too many passages match about equally well.
        A stray line in another language counts as being in that of the text that it stands `amid`.
        """
        languages = (self.language_for(one) for one in (claim, amid) if one)
        is_shared = any(self.foreign(language) is not None for language in languages)
        return is_shared and self.rivals(claim, self.hits(claim)) <= _MOST_RIVALS

    def hits(self, claim: Claim) -> list[Hit]:
        return self._query("SELECT rowid, -rank FROM passages(?) ORDER BY rank, rowid", _search_words(claim))

    def ranked(self, claim: Claim, hits: Sequence[Hit]) -> list[int]:
        """Passages by their own match and that of the text around them, since evidence is often spread out."""
        sql = f"SELECT rowid, -rank FROM stretches(?) ORDER BY rank, rowid LIMIT {_STRETCHES}"
        around = defaultdict[int, float](float)
        for number, score in self._query(sql, _search_words(claim)):
            middle, held = self._stretches[number]
            for at in held:
                around[at] += score * (1 - abs(at + 0.5 - middle) / (2 * _REACH))
        together = defaultdict[int, float](float)
        for scores in (dict(hits[:_HITS]), around):
            best = max(scores.values(), default=1)
            for at, score in scores.items():
                together[at] += score / best
        return sorted(together, key=lambda at: (-together[at], at))

    def rivals(self, claim: Claim, hits: Sequence[Hit]) -> int:
        """How many passages match at least half as well as the best one."""
        best, score = hits[0] if hits else (0, 0)
        rivals = sum(other * 2 > score for _, other in hits) if score > _TELLING_SCORE else 0
        return rivals if rivals <= _CHANCE_RIVALS or self._is_about(best, claim) else _CHANCE_RIVALS

    def _is_about(self, index: int, claim: Claim) -> bool:
        """Whether the passage holds many of the claim's words, or most of them by their rarity."""
        # A rewording keeps few pairs of Korean syllables, so their lack says nothing.
        if language_of(claim.text) == "ko":
            return True
        held: list[float] = []
        lacking: list[float] = []
        for word in _search_words(claim):
            holders = {at for at, _ in self._query("SELECT rowid, 0 FROM passages(?)", [word])}
            (held if index in holders else lacking).append(log(len(self.passages) / (1 + len(holders))))
        return len(held) >= _TELLING_WORDS or sum(held) > sum(lacking)

    def language_for(self, claim: Claim) -> str | None:
        """The language of the passages that the claim's words can find, or None if there are none.

        A short line full of names is easily taken for a foreign one, and "other" is many languages, so in
        those cases it depends on how many of its words the sources hold.
        """
        language = language_of(claim.text)
        if language != "other" and (language in self._in_language or not self._in_language):
            return language
        words = _search_words(Claim(claim.text))
        known = sum(bool(self._query("SELECT rowid, 0 FROM passages(?) LIMIT 1", [word])) for word in words)
        if words and known <= _KNOWN_SHARE * len(words):
            return None
        return max(self._in_language, key=lambda own: len(self._in_language[own]), default=language)

    def foreign(self, language: str | None) -> list[int] | None:
        """The passages that a claim in this language could not find. None if they are too many to send."""
        found = [at for own, indexes in self._in_language.items() if own != language for at in indexes]
        length = sum(cost(self.passages[at]) - LABEL_COST for at in found)
        return found if language and length <= _FOREIGN_CHARACTERS else None

    def _index(self, table: str, bodies: Iterable[str]) -> None:
        self._db.execute(
            f"CREATE VIRTUAL TABLE {table} USING fts5(body, content='', tokenize='porter unicode61')"
        )
        self._db.executemany(f"INSERT INTO {table} (rowid, body) VALUES (?, ?)", enumerate(bodies))

    def _query(self, sql: str, words: Sequence[str]) -> list[Hit]:
        if not words:
            return []
        with self._lock:
            return self._db.execute(sql, [" OR ".join(f'"{word}"' for word in words)]).fetchall()


def _language(passage: str) -> str:
    """Empty for a table of figures, which any language can search."""
    return language_of(passage) if len(re.findall(r"[^\W\d_]{2,}", passage)) * 40 > len(passage) else ""


def _search_words(claim: Claim) -> list[str]:
    return [word for word in dict.fromkeys(terms(" ".join(claim))) if not _FUNCTION_WORD.fullmatch(word)]
