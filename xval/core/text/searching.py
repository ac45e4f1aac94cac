"""What a search box finds: words in any letter case, spacing or Unicode form, and Korean ones with any particle."""

import re
from unicodedata import normalize

from xval.core.evidence.boundaries import PARTICLE

_LONGEST = 100
_SPACE = r"[\s\u00ad]*"
_PARTICLES = re.compile(f"{PARTICLE}{{1,3}}")
# Many nouns end like a particle (수도, 회의, 사과), so a stem of one syllable needs one that cannot be mistaken.
_SURE_PARTICLE = re.compile("[을를은는]|에[서게]?[는도]?|으로|까지|부터")
# Decomposed letters are not told apart here, so any few of them pass as a particle.
_ANY_ENDING = rf"(?:{PARTICLE}{{1,3}}|[\u1100-\u11ff]{{2,9}})??"
_WORD_ENDS = rf"(?={PARTICLE}{{0,3}}(?![가-힣]))"


def pattern_for(search: str) -> str:
    """A regular expression over the text as it is stored, so that a match's offsets are the text's own."""
    words = normalize("NFC", search.strip()[:_LONGEST]).split()
    return "(?i)" + (_ANY_ENDING + _SPACE).join(map(_word, words))


def _word(word: str) -> str:
    stems = [
        ("" if cut > 1 else r"(?<!\w)") + _letters(word[:cut]) + _WORD_ENDS
        for cut in range(len(word) - 1, 0, -1)
        if (_PARTICLES if cut > 1 else _SURE_PARTICLE).fullmatch(word, cut)
    ]
    return f"(?:{'|'.join([_letters(word), *stems])})"


def _letters(word: str) -> str:
    return _SPACE.join(map(_letter, word))


def _letter(letter: str) -> str:
    """Decomposed, 가 must not match the start of 간."""
    apart = normalize("NFD", letter)
    return re.escape(letter) if apart == letter else rf"(?:{letter}|{apart}(?![\u11a8-\u11ff]))"
