"""Finds a quote in a source: exactly, up to typography. No similarity score ever anchors.

Ignored: white space, the bar between table cells, line-end and soft hyphens, zero-width marks, kinds of quotation
mark and dash, ligatures, width, case, composition, HTML entities, and punctuation at the quote's ends. So is the level
of a subscript or of a unit's power: CO2 is CO₂, and m2 is m². Never ignored: letters, digits, signs, decimal points,
other exponents and the gap between two numbers. A match cannot start or end inside a number or a word, but may end
before a Korean particle.

Each quote anchors on its own, in any source, but two from one clause are refused if they skip a negation and little
else. Parts joined by an ellipsis anchor in one source: in order, or in any order if each has four or more words. An
ellipsis may not skip one to three words, which could hide a "not".
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, pairwise

from xval.core.evidence.boundaries import UNSPACED, stands_apart
from xval.core.source import Span, merged
from xval.core.text.folding import Folded
from xval.core.text.terms import overlap

_ELLIPSIS = re.compile(r"[\[(]\s*(?:\.{3}|…+|중략)\s*[\])]|\.{3,}|(?:\. ){2,}\.|[…⋯]+")
_SKIPPED_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*[^\W{UNSPACED}][^\s{UNSPACED}]*")
_CLAUSE_ENDS = re.compile(r"[.!?;:。]\W*\s|[|\t]|\n\s*\n")
_NEGATION = re.compile(
    r"\b(?:no|not|never|nor|neither|cannot|without|den(?:y|ie[sd])|refus\w+|fail\w*)\b|n['’]t\b|[않못없]|아[니닌]|\b안\b",
    re.IGNORECASE,
)
# After any other word a raised figure may mark a footnote, and "May²" is not "May 2".
_UNIT_POWER = re.compile(
    r"(?<![A-Za-z])(?P<unit>[kdcmμµn]?m|ft|yd|mi|(?<=/)s)\^?(?P<power>[23²³])(?![.,]?\d|[A-Za-z¹²³⁰⁴-⁹])"
)
_MEANINGFUL_PUNCTUATION = "%‰#&@"
_WORDS_OF_A_QUOTE = 4  # shorter parts could be rearranged to say anything
_MOST_OCCURRENCES = 1_000  # counting stops here, so that "the" costs no more than a real quote


@dataclass(frozen=True)
class Anchor:
    """One span for each part of the quote, and the number of places where the whole quote stands."""

    spans: tuple[Span, ...] = ()
    occurrences: int = 0
    source: int = 0

    @property
    def anchored(self) -> bool:
        return bool(self.spans)


@lru_cache(maxsize=4)
def fold(text: str) -> Folded:
    return Folded(text)


def anchor(quote: str, text: str, claim: str = "") -> Anchor:
    """Find `quote` in `text`. Of several occurrences, take the one that fits `claim` best."""
    return anchor_among(quote, [fold(text)], claim)


def anchor_among(quote: str, sources: Sequence[Folded], claim: str = "") -> Anchor:
    """Like `anchor`, over several sources. A quote never anchors across two of them."""
    found = [(number, spans) for number, source in enumerate(sources) for spans in _places(quote, source)]
    if not found:
        return Anchor()

    def fit(place: tuple[int, tuple[Span, ...]]) -> tuple[float, ...]:
        text, spans = sources[place[0]].original, place[1]
        start, end = spans[0].start, spans[0].end
        return tuple(overlap(claim, text[max(0, start - reach) : end + reach]) for reach in (50, 150, 400))

    index, spans = max(found, key=fit) if claim and len(found) > 1 else found[0]
    return Anchor(spans, len(found), index)


def disputed_spans(claim: str, words: Sequence[str]) -> list[Span]:
    """Where the disputed words stand in the claim, in order. Overlaps are joined; words not found are dropped.

    Words that stand in it several times are marked each time, since nothing tells which is meant.
    """
    folded = Folded(claim)
    return merged(span for quote in words for place in _places(quote, folded) for span in place)


def _places(quote: str, source: Folded) -> list[tuple[Span, ...]]:
    parts = [part for part in _ELLIPSIS.split(quote) if any(character.isalnum() for character in part)]
    if not parts:
        return []
    whole = _occurrences(quote, source)  # the source may hold an ellipsis of its own
    if whole or len(parts) == 1:
        return [(span,) for span in whole or _occurrences(parts[0], source)]
    occurrences = [_occurrences(part, source) for part in parts]
    for earlier, later in pairwise(occurrences):
        # One short skip anywhere is enough to refuse: another occurrence must not launder a hidden "not".
        if any(_skips_few_words(source.original, span, _next_after(span, later)) for span in earlier):
            return []
    chains = _chains(occurrences)
    # Long parts may stand in any order, as separate quotes may.
    stand_alone = all(occurrences) and all(len(part.split()) >= _WORDS_OF_A_QUOTE for part in parts)
    return [tuple(spans[0] for spans in occurrences)] if stand_alone and not chains else chains


def _chains(occurrences: list[list[Span]]) -> list[tuple[Span, ...]]:
    """The parts in order, each followed by the nearest occurrence of the next."""
    chains: list[tuple[Span, ...]] = [(span,) for span in occurrences[0]]
    for later in occurrences[1:]:
        tightest = {following: chain for chain in chains if (following := _next_after(chain[-1], later))}
        chains = [(*chain, following) for following, chain in tightest.items()]
    return chains


def splices(text: str, one: Span, other: Span) -> bool:
    """Whether two quotes from one clause leave out a negation, and little else, between them."""
    before, after = sorted((one, other))
    return (
        _skips_few_words(text, before, after)
        and bool(_NEGATION.search(text, before.end, after.start))
        and not _CLAUSE_ENDS.search(text, before.end - 1, after.start)
    )


def _next_after(span: Span, candidates: list[Span]) -> Span | None:
    index = bisect_left(candidates, (span.end, 0))
    return candidates[index] if index < len(candidates) else None


def _skips_few_words(text: str, before: Span, after: Span | None) -> bool:
    if after is None:
        return False
    return 1 <= len(list(islice(_SKIPPED_WORD.finditer(text, before.end, after.start), 4))) <= 3


def _occurrences(quote: str, source: Folded) -> list[Span]:
    spellings = [quote, *(_UNIT_POWER.sub(partial(_written, digits), quote) for digits in ("²³", "23"))]
    for spelling in dict.fromkeys(spellings):
        if found := list(islice(_matches(Folded(spelling), source), _MOST_OCCURRENCES)):
            return found
    return []


def _written(digits: str, power: re.Match[str]) -> str:
    return power["unit"] + digits[power["power"] in "3³"]


def _matches(quote: Folded, source: Folded) -> Iterator[Span]:
    first, last = _without_end_punctuation(quote)
    needle = quote.text[first:last]
    if not needle:
        return
    needed, allowed = quote.dashes(first, last)
    start = -1
    while (start := source.text.find(needle, start + 1)) >= 0:
        end = start + len(needle)
        if source.splits_character(start) or source.splits_character(end):
            continue
        present, possible = source.dashes(start, end)
        if (
            needed <= possible
            and present <= allowed
            and stands_apart(source, source.original_span(start, end))
        ):
            # The highlight takes in the end punctuation that quote and source share.
            before = _shared(quote.text[:first][::-1], source.text[max(0, start - first) : start][::-1])
            after = _shared(quote.text[last:], source.text[end : end + len(quote.text) - last])
            yield source.original_span(start - before, end + after)


def _without_end_punctuation(quote: Folded) -> tuple[int, int]:
    text = quote.text
    first, last = 0, len(text)
    while first < last and _is_punctuation(text[first]) and not _opens_number(quote, first):
        first += 1
    while last > first and _is_punctuation(text[last - 1]):
        last -= 1
    return first, last


def _opens_number(quote: Folded, position: int) -> bool:
    """A minus sign or a decimal point that touches its digits is part of the number."""
    offset = quote.original_span(position, position + 1).start
    touches = re.match(r"[$€£¥₩.]?\d", quote.plain[offset + 1 : offset + 3])
    return quote.text[position] in "-." and bool(touches) and quote.text[position - 1 : position] != "."


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P" and character not in _MEANINGFUL_PUNCTUATION


def _shared(one: str, other: str) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))
