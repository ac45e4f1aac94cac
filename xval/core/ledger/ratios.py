"""Fractions and multiples: "two-thirds", "one in five", 3분의 1, "doubled"."""

import re
from collections.abc import Iterator
from fractions import Fraction

from xval.core.ledger.amount import PERCENT, TIMES, Amount
from xval.core.ledger.number_words import ORDINALS, VALUES, WORDS, any_of
from xval.core.source import Span

_DENOMINATORS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if 3 <= n <= 20}
_SMALL = rf"(?:{any_of(list(WORDS)[1:21])}|\d{{1,2}})"
_SYMBOLS = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4)}
# "A third" is a fraction only before such words: "a third person" is an ordinal.
_AS_FRACTION = (
    r"(?= ?(?:[^\w\s-]|\Z)| (?:of|to|in|from|than|more|less|fewer|higher|lower|between|during|since|over|last"
    r"|and|said|were|are|had|have)\b)"
)
_FRACTIONS = [
    rf"\b(?P<top>{any_of(list(WORDS)[1:10])})-(?P<bottom>{any_of(_DENOMINATORS)})s?\b",
    # With a space, "three quarters" may be nine months.
    rf"\b(?P<top>{any_of(list(WORDS)[1:10])}) (?P<bottom>{any_of(_DENOMINATORS)})"
    rf"(?:(?<!quarter)s\b|s?{_AS_FRACTION}(?! in a row| of (?:\d{{4}}|the year|fiscal)))",
    rf"(?<!\d )(?<!illion )(?<!and )\b(?P<top>an?) (?P<bottom>{any_of(_DENOMINATORS)}){_AS_FRACTION}",
    r"(?<!first )(?<!second )(?<!and a )(?<!-)\b(?P<top>)(?P<bottom>half)\b(?!-| an? | time| past)",
    r"(?<![가-힣])(?P<top>)(?P<bottom>절반)",
    r"(?<![\d가-힣])(?P<bottom>\d{1,3}|[이삼사오]) ?분의 ?(?P<top>\d{1,2}|[일이삼사])",
    r"(?<![\d/.])(?P<top>[1-9])/(?P<bottom>[2-9]|10)(?= of\b|[이가을를은는] )",
    rf"(?<![\d.,$-])\b(?P<top>{_SMALL})[- ](?P<among>in|out of)[- ](?:every )?(?P<bottom>{_SMALL}|100)\b(?![.,]\d|%)",
    r"(?<![\d,.만천])(?P<bottom>\d{1,2}|100) ?(?:명|곳|개|가구) (?P<among>중|가운데) (?P<top>\d{1,2})(?![\d.])",
]
_FRACTION_FORMS = [re.compile(form) for form in _FRACTIONS]
_SYMBOL = re.compile(rf"(?<!\d){any_of(_SYMBOLS)}")
_MULTIPLES = {
    r"doubl(?:ed|es|ing)\b(?! (?:down|as|up|back|title|match))|(?:(?<=than )|(?<=to )|(?<=ly )|(?<=almost ))double\b"
    r"(?![- ]digit)|double(?= (?:the|that|what|its|their|last)\b)|twice\b|갑절|곱절": Fraction(2),
    r"(?:tripl|trebl)(?:ed|ing)\b|(?:(?<=than )|(?<=to )|(?<=ly ))triple\b"
    r"|triple(?= (?:the|that|what|its)\b)": Fraction(3),
    r"quadrupl(?:e[ds]?|ing)\b": Fraction(4),
    r"halv(?:ed?|ing)\b|반 ?토막": Fraction(1, 2),
}
_MULTIPLE = re.compile(r"(?<![a-z가-힣])(?:" + "|".join(f"({words})" for words in _MULTIPLES) + ")")
_NUMBERS = VALUES | _DENOMINATORS | {"a": 1, "an": 1, "": 1, "절반": 2}


def ratios_in(text: str) -> Iterator[Amount]:
    """The fractions and multiples of a lower-case text. Their spans may overlap."""
    for form in _FRACTION_FORMS:
        for match in form.finditer(text):
            top, bottom = (_NUMBERS.get(word) or int(word) for word in match.group("top", "bottom"))
            if 0 < top < bottom:
                sides = [("top", top), ("bottom", bottom)] if "among" in form.groupindex else []
                parts = tuple(Amount(Span(*match.span(side)), Fraction(number)) for side, number in sides)
                yield _fraction(match, top, bottom, parts)
    for match in _SYMBOL.finditer(text):
        yield _fraction(match, *_SYMBOLS[match[0]])
    for match in _MULTIPLE.finditer(text):
        times = list(_MULTIPLES.values())[(match.lastindex or 1) - 1]
        yield Amount(Span(*match.span()), times, step=times / 8, unit=TIMES)


def _fraction(match: re.Match[str], top: int, bottom: int, parts: tuple[Amount, ...] = ()) -> Amount:
    percent = Fraction(100 * top, bottom)
    step = min(Fraction(5), percent * Fraction(15, 100))  # "a fifth" stands for 18.5% to 21.5%
    return Amount(Span(*match.span()), percent, step, PERCENT, is_fraction=True, parts=parts)
