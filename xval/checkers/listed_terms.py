"""Finds the names and terms that an editor listed, in the forms in which a text goes on to use them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xval.checkers.personal_numbers import Found, Value
from xval.core.evidence.boundaries import UNSPACED, stands_apart
from xval.core.source import Span
from xval.core.text.folding import Folded, plain_text

_SPACED_LETTER = re.compile(rf"[^\W\d_가-힣\u1100-\u11ff{UNSPACED}]")
_SYLLABLE = re.compile("[가-힣]")
_KOREAN_NAME = re.compile("[가-힣] ?([가-힣]{2})")
_KOREAN_TITLE = re.compile(r"\s?(?:씨|님|군|양)(?:[은는이가을를의와과도]|에게|(?![가-힣]))")
_ACCENTS = "[\u0300-\u036f]"
_UNACCENTED = str.maketrans("øłđðħı", "olddhi")  # their marks are no characters of their own
_NO_NAME = {
    "the",
    "and",
    "for",
    "mrs",
    "miss",
    "sir",
    "prof",
    "inc",
    "ltd",
    "llc",
    "plc",
    "corp",
    "van",
    "von",
}


class _Form(NamedTuple):
    words: str
    key: str  # forms with one key share a placeholder
    in_part: bool = False  # one word of a name, which counts only where it is used as a name


def find_terms(text: str, terms: Sequence[str]) -> Iterator[Found]:
    """Up to typography and accents, and with any Korean ending. The finds may overlap."""
    folded = Folded(text)
    letters = folded.text.translate(_UNACCENTED)
    for form in _forms(tuple(terms)):
        pattern, at = _pattern(form.words), 0
        while match := pattern.search(letters, at):
            at = match.start() + 1
            if not folded.splits_character(match.start()) and not folded.splits_character(match.end()):
                span = folded.original_span(*match.span())
                if _is_the_term(folded, span, plain_text(form.words)) and (
                    not form.in_part or _names(text, span)
                ):
                    yield Found(*span, Value("NAME", form.key))


@lru_cache(maxsize=16)
def _forms(terms: tuple[str, ...]) -> list[_Form]:
    """Each term as listed, and each word of a name on its own, as in "Holloway, Jane" or "철수 씨"."""
    forms = [_Form(term, _bare(term)) for term in terms if _bare(term)]
    names = {form.key: words for form in forms if (words := _name_words(form.words))}
    bearers = Counter(_bare(words[-1]) for words in names.values())
    for key, (*given, last) in names.items():
        # A surname stands for the person, unless two people on the list bear it.
        forms.append(_Form(last, key if bearers[_bare(last)] == 1 else _bare(last), in_part=True))
        forms += [_Form(word, _bare(word), in_part=True) for word in given]
    return forms


def _name_words(term: str) -> list[str]:
    if korean := _KOREAN_NAME.fullmatch(plain_text(term)):
        return [korean[1]]
    words = [
        word for word in term.split() if len(word.strip(".")) > 1 and word.strip(".").lower() not in _NO_NAME
    ]
    return words if len(term.split()) > 1 and all(word[0].isalpha() for word in words) else []


def _names(text: str, span: Span) -> bool:
    return text[span.start].isupper() or bool(_KOREAN_TITLE.match(text, span.end))


def _bare(words: str) -> str:
    return re.sub(_ACCENTS, "", Folded(words).text).translate(_UNACCENTED)


@lru_cache(maxsize=1_000)
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile("".join(f"{re.escape(letter)}{_ACCENTS}*" for letter in _bare(words)))


def _is_the_term(folded: Folded, span: Span, term: str) -> bool:
    before = plain_text(folded.plain[max(0, span.start - 4) : span.start])[-1:]
    after = plain_text(folded.plain[span.end : span.end + 4])[:1]
    if _joins(before, term[0]) or _joins(term[-1], after):
        return False
    # One syllable, or letters gathered across a space, turn up by chance inside other words.
    gathered = " " not in term and re.search(r"\w \w", folded.plain[span.start : span.end])
    return stands_apart(folded, span) if gathered or _SYLLABLE.fullmatch(term) else True


def _joins(left: str, right: str) -> bool:
    return bool(_SPACED_LETTER.match(left) and _SPACED_LETTER.match(right)) or (
        left.isdecimal() and right.isdecimal()
    )
