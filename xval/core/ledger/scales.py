"""The scale that a heading states: "in thousands", "£m", "$'000", "단위: 백만 원"."""

import re
from math import prod

from xval.core.ledger.units import CURRENCY
from xval.core.number_words import SCALES

_WORD = "thousand|million|billion|trillion|lakh|crore"
_STATEMENT = re.compile(
    rf"(?:\bin (?:{CURRENCY} ?)?|\(|(?:\A|\| )(?:{CURRENCY}[ ']?)?|(?<!per ){CURRENCY}[ ']?)(?P<word>{_WORD})s?\b"
    rf"(?! of (?!{CURRENCY}|shares|units|ton|[a-z. ]{{2,12}} dollars))"
    rf"|(?<![a-z]){CURRENCY}[ ']?(?P<letters>mm|mn|bn|m|k|b)\b|\b(?P<prefix>m|k)(?:eur|usd|sek|nok|dkk)\b"
    rf"|(?P<zeros>(?:(?<![\d,.])|{CURRENCY})'?000'?s?(?![\d,])|\(1,000\))"
    r"|(?<![\d가-힣])(?<!\d )(?P<korean>[십백천]?[만억]|[천조])(?: ?(?:원|달러|명|주|톤|건|개|대|가구)(?![가-힣]))"
)


def scales_in(heading: str) -> frozenset[int]:
    """The scales that a lower-case text states for other numbers. "$5 million" states none."""
    return frozenset(_scale(match) for match in _STATEMENT.finditer(heading))


def _scale(match: re.Match[str]) -> int:
    if match["korean"]:
        return prod(SCALES[syllable] for syllable in match["korean"])
    return 1000 if match["zeros"] else SCALES[match["word"] or match["letters"] or match["prefix"]]
