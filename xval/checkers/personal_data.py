"""Finds personal data and the editor's own terms in a text. `personal_numbers` has the numbers' rules."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from xval.checkers.personal_numbers import WRAP, Found, Value, find_numbers
from xval.core.boundaries import UNSPACED, stands_apart
from xval.core.folding import DASHES, INVISIBLE, Folded, plain_text
from xval.core.source import Span

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_VARIANT = re.compile(f"[{DASHES[1:]}\uff01-\uff5e\u00a0\u2000-\u200a\u202f\u3000]")

_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏ"
_LABEL = rf"[{_LETTERS}0-9](?:[{_LETTERS}0-9]|-(?:{WRAP})?){{0,62}}"
# Matched backwards from the @, so that text without one costs nothing.
_MAILBOX_REVERSED = re.compile(
    rf"(?:\n\r?)?(?:(?:[{_LETTERS}0-9_%+-]|[.'’](?=[{_LETTERS}0-9])|\n\r?(?=[_-]\w))+|[가-힣]+)"
)
_DOMAIN = re.compile(
    rf"(?:{WRAP})?{_LABEL}(?:{WRAP})?\.(?:{WRAP})?(?:{_LABEL}\.){{0,6}}[A-Za-z]{{2,24}}"
    rf"(?:\.{WRAP}(?:(?:co\.)?(?:kr|uk)|com|org|net|edu|gov)(?![A-Za-z]))?"
)
_SPACED_LETTER = re.compile(rf"[^\W\d_가-힣\u1100-\u11ff{UNSPACED}]")
_SYLLABLE = re.compile("[가-힣]")


def find_personal_data(text: str, known: Mapping[str, Value]) -> list[Found]:
    """The finds may overlap. `known` holds the numbers found earlier, by their digits."""
    dropped = [match.start() - count for count, match in enumerate(_INVISIBLE.finditer(text))]
    plain = _VARIANT.sub(_plain_character, _INVISIBLE.sub("", text))
    return [
        Found(start + bisect_right(dropped, start), end + bisect_right(dropped, end - 1), value)
        for start, end, value in [*_emails(plain), *find_numbers(plain, known)]
    ]


def find_terms(text: str, terms: Sequence[str]) -> Iterator[Found]:
    """Each term up to typography, as a quote would be found, and with any Korean ending."""
    folded = Folded(text)
    for term in terms:
        needle = Folded(term).text
        at = -1
        while needle and (at := folded.text.find(needle, at + 1)) >= 0:
            end = at + len(needle)
            if not folded.splits_character(at) and not folded.splits_character(end):
                span = folded.original_span(at, end)
                if _is_the_term(folded, span, plain_text(term)):
                    yield Found(*span, Value("NAME", needle))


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


def _plain_character(match: re.Match[str]) -> str:
    if match[0] in DASHES:
        return "-"
    return " " if match[0].isspace() else chr(ord(match[0]) - 0xFEE0)


def _emails(text: str) -> Iterator[Found]:
    for sign in re.finditer("@", text):
        at = sign.start()
        mailbox = _MAILBOX_REVERSED.match(text[max(0, at - 80) : at][::-1])
        if mailbox and (domain := _DOMAIN.match(text, at + 1)):
            start = at - mailbox.end()
            address = "".join(text[start : domain.end()].split()).casefold()
            yield Found(start, domain.end(), Value("EMAIL", address))
