"""The sentences of the sources: read as passages, quoted, and searched by their words."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from xval.checkers.ondevice.tables import headed_rows
from xval.core.evidence.boundaries import PARTICLE
from xval.core.text.language import language_of
from xval.core.text.sentences import split_sentences
from xval.core.text.terms import terms

Passage = tuple[int, ...]  # numbers of sentences of one text, in order

_LONGEST_SENTENCE = 700
_LONGEST_LIST = 60
_ITEM = re.compile(r"[-*•◦▪·]\s|\(?(?:[a-z가나다라마바사]|[ivx]{1,4}|\d{1,2})[.)]\s|[①-⑳]")
_BREAKS = [re.compile(pattern) for pattern in (r"[;:。]\s*", r",\s", r"\s")]
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|ly|[esy])$")
_KOREAN_ENDING = re.compile(
    rf"(?<=[\w%])(?:[하했한할합되됐된됩였있없었았습입이][었았였습]?[니]?[다고며는던서]|{PARTICLE}{{1,2}})(?![가-힣])"
)
_FUNCTION_WORDS = re.compile(
    "a|an|the|and|or|but|as|at|by|for|from|in|into|of|on|to|with|be|been|being|is|are|was|were|has|have|had"
    "|do|does|did|he|him|his|she|her|it|its|they|them|their|this|that|these|those|which|who|whom|s|also"
    "|there|than|such|while|when|where"
)


class Sentence(NamedTuple):
    text: int
    start: int
    end: int


def stems(text: str) -> set[str]:
    """Content words, cut short so that "inhibits" finds "inhibition"."""
    words = (word for word in terms(_KOREAN_ENDING.sub("", text)) if not _FUNCTION_WORDS.fullmatch(word))
    return {_ENDING.sub("", word)[:6] if word.isalpha() else word for word in words}


class Library:
    """The sentences of some texts, searchable by their words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.languages = [language_of(text) for text in texts]
        self.sentences: list[Sentence] = []
        self._cut_short: set[int] = set()  # the pieces of a long sentence, but for its last
        for number, text in enumerate(texts):
            for span in split_sentences(text):
                first = len(self.sentences)
                self.sentences += [Sentence(number, *piece) for piece in _pieces(text, *span)]
                self._cut_short.update(range(first, len(self.sentences) - 1))
        self._rows = dict(headed_rows(texts, self.sentences))
        self.headings = {number: row.headings for number, row in self._rows.items()}
        self.stems = [stems(self.words(number)) for number in range(len(self.sentences))]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, found in enumerate(self.stems):
            for stem in found:
                self._holders[stem].append(number)

    def words(self, number: int) -> str:
        text, start, end = self.sentences[number]
        return self.texts[text][start:end]

    def read(self, passage: Passage) -> str:
        """As the model gets it: a table's headings go into each of its rows."""
        parts = []
        headings = {heading for number in passage for heading in self.headings.get(number, ())}
        for number in passage:
            if number in self.headings:
                parts.append(self._rows[number].spelled_out)
            elif number not in headings:
                parts.append(self.words(number))
        return " ".join(" ".join(parts).split())

    def quotes(self, passage: Passage) -> list[str]:
        """The sources' own words. A short gap is quoted too, since skipping a few words could hide a "not"."""
        stretches: list[tuple[int, int, int]] = []
        for text, start, end in (self.sentences[number] for number in passage):
            if stretches and stretches[-1][0] == text:
                gap = self.texts[text][stretches[-1][2] : start]
                if len(terms(gap)) <= 8 or len(gap.split()) <= 5:
                    start = stretches.pop()[1]
            stretches.append((text, start, end))
        return [self.texts[text][start:end] for text, start, end in stretches]

    def held(self, passage: Passage) -> set[str]:
        return set().union(*(self.stems[number] for number in passage))

    def around(self, passage: Passage) -> Passage:
        """With the sentence on either side of each of its own."""
        text = self.sentences[passage[0]].text
        near = {number + step for number in passage for step in (-1, 0, 1)}
        return tuple(
            n for n in sorted(near) if 0 <= n < len(self.sentences) and self.sentences[n].text == text
        )

    def with_lead_ins(self, passage: Passage) -> Passage:
        """A list item means nothing without the "shall not:" above it, nor a row without its headings."""
        return tuple(sorted({*passage, *(lead for number in passage for lead in self._lead_in(number))}))

    def _lead_in(self, number: int) -> Passage:
        def ends_sentence(other: int) -> bool:
            return self.words(other).rstrip('"”’)').endswith((".", "!", "?", "。"))

        earlier = [
            other
            for other in range(number - 1, max(-1, number - _LONGEST_LIST), -1)
            if self.sentences[other].text == self.sentences[number].text
        ]
        if number in self.headings:
            return self.headings[number]
        if _ITEM.match(self.words(number)):
            for other in earlier:
                if self.words(other).endswith(":") or not _ITEM.match(self.words(other)):
                    return () if ends_sentence(other) else (other,)
        return tuple(takewhile(self._cut_short.__contains__, earlier))[-1:]

    def closest(self, claim: str, passage: Passage) -> str:
        """The sentence of the passage that holds most of the claim's words."""
        wanted = stems(claim)
        return self.words(max(passage, key=lambda number: len(wanted & self.stems[number])))

    def lacks(self, stem: str) -> bool:
        return stem not in self._holders

    def weights(self, claim: str) -> dict[str, float]:
        """The claim's stems, the rare ones weighing most."""
        count = len(self.sentences)
        return {
            stem: math.log(1 + (count + 1) / (len(self._holders.get(stem, ())) + 0.5))
            for stem in sorted(stems(claim))
        }

    def scores(self, weights: dict[str, float]) -> dict[int, float]:
        """The sentences that hold any of the stems. A long one counts for a little less."""
        matched: dict[int, float] = defaultdict(float)
        for stem, weight in weights.items():
            for number in self._holders.get(stem, ()):
                matched[number] += weight
        return {number: score / (1 + len(self.stems[number]) / 80) for number, score in matched.items()}


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, or the clauses of one that is too long to read at once."""
    while end - start > _LONGEST_SENTENCE:
        low, high = start + _LONGEST_SENTENCE // 2, min(start + _LONGEST_SENTENCE, end - 100)
        found = (list(pattern.finditer(text, low, high)) for pattern in _BREAKS)
        cut = next((matches[-1].end() for matches in found if matches), high)
        yield start, cut
        start = cut
    yield start, end
