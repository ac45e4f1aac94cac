"""A claim's words, and the case that they make together with their sources."""

import hashlib
import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from xval.core.source import Span

# Letters and digits, and the marks that change a figure: "-5%" is not "5", nor "3.5" "35".
_MEANINGFUL = re.compile(
    r"[^\W_]+|[%‰$€£¥₩≤≥≠≈±▲▼△▽↑↓]|(?<!\w)[-~](?=[$€£¥₩]?\d)|(?<=\d)[./](?=\d)"
    r"|[<>]=?(?= ?[-$€£¥₩.]?\d)|(?<=\w )[<>]=?(?= )"  # but not as brackets
)
# Items are renumbered when another goes. A year has too many digits, and a date goes on with a number.
_ITEM_NUMBER = re.compile(r"\A\s*(?:\(?(?:(?:\d{1,2}|[가나다라마바사])[.)]|[a-z]\))\s+(?!\d{1,2}\.)|[①-⑳])")


class Claim(NamedTuple):
    text: str
    context: str = ""  # the draft's words that tell what the claim refers to; never evidence


@dataclass(frozen=True)
class Case:
    """What people decide and the dataset exports. It never changes."""

    id: int
    claim: Claim
    words: str  # the `words_key` of the claim
    source_hashes: tuple[str, ...]
    private_to: str | None  # confidential work has cases of its own, so that no decision leaks from it
    created_by: str
    example: bool
    spot_check: bool  # drawn once; it counts only if the models agree
    cut: bool = False  # imported on an excerpt of its sources


def words_key(text: str) -> str:
    """The same for the same words in any spacing, letter case or punctuation, and under any list number."""
    text = _ITEM_NUMBER.sub("", text)
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return _digest("".join(_MEANINGFUL.findall(plain)))


def case_key(claim: Claim, source_hashes: Iterable[str], private_to: str | None) -> str:
    """Spacing, Unicode composition and the order of the sources do not make another case."""
    return _digest(json.dumps([*map(tidy, claim), sorted(set(source_hashes)), private_to]))


def respaced(spans: Iterable[Span], text: str, other: str) -> list[Span]:
    """Spans in `text`, moved to the same characters of `other`, which may differ from it in white space alone."""
    if text == other:
        return list(spans)
    here, there = (
        [at for at, character in enumerate(each) if not character.isspace()] for each in (text, other)
    )
    if len(here) != len(there):
        return []
    counted = ((bisect_left(here, start), bisect_left(here, end)) for start, end in spans)
    return [Span(there[first], there[last - 1] + 1) for first, last in counted if first < last]


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
