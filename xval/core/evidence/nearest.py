"""Shows a person how a quote differs from the nearest real passage. This never anchors."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from xval.core.source import Excerpt, Source, Span
from xval.core.text.sentences import sentences_around

_LEAST_SIMILARITY = 55
_LONGEST_NEEDLE = 300  # the search slows with the square of this


def nearest_passage(quote: str, sources: Sequence[Source]) -> Excerpt | None:
    if not (needle := quote[:_LONGEST_NEEDLE]):
        return None
    matches = [
        (match, index)
        for index, source in enumerate(sources)
        if (match := fuzz.partial_ratio_alignment(needle, source.text, score_cutoff=_LEAST_SIMILARITY))
    ]
    if not matches:
        return None
    match, index = max(matches, key=lambda found: found[0].score)
    text = sources[index].text
    end = min(len(text), match.dest_end + len(quote) - len(needle))
    # The match is as long as the quote, so its edges may stray a little into the neighbouring sentences.
    slack = min(12, (end - match.dest_start) // 4)
    return Excerpt.of(
        sources, index, sentences_around(text, Span(match.dest_start + slack, end - slack), 200)
    )


def differing_words(text: str, other: str) -> list[tuple[str, bool]]:
    """The words of `text`, each with whether `other` lacks it at that place."""
    words, other_words = text.split(), other.split()
    matcher = SequenceMatcher(
        None, [_bare(word) for word in words], [_bare(word) for word in other_words], False
    )
    shared = {block.a + step for block in matcher.get_matching_blocks() for step in range(block.size)}
    return [(word, index not in shared) for index, word in enumerate(words)]


def _bare(word: str) -> str:
    return word.casefold().strip(".,;:!?\"'“”‘’()")
