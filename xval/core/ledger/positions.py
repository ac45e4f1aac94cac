"""Numbers that name a place in an order or on the clock, and so count nothing."""

import re

from xval.core.ledger.number_words import ORDINALS, any_of
from xval.core.ledger.plain import Plain
from xval.core.source import Span

_ORDINAL_WORD = re.compile(rf"{any_of(ORDINALS)}\Z")
_ENDING = re.compile(r"(?:st|nd|rd|th)\b|:\d\d| ?(?:[ap]\.?m\b|o'clock)| ?(?:번째|위(?!안)|시(?![간즌민]))")
_CLOCK = re.compile(r"\d(?::\d\d|시)")
_MINUTES = re.compile(r"\d:\Z")
_NAMED_AS_ONE = re.compile(r"(?:\b(?:number|no\.?|rank(?:ed|s)?|at|by|until|till) |#|제 ?)\Z")
_KOREAN_ORDER = re.compile(r" ?(?:째|차|등|호|주년|회|대|기|층|세기|라운드|학년|분)")


def is_position(plain: Plain, numeral: Span) -> bool:
    """As in "the 12th", "12:30" and "12위"."""
    written = plain.text[numeral.start : numeral.end]
    return bool(
        _ORDINAL_WORD.search(written)
        or _ENDING.match(plain.text, numeral.end)
        or _CLOCK.search(written)
        or _MINUTES.search(plain.before(numeral.start, 2))
    )


def may_be_position(plain: Plain, numeral: Span) -> bool:
    """Also as in "ranked 12", "at 3" and "12회", which the words do not settle."""
    return bool(
        is_position(plain, numeral)
        or _NAMED_AS_ONE.search(plain.before(numeral.start, 8))
        or _KOREAN_ORDER.match(plain.text, numeral.end)
    )
