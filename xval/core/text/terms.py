"""The terms that a text is searched and compared by."""

import re
import unicodedata

_SYLLABLES = re.compile("[가-힣\u3040-\u30ff\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W_]+")


def terms(text: str) -> list[str]:
    """Words, and pairs of syllables for Korean, whose particles would hide a word."""
    return _WORD.findall(searchable(text))


def searchable(text: str) -> str:
    """The text spelled so that its words are its terms."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("\u00ad", "")
    return _SYLLABLES.sub(_in_pairs, plain)


def _in_pairs(syllables: re.Match[str]) -> str:
    word = syllables[0]
    return f" {' '.join(word[at : at + 2] for at in range(max(1, len(word) - 1)))} "


def overlap(claim: str, passage: str) -> float:
    """The share of the claim's terms that the passage holds."""
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(passage))) / len(wanted) if wanted else 0.0
