"""Picks the few passages of the sources that a model reads for a statement."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xval.checkers.ondevice.library import Library, Passage, stems
from xval.core.text.language import language_of

Closeness = Callable[[str, Sequence[str]], list[float]]

_MOST_SENTENCES = 5
_COVERING_CHARACTERS = 900
_WIDE_CHARACTERS = 1_100
_MOST_TEXTS = 3
_NAME_OR_FIGURE = re.compile(r"\b[A-Z\d]\w*")
_FEW_SENTENCES = 4  # reading these costs less than fetching a model to search them


class Candidate(NamedTuple):
    passage: Passage
    coverage: float | None  # the share of the statement's words in it; None across languages


def foreign_sentences(library: Library, statement: str) -> list[int]:
    """The sentences that the statement's own words cannot be relied on to find."""
    language = language_of(statement)
    foreign = [own != language or own == "other" for own in library.languages]
    return [number for number, sentence in enumerate(library.sentences) if foreign[sentence.text]]


def needs_meaning(library: Library, statement: str) -> bool:
    return len(foreign_sentences(library, statement)) > _FEW_SENTENCES


class Search:
    """What the sources hold on one statement."""

    def __init__(self, library: Library, statement: str, closeness: Closeness | None) -> None:
        self._library = library
        self._weights = library.weights(statement)
        self._names_and_figures = stems(" ".join(_NAME_OR_FIGURE.findall(statement)))
        self._foreign = foreign = foreign_sentences(library, statement)
        self._scores = library.scores(self._weights)
        self._ranked = sorted(self._scores.keys() - foreign, key=lambda n: (-self._scores[n], n))
        if closeness and len(foreign) > _FEW_SENTENCES:
            # Figures and names survive translation, so shared words still count for something.
            total = sum(self._weights.values()) or 1
            close = closeness(statement, [library.words(number) for number in foreign])
            fit = {n: near + self._scores.get(n, 0) / total for n, near in zip(foreign, close, strict=True)}
            self._foreign = sorted(foreign, key=lambda n: -fit[n])[: _FEW_SENTENCES - 1]

    def candidates(self, spare: int) -> list[Candidate]:
        """Passages that may settle the statement, the likeliest first: one a text, and `spare` more."""
        passages: list[Passage] = []
        leaders = self._leaders()
        for first in leaders:
            covering = self._covering(first)
            passages += [covering] if passages else [covering, (first,), self._widened(covering)]
        passages += [(number,) for number in self._ranked[1:3] if self.coverage((number,)) >= 0.4]
        if not self._ranked and not self._foreign and self._library.sentences:
            passages = [self._library.around((0,))]  # no word in common: a short source may paraphrase it
        whole = self._library.with_lead_ins
        distinct = list(dict.fromkeys(map(whole, passages)))[: len(leaders) + spare]
        found = [Candidate(passage, self.coverage(passage)) for passage in distinct]
        return found + [Candidate(whole((number,)), None) for number in self._foreign]

    def rivals(self, evidence: Passage) -> list[Passage]:
        """Other sentences on the very same matter, which could say the opposite of the evidence."""
        library = self._library
        home = library.sentences[evidence[0]].text
        shared = self._weights.keys() & library.held(evidence)

        def is_rival(number: int) -> bool:
            lacking = len(shared - library.stems[number])
            # Within one text, a sentence that differs in two words is about another year or another thing.
            allowed = 1 if library.sentences[number].text == home else max(1, 0.4 * len(shared))
            return lacking <= allowed and len(shared) > 2 * lacking and self.coverage((number,)) >= 0.5

        others = [number for number in self._ranked[:20] if number not in evidence and is_rival(number)]
        abroad = [number for number in self._foreign if library.sentences[number].text != home]
        return [library.with_lead_ins((number,)) for number in others[:3] + abroad[:1]]

    def coverage(self, passage: Passage) -> float:
        return len(self._weights.keys() & self._library.held(passage)) / max(1, len(self._weights))

    def _leaders(self) -> list[int]:
        """The best sentence of each text that matches nearly as well as the best of all."""
        best: dict[int, int] = {}
        for number in self._ranked:
            if self._scores[number] >= 0.6 * self._scores[self._ranked[0]]:
                best.setdefault(self._library.sentences[number].text, number)
        return list(best.values())[:_MOST_TEXTS]

    def _covering(self, first: int) -> Passage:
        """`first`, and the sentences that add most of the statement's remaining words."""
        chosen, weights = [first], self._weights
        while len(chosen) < _MOST_SENTENCES:
            held = self._library.stems[chosen[-1]]
            weights = {stem: weight for stem, weight in weights.items() if stem not in held}
            room = _COVERING_CHARACTERS - len(self._library.read(tuple(chosen)))
            gains = {
                number: gain + 0.3 * self._scores[number] + 1.5 / min(abs(number - n) for n in chosen)
                for number, gain in self._library.scores(weights).items()
                if self._joins(number, first, room) and self._belongs(number, chosen, weights)
            }
            if not gains:
                break
            chosen.append(max(gains, key=gains.__getitem__))
        return tuple(sorted(chosen))

    def _belongs(self, number: int, chosen: list[int], wanted: dict[str, float]) -> bool:
        """A far sentence that shares one ordinary word would only mislead the model and pad the quote."""
        added = wanted.keys() & self._library.stems[number]
        return (
            min(abs(number - other) for other in chosen) <= 2
            or len(added) > 1
            or not added.isdisjoint(self._names_and_figures)
            or self._scores[number] >= 0.5 * self._scores[chosen[0]]
        )

    def _widened(self, passage: Passage) -> Passage:
        """With the next best sentences, which may put the same thing in other words."""
        for number in self._ranked[:6]:
            room = _WIDE_CHARACTERS - 1 - len(self._library.read(passage))
            if number not in passage and self._joins(number, passage[0], room):
                passage = (*passage, number)
        return tuple(sorted(passage))

    def _joins(self, number: int, other: int, room: int) -> bool:
        sentence = self._library.sentences[number]
        return sentence.text == self._library.sentences[other].text and sentence.end - sentence.start < room
