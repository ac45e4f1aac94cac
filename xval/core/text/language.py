"""Which language a text is in, as far as choosing a checker or a search needs to know."""

import re
from typing import Literal

Language = Literal["en", "ko", "other"]

_WORD = re.compile(r"[^\W\d_]+")
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")
_ENGLISH = re.compile(
    "the|of|and|to|is|are|were|that|with|for|by|has|have|had|not|from|this|it|at|be|shall|its|their|which"
)
# Frequent words of other languages in Latin script that are no English words.
_FOREIGN = re.compile(
    "der|das|und|ist|nicht|ein|eine|mit|wurde|von|im|le|les|des|est|une|et|du|dans|pour|sont|el|los|las|que"
    "|una|por|del|es|fue|il|di|che|della|sono|não|uma|foi|em|het|een|niet|och|är|yang|dan|się|jest|ve|bir|và|của"
)


def language_of(text: str) -> Language:
    """Judged from samples across the text, so that the cost does not grow with its length."""
    sample = " ".join(text[at : at + 400] for at in range(0, len(text), max(400, len(text) // 20)))
    words = _WORD.findall(sample)
    if sum(bool(_HANGUL.search(word)) for word in words) > 0.25 * len(words):
        return "ko"
    if sum(not word.isascii() for word in words) > 0.4 * len(words):
        return "other"
    foreign = sum(bool(_FOREIGN.fullmatch(word)) for word in words)
    english = sum(bool(_ENGLISH.fullmatch(word.lower())) for word in words)
    return "other" if foreign > english else "en"
