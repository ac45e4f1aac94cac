"""A claim as the statements that a model can judge one at a time."""

import re
from typing import NamedTuple

from xval.core.cases import Claim
from xval.core.text.sentences import split_sentences
from xval.core.text.terms import terms

_LEAD_IN = r"(?:(?:In|On|At|By|After|Before|During|Since|[A-Z]\w+(?=,))\b[^,]{0,40},\s+)?"
_PRONOUN = re.compile(
    rf"{_LEAD_IN}(?P<word>(?i:(?P<person>he|she|his|her)|it|its|they|their))\s"
    r"|(?P<korean>(?:그|그녀|그들|이들|그것)[은는가이])\s"
)
# An "it" that stands for nothing.
_EMPTY_IT = re.compile(
    r"(?i:it) (?:is|was|remains|seems|appears)(?: \w+){1,3} (?:that|to|whether|if|how|what|why)\b"
)
_VERB = (
    r"(?:is|are|was|were|has|have|had|will|would|can|could|may|must|shall|does|did|said|says|told|won|lost|took"
    r"|made|met|left|led|got|gave|went|came|began|became|rose|fell|grew|ran|sold|built|wrote|found|[a-z]{2,}ed)\b"
)
_NAME = r"[A-Z][\w.'’-]*(?: (?:of |de |van |von |al-)?[A-Z][\w.'’-]*)*"
_SUBJECT = re.compile(
    rf"{_LEAD_IN}(?P<subject>(?:[\w.'’-]+ ){{0,7}}?[\w.'’-]+)(?:,[^.]{{1,90}}?,)? (?:also )?{_VERB}"
    rf"|{_LEAD_IN}(?P<name>(?:The )?{_NAME}) [a-z]+s\b"
)
_KOREAN_SUBJECT = re.compile(r"(?P<subject>(?:\S+ ){0,3}?\S+?[은는가이])\s")
_SUBORDINATE = re.compile(r"(?:Although|Though|While|When|If|Because|As|Despite|There|This|That|To)\b")
_POSSESSIVE = ("his", "her", "its", "their")


class Statement(NamedTuple):
    text: str
    guessed: bool = False  # a pronoun was replaced by what it seems to stand for
    dangling: bool = False  # a pronoun points back at something that could not be made out

    @property
    def is_fragment(self) -> bool:
        return len(terms(self.text)) < 3 or self.text.endswith((":", "?"))


def statements(claim: Claim) -> list[Statement]:
    """Each sentence of the claim, its opening pronoun replaced from the sentences before it."""
    before = _sentences(claim.context)
    own = _sentences(claim.text)
    # A scrap such as "Jr." is a wrong split, and says nothing by itself.
    if len(own) < 2 or any(len(terms(sentence)) < 3 for sentence in own):
        own = [" ".join(claim.text.split())]
    return [_resolved(sentence, before + own[:number]) for number, sentence in enumerate(own)]


def _sentences(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def _resolved(sentence: str, before: list[str]) -> Statement:
    pronoun = _PRONOUN.match(sentence)
    named = [earlier for earlier in before if not _PRONOUN.match(earlier)]
    if not pronoun or not named or _EMPTY_IT.match(sentence, max(0, pronoun.start("word"))):
        return Statement(sentence)
    found = (_KOREAN_SUBJECT if pronoun["korean"] else _SUBJECT).match(named[-1])
    if not found or _SUBORDINATE.match(subject := found["subject"] or found["name"]):
        return Statement(sentence, dangling=True)
    if pronoun["person"]:
        subject = re.split("['’]s\\b", subject)[0]  # after "Kim's plan", "she" is Kim
    group = "korean" if pronoun["korean"] else "word"
    if pronoun[group].lower() in _POSSESSIVE:
        subject += "'s"
    return Statement(
        sentence[: pronoun.start(group)] + subject + sentence[pronoun.end(group) :], guessed=True
    )
