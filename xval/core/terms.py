"""The terms that a text is searched and compared by."""

import re
import unicodedata

_TERM = re.compile(r"([가-힣\u3040-\u30ff\u3400-\u9fff]+)|[^\W_가-힣\u3040-\u30ff\u3400-\u9fff]+")


def terms(text: str) -> list[str]:
    """Words, and pairs of syllables for Korean, whose particles would hide a word."""
    found = []
    for match in _TERM.finditer(unicodedata.normalize("NFKC", text).lower()):
        word = match[0]
        if match[1] and len(word) > 2:
            found += [word[at : at + 2] for at in range(len(word) - 1)]
        else:
            found.append(word)
    return found


def overlap(claim: str, passage: str) -> float:
    """The share of the claim's terms that the passage holds."""
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(passage))) / len(wanted) if wanted else 0.0
