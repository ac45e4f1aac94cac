"""A draft's sentences as claims, each with the context that its meaning depends on."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz import fuzz

from xval.core.answer import Claim
from xval.core.limits import CLAIM_CHARACTERS
from xval.core.sentences import split_sentences
from xval.core.source import Span

_MARKER = re.compile(r"(?:#{1,6}\s+|>\s*|[-*+]\s+|[•◦▪‣○●□■◇◆▶]\s*)+")
_LIST_NUMBER = re.compile(r"\(?\d{1,2}[.)]\s+(?!\d{1,2}\.)")
_POINTS_BACK = re.compile(
    r"\b(?:he|she|it|they|him|her|them|his|hers|its|their|theirs|this|these|those|such|former|latter|same|there"
    r"|then|also|too|both|another|others?|later|earlier|again|however|instead|meanwhile)\b"
    r"|^\W*(?:that|but|and|so|yet)\b|\bthat (?:year|month|week|day|time|night)\b"
    r"|(?<![가-힣])(?:그|그녀|그들|이들|이|이것|그것|이곳|그곳|여기|거기)"
    r"(?:는|은|가|이|의|를|을|에|에서|에게|와|과|도|로)?(?![가-힣])"
    r"|(?<![가-힣])(?:해당|같은|당시|이후|이날|이어|이번|이런|이러한|"
    r"그런|그러|그리고|하지만|또한|또 |한편|반면|따라서)",
    re.IGNORECASE,
)
_NAME = re.compile(
    r"(?<=[\w,;] )(?!(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|\w+day|I)\b)[A-Z]"
)
_KOREAN_SUBJECT = re.compile(r"(?:\S+\s+){0,2}\S*[\w)](?:은|는|이|가)\s")
_SENTENCES_BACK = 3
_CONTEXT_CHARACTERS = 1_000


class Sentence(NamedTuple):
    span: Span
    claim: Claim


def draft_sentences(draft: str) -> list[Sentence]:
    """Every sentence, heading, list item and table row that holds a letter or a digit."""
    sentences: list[Sentence] = []
    heading = lead_in = header = ""
    section_start = 0
    for whole in _pieces(draft):
        span, line = _without_marker(draft, whole), _line_at(draft, whole.start)
        text = " ".join(draft[span.start : span.end].split())
        if not any(character.isalnum() for character in text):
            continue
        is_heading, is_row = line.startswith("#"), "|" in line or "\t" in line
        is_item = not is_heading and bool(_MARKER.match(line) or _LIST_NUMBER.match(line))
        header = (header or text) if is_row else ""
        lead_in = lead_in if is_item or is_row else text
        if is_row:
            context = [lead_in, header]
        elif is_heading or stands_alone(text):
            context = [lead_in] if is_item else []
        else:
            earlier = [sentence.claim.text for sentence in sentences[section_start:][-_SENTENCES_BACK:]]
            context = [lead_in] if is_item and not points_back(text) else _antecedents(earlier, heading)
        if is_heading:
            heading, section_start = text, len(sentences) + 1
        joined = " ".join(dict.fromkeys(part for part in context if part and part != text))
        sentences.append(Sentence(span, Claim(text, joined[-_CONTEXT_CHARACTERS:])))
    return sentences


def points_back(sentence: str) -> bool:
    return bool(_POINTS_BACK.search(sentence))


def stands_alone(sentence: str) -> bool:
    """It names what it is about, and has no word that points to an earlier sentence."""
    return not points_back(sentence) and bool(_NAME.search(sentence) or _KOREAN_SUBJECT.match(sentence))


def predecessors(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """For each new sentence, the old one that it is, or was edited from."""
    matched: list[int | None] = [None] * len(new)
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for kind, old_start, _, new_start, new_end in blocks:
        if kind == "equal":
            matched[new_start:new_end] = range(old_start, old_start + new_end - new_start)
    taken = set(matched)
    moved = {text: index for index, text in enumerate(old) if index not in taken}
    matched = [
        moved.pop(text, None) if index is None else index for index, text in zip(matched, new, strict=True)
    ]
    taken = set(matched)
    for _, old_start, old_end, new_start, new_end in blocks:
        for position in (position for position in range(new_start, new_end) if matched[position] is None):
            near = old_start + position - new_start
            free = [
                index
                for index in range(max(old_start, near - 20), min(old_end, near + 20))
                if index not in taken
            ]
            best = max(free, key=lambda index: fuzz.ratio(old[index], new[position]), default=None)
            if best is not None and fuzz.ratio(old[best], new[position]) >= 50:
                matched[position] = best
                taken.add(best)
    return matched


def _antecedents(earlier: list[str], heading: str) -> list[str]:
    """Back to the nearest sentence that does not itself point back."""
    for back in range(1, len(earlier) + 1):
        if not points_back(earlier[-back]):
            return earlier[-back:]
    return earlier if len(earlier) == _SENTENCES_BACK else [heading, *earlier]


def _pieces(draft: str) -> list[Span]:
    """Sentences. One that is too long for a claim is cut at spaces, so that none of it goes unchecked."""
    pieces = []
    for start, end in split_sentences(draft):
        while end - start > CLAIM_CHARACTERS:
            cut = draft.rfind(" ", start + 1, start + CLAIM_CHARACTERS) + 1 or start + CLAIM_CHARACTERS
            pieces.append(Span(start, cut))
            start = cut
        pieces.append(Span(start, end))
    return pieces


def _without_marker(draft: str, span: Span) -> Span:
    start = span.start
    if not draft[max(0, start - 8) : start].rpartition("\n")[2].strip():
        for pattern in (_MARKER, _LIST_NUMBER):
            start = match.end() if (match := pattern.match(draft, start, span.end)) else start
    return Span(start, span.end)


def _line_at(draft: str, offset: int) -> str:
    start = draft.rfind("\n", 0, offset) + 1
    return draft[start : start + 400].partition("\n")[0].strip()
