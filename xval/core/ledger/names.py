"""Numbers inside names, such as COVID-19 and Level 3, which are no amounts."""

import re
from typing import NamedTuple

from xval.core.ledger.plain import Plain
from xval.core.ledger.units import CURRENCY
from xval.core.source import Span

_LABELS = (
    "level|tier|scope|phase|stage|type|class|grade|category|group|series|section|article|chapter|clause|rule|note|item"
    "|part|schedule|form|topic|title|figure|table|page|room|route|highway|interstate|flight|channel|terminal|gate"
    r"|version|season|episode|round|game|district|division|formula|no\.|asc|asu|ifrs|ias|aasb|iso|fortune|s&p|ftse"
)
_LABELLED = re.compile(
    rf"(?<![a-z가-힣])(?P<word>{_LABELS}|레벨|버전) (?P<number>\d{{1,4}}(?:[.-]\d{{1,3}}){{0,3}})(?![\d%]|[,.]\d)"
    r"(?:(?:,| and| or) \d(?![\d%]|[,.]\d))?"
)
_JOINED = re.compile(
    rf"(?<![a-z])(?!(?:{CURRENCY}|mid|top|under|over|sub|to|of|in|and|by|than|x)-?\d)[a-z]+-?\d+(?:\.\d+)*"
    r"|(?<![\d.,])\d{1,2}(?:g|d)\b|\b401 ?\(?k\)?|\b(?:10-[kq]|8-k|20-f|9/11|24/7)\b"
    r"|(?:코로나|갤럭시|아이폰)[ -]?\d+|(?<![가-힣])제 ?\d+(?=[가-힣])|(?<![\d.])\d{1,2}[·ㆍ]\d{1,2}(?= ?[가-힣]{2})"
    r"|(?<![\d.,])(?:1 ?(?:인당|주당|인 ?가구)|\d(?:호선|호기))"
)
_OPENERS = "The|These|Those|Only|Just|Another|All|And|But|In|On|At|Of|For|With|From|By|After|Then"
_CAPITALISED = re.compile(
    rf"\b(?!(?:{_OPENERS}) )(?P<word>[A-Z][A-Za-z&]{{1,20}}) (?P<number>\d{{1,4}})(?![\w%]|[,.]\d)"
)
_MEASURED = re.compile(r" ?(?:per ?cent|[mb]illion|thousand|-?years?\b|-?\d)|-[a-z]")


class Name(NamedTuple):
    span: Span
    word: str = ""  # empty where the number is joined to the word
    number: str = ""


def names_in(plain: Plain) -> list[Name]:
    """The names whose number is surely no amount."""
    labelled = [
        match
        for match in _LABELLED.finditer(plain.text)
        if not _MEASURED.match(plain.after(match.end()))
        # Without a capital, only a digit is a label: "level 3", but "gave the group 40 days".
        and (not plain.cased[match.start()].islower() or len(match["number"]) == 1)
    ]
    return [*map(_name, labelled), *(Name(Span(*match.span())) for match in _JOINED.finditer(plain.text))]


def possible_names_in(plain: Plain) -> list[Name]:
    """A capitalised word and a number: "Apollo 11" is a name, and "In Texas 11 died" holds none."""
    return [_name(match) for match in _CAPITALISED.finditer(plain.cased)]


def _name(match: re.Match[str]) -> Name:
    return Name(Span(*match.span()), match["word"].lower(), match["number"])
