"""Reads pairs of numbers in any notation: (1, 4); 1 + 4; 1 and 4; 1과 4."""

import re
from decimal import Decimal

from xval.core.ask.kinds import normalised

Pair = tuple[Decimal, Decimal]

_NUMBER = r"(-?\d{1,30}(?:\.\d{1,30})?)"
_START, _END = r"(?<![\w.+*/^-])(?<![+*/^] )", r"(?!\.?\d|[a-z]| ?[+*/^])"
_TAKEN = "\ufdd0"
_TUPLE = re.compile(rf"\( ?{_NUMBER} ?, ?{_NUMBER} ?\)")
# The plainest first, so that "3 + 2 and 4 + 1" is not read as "2 and 4".
_NOTATIONS = [
    re.compile(rf"[(\[{{<⟨] ?{_NUMBER} ?[,;] ?{_NUMBER} ?[)\]}}>⟩]"),
    re.compile(rf"{_START}\(?{_NUMBER}\)? ?(?:\+|plus|더하기) ?\(?{_NUMBER}{_END}"),
    re.compile(rf"\b[a-z] ?= ?{_NUMBER}(?:,| and) ?[a-z] ?= ?{_NUMBER}{_END}"),
    re.compile(rf"{_START}(?<!between )(?<!= )(?<!=)(?<!to ){_NUMBER} ?(?:and|&|[와과]) ?{_NUMBER}{_END}"),
    re.compile(rf"(?:^|(?<=[;:])) ?{_NUMBER} ?, ?{_NUMBER}(?= ?\.?(?:;|$))", re.M),
]
_LIST_MARK = re.compile(r"^ ?(?:[-*•]|\d{1,2}[.)]) ", re.M)


def pairs_in(answer: str, *, tuples_only: bool = False) -> tuple[list[Pair], str]:
    """The pairs, and the words that are left without them."""
    pairs = []

    def take(match: re.Match[str]) -> str:
        pairs.append((Decimal(match[1]), Decimal(match[2])))
        return _TAKEN

    rest = _LIST_MARK.sub("", normalised(answer).lower())
    for notation in [_TUPLE] if tuples_only else _NOTATIONS:
        rest = notation.sub(take, rest)
    return pairs, rest.replace(_TAKEN, " ")
