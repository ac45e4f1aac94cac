"""Finds the words of one text in another that is nearly the same."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import regex
from rapidfuzz.distance import Levenshtein

from xval.core.source import Span

_TOKEN = regex.compile(r"\d+(?:[.,]\d+)*|\p{L}[\p{L}\p{M}\p{Cf}]*|[^\s|\p{Cc}\p{Cf}]")
_UNSEEN = regex.compile(r"\p{Cf}")
_STILL_THE_SAME = 0.6  # the share of a stretch's words that must be found
_FEW_DIFFERENCES = 64


class Alignment:
    """Words are paired in order, so the second of two equal sentences is found as the second."""

    def __init__(self, text: str, other: str) -> None:
        (self._own, own), (self._other, others) = _tokens(text), _tokens(other)
        numbers = {word: number for number, word in enumerate({*own, *others})}
        steps = Levenshtein.opcodes(
            [numbers[word] for word in own], [numbers[word] for word in others], score_hint=_FEW_DIFFERENCES
        )
        self._paired = {
            block.a + at: block.b + at for block in steps.as_matching_blocks() for at in range(block.size)
        }

    def exactly(self, spans: Iterable[Span]) -> list[Span]:
        """Where these stretches stand in the other text. Empty unless every word of them does."""
        found = []
        for span in spans:
            tokens = self._within(span)
            if not all(token in self._paired for token in tokens):
                return []
            if tokens:
                found.append(
                    Span(self._moved(span.start, tokens[0]).start, self._moved(span.end, tokens[-1]).end)
                )
        return found

    def roughly(self, span: Span) -> Span | None:
        """From the first of its words that stands in the other text to the last, if most of them do."""
        tokens = self._within(span)
        found = [self._other[self._paired[token]] for token in tokens if token in self._paired]
        if not found or len(found) < _STILL_THE_SAME * len(tokens):
            return None
        return Span(found[0].start, found[-1].end)

    def _within(self, span: Span) -> range:
        first = bisect_right(self._own, span.start, key=lambda token: token.end)
        return range(first, bisect_left(self._own, span.end, key=lambda token: token.start))

    def _moved(self, offset: int, token: int) -> Span:
        """The same place within the paired word, as before a Korean particle, or else all of that word."""
        own, other = self._own[token], self._other[self._paired[token]]
        if own.start < offset < own.end and own.end - own.start == other.end - other.start:
            return Span(other.start + offset - own.start, other.start + offset - own.start)
        return other


def _tokens(text: str) -> tuple[list[Span], list[str]]:
    matches = list(_TOKEN.finditer(text))
    words = [unicodedata.normalize("NFKC", _UNSEEN.sub("", match[0])).casefold() for match in matches]
    return [Span(*match.span()) for match in matches], words
