"""The scale that a heading states: "in thousands", "£m", "$'000", "단위: 백만 원"."""

import re
from math import prod

from xval.core.ledger.number_words import SCALES
from xval.core.ledger.units import CURRENCY

_WORD = "thousand|million|billion|trillion|lakh|crore"
_OF_UNITS = rf" of (?:{CURRENCY}|shares|units|ton|[a-z. ]{{2,12}} dollars)"
# "Thousands fled" and "in thousands of homes" state no scale.
_ENDS = rf"(?=s?(?: ?[^\w\s]| ?\Z|{_OF_UNITS}| {CURRENCY}| (?:except|unless|and|shares|for|as|at)\b))"
_STATEMENT = re.compile(
    rf"(?:\bin |\(|\A|\| )(?P<word>{_WORD}){_ENDS}"
    rf"|(?<![a-z])(?<!per ){CURRENCY}\$?[ ']?(?P<short>{_WORD}|mm|mn|bn|m|k|b)(?:(?<=[dn])s)?\b"
    r"|\b(?P<prefix>m|k)(?:eur|usd|sek|nok|dkk)\b"
    rf"|(?P<zeros>(?:(?<![\d,.'])(?<!\d )|{CURRENCY})'?000'?s?(?![\d,])|\(1,000\))"
    r"|(?:\A|[(\[:|] ?|(?<!\d), ?|단위 )(?P<korean>[십백천]?[만억]|[천조]) ?(?:원|달러|명|주|톤|건|개|대|가구)"
    r"(?= ?[^\w\s]| ?\Z)"
)


def scales_in(heading: str) -> frozenset[int]:
    """The scales that a lower-case text states for other numbers. "$5 million" states none."""
    return frozenset(_scale(match) for match in _STATEMENT.finditer(heading))


def _scale(match: re.Match[str]) -> int:
    if match["korean"]:
        return prod(SCALES[syllable] for syllable in match["korean"])
    return 1000 if match["zeros"] else SCALES[match["word"] or match["short"] or match["prefix"]]
