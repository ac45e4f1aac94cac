"""Picks the few sentences of the sources that a model reads for a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xval.core.sentences import split_sentences
from xval.core.terms import terms

Passage = tuple[int, ...]  # numbers of sentences of one text, in order

_LONGEST_SENTENCE = 700
_BREAKS = [re.compile(pattern) for pattern in (r"[;:。]\s*", r",\s", r"\s")]
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|ly|[esy])$")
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
    words = (word for word in terms(text) if not _FUNCTION_WORDS.fullmatch(word))
    return {_ENDING.sub("", word)[:6] if word.isalpha() else word for word in words}


class Library:
    """The sentences of some texts, searchable by their words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.sentences = [
            Sentence(number, *piece)
            for number, text in enumerate(texts)
            for span in split_sentences(text)
            for piece in _pieces(text, *span)
        ]
        self.stems = [stems(self.words(number)) for number in range(len(self.sentences))]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, found in enumerate(self.stems):
            for stem in found:
                self._holders[stem].append(number)

    def words(self, number: int) -> str:
        text, start, end = self.sentences[number]
        return self.texts[text][start:end]

    def read(self, passage: Passage) -> str:
        return " ".join(" ".join(map(self.words, passage)).split())

    def quote(self, passage: Passage) -> str:
        """The source's own words. A short gap is quoted too: an ellipsis over a few words does not anchor."""
        text, start, end = self.sentences[passage[0]]
        source, parts = self.texts[text], []
        for _, next_start, next_end in (self.sentences[number] for number in passage[1:]):
            if len(terms(gap := source[end:next_start])) > 8 and len(gap.split()) > 5:
                parts.append(source[start:end])
                start = next_start
            end = next_end
        return " ... ".join([*parts, source[start:end]])

    def weights(self, claim: str) -> dict[str, float]:
        """The claim's stems, the rare ones weighing most."""
        count = len(self.sentences)
        return {
            stem: math.log(1 + (count + 1) / (len(self._holders.get(stem, ())) + 0.5))
            for stem in sorted(stems(claim))
        }

    def scores(self, weights: dict[str, float]) -> dict[int, float]:
        matched: dict[int, float] = defaultdict(float)
        for stem, weight in weights.items():
            for number in self._holders.get(stem, ()):
                matched[number] += weight
        return {number: score / (1 + len(self.stems[number]) / 80) for number, score in matched.items()}

    def ranked(self, claim: str) -> list[int]:
        scores = self.scores(self.weights(claim))
        return sorted(scores, key=lambda number: (-scores[number], number))

    def covering(self, claim: str, first: int, room: int = 900) -> Passage:
        """`first`, and the sentences of its text that add most of the claim's remaining words."""
        weights = self.weights(claim)
        whole = self.scores(weights)
        chosen = [first]
        while len(chosen) < 5:
            weights = {stem: weight for stem, weight in weights.items() if stem not in self.stems[chosen[-1]]}
            left = room - len(self.read(tuple(chosen)))
            gains = {
                number: gain + 0.3 * whole[number] + 1.5 / min(abs(number - other) for other in chosen)
                for number, gain in self.scores(weights).items()
                if self.sentences[number].text == self.sentences[first].text
                and len(self.words(number)) < left
            }
            if not gains:
                break
            chosen.append(max(gains, key=gains.__getitem__))
        return tuple(sorted(chosen))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, or the clauses of one that is too long to read at once."""
    while end - start > _LONGEST_SENTENCE:
        low, high = start + _LONGEST_SENTENCE // 2, min(start + _LONGEST_SENTENCE, end - 100)
        found = (list(pattern.finditer(text, low, high)) for pattern in _BREAKS)
        cut = next((matches[-1].end() for matches in found if matches), high)
        yield start, cut
        start = cut
    yield start, end
