"""Recognises wording without storing it, wherever it stands in a text and however that is cut into sentences.

A text is read as its letters and digits alone. Lengths are in UTF-8 bytes, so a Korean syllable counts as three
letters, which is about what it tells.

In English, a sentence under five words is known only where it stands apart, a clause from about seven words on, and a
long sentence by any 13 to 26 words. A source is a copy if it mostly repeats a text, or five sentences in a row.
"""

import hashlib
import re
import unicodedata
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple
from zlib import crc32

from xval.core.source import Span, merged
from xval.core.text.sentences import split_sentences

_HEAD = (
    24  # shorter wording turns up inside other sentences by chance, so it counts only where it stands alone
)
_CLAUSE = 32  # the least for a part of a sentence to have a print
_RUN = 60  # a longer sentence has a print for each run of this length
_GAP = 8  # a list number, or a word that has no print, does not interrupt a copy
_COPIED_SENTENCES = 5
_COPIED_LETTERS = 500

_WORD = re.compile(r"[^\W_]+")
_LIST_NUMBER = re.compile(r"\W*(?:\(?(?:\d{1,3}(?:\.\d+)*|[A-Za-z가-힣]|[ivx]{2,4})[.)]\s|[①-⑳])")
_CLAUSE_END = re.compile(r"""[.!?;:,]\s|["“”‘「」『』()—。]|\s'|['’](?![a-z])""")
_QUOTATION = re.compile(r'["“‘「『]([^"“”‘’「」『』]+)["”’」』]')
_FINISHED = re.compile(r"[.!?。]\W*$")
_STOCK = re.compile(
    r"(?:(?:the |a )?(?:company|firm|spokes\w+|he|she|they|it) )?"
    r"(?:(?:declined|refused) to comment(?: further)?|could not (?:immediately )?be reached(?: for comment)?"
    r"|did not (?:immediately )?(?:respond|reply) to (?:a request|requests) for comment)"
    r"|according to (?:a person|people|sources) familiar with the matter"
    r"|(?:he|she|they) (?:said|added|asked|wrote)|no comment|thank you(?: very much)?|thanks|all rights reserved"
    r"|감사합니다|고맙습니다|안녕하세요|안녕하십니까|이상입니다|다음과 같(?:다|습니다)"
    r"|(?:회사는 |회사 측은 )?(?:논평을|답변을) 거부했다|무단 ?전재 (?:및 )?재배포 금지"
)


class Print(NamedTuple):
    head: int  # of its first letters, by which it is looked up
    length: int
    digest: int


def is_stock(sentence: str) -> bool:
    """Whether it is a formula that anyone writes, such as "Thank you." """
    return bool(_STOCK.fullmatch(" ".join(_words(sentence))))


def prints_of(text: str) -> set[Print]:
    """For each sentence, quotation and long clause. Formulas, single words and headings of two have none."""
    prints = set()
    for _, sentence in _sentences(text):
        words, clauses = _words(sentence), _clauses(sentence)
        pieces = [words] if len(words) >= (2 if _FINISHED.search(sentence[-8:]) else 3) else []
        pieces += [part for part in map(_words, _QUOTATION.findall(sentence)) if len(part) >= 3]
        pieces += [part for part in clauses if part != words and len("".join(part).encode()) >= _CLAUSE]
        for run in chain.from_iterable(map(_runs, pieces)):
            if not _STOCK.fullmatch(" ".join(run)):
                prints.add(_print("".join(run).encode()))
    return prints


class Letters:
    """A text, made ready to be searched for prints."""

    def __init__(self, text: str) -> None:
        letters = bytearray()
        self._word_starts, self._sentence_starts = array("L"), array("L")
        self._short: defaultdict[Print, list[int]] = defaultdict(list)
        for number, sentence in _sentences(text):
            self._sentence_starts.append(len(letters))
            edges = []
            for clause in (_words(number), *_clauses(sentence)):
                for word in clause:
                    self._word_starts.append(len(letters))
                    letters += word.encode()
                edges.append(len(letters))
            for start, end in {(edges[0], edges[-1]), *pairwise(edges)}:
                if 0 < end - start < _HEAD:
                    self._short[_print(bytes(letters[start:end]))].append(start)
        self._letters = bytes(letters)
        self._heads = array("L", (crc32(self._letters[at : at + _HEAD]) for at in self._word_starts))
        self.heads = sorted({*self._heads, *(short.head for short in self._short)})

    def find(self, candidates: Iterable[Print]) -> list[Span]:
        """Where any of them stands in the letters. Only a print with one of the `heads` can."""
        prints, lengths = set(candidates), defaultdict(set)
        for head, length, _ in prints:
            if length >= _HEAD:
                lengths[head].add(length)
        found = [Span(at, at + short.length) for short in prints for at in self._short.get(short, ())]
        for at, head in zip(self._word_starts, self._heads, strict=True):
            for length in lengths.get(head, ()):
                if _print(self._letters[at : at + length]) in prints:
                    found.append(Span(at, at + length))
        return merged(found)

    def is_copy(self, candidates: Iterable[Print]) -> bool:
        """Whether it mostly repeats them, or does so at length. A sentence or two is mere quotation."""
        found, starts = self.find(candidates), self._sentence_starts
        return 2 * sum(end - start for start, end in found) > len(self._letters) or any(
            end - start >= _COPIED_LETTERS
            or bisect_left(starts, end) - bisect_left(starts, start) >= _COPIED_SENTENCES
            for start, end in merged(Span(start - _GAP, end) for start, end in found)
        )


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each one's list number, if it has one, and the rest of it."""
    for start, end in split_sentences(text):
        number = _LIST_NUMBER.match(text, start, end)
        body = number.end() if number else start
        yield text[start:body], text[body:end]


def _clauses(sentence: str) -> list[list[str]]:
    return [words for clause in _CLAUSE_END.split(sentence) if (words := _words(clause))]


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _runs(words: list[str]) -> Iterator[list[str]]:
    """They cover the words. The last reaches back into the one before, so that none is short."""
    offsets = [0, *accumulate(len(word.encode()) for word in words)]
    last_start = max(bisect_left(offsets, offsets[-1] - _RUN + 1) - 1, 0)
    start = 0
    while start < last_start:
        end = bisect_left(offsets, offsets[start] + _RUN)
        yield words[start:end]
        start = end
    yield words[last_start:]


def _print(letters: bytes) -> Print:
    digest = hashlib.blake2b(letters, digest_size=7).digest()  # fits SQLite's integers
    return Print(crc32(letters[:_HEAD]), len(letters), int.from_bytes(digest))
