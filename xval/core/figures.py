"""Reads figures as people write them: 1,200 and 1200; two and 2; 1.2 million; 3만 5천."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from xval.core.boundaries import PARTICLE
from xval.core.folding import plain_text


class Figure(NamedTuple):
    """`readings` are the values that the words may mean: "3 to 5 million" opens with 3 or 3,000,000."""

    written: str
    readings: frozenset[Decimal]


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


_WORDS = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen", 0),
    **_numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
_ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13),
    **_numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10),
}
_MONTHS = _numbered(
    "january february march april may june july august september october november december", 1
)
_NATIVE = {
    **_numbered("한 두 세 네 다섯 여섯 일곱 여덟 아홉", 1),
    **_numbered("열 스물 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10),
    "스무": 20,
}
_SINO = _numbered("일 이 삼 사 오 육 칠 팔 구", 1)
_VALUES = _WORDS | _ORDINALS | _NATIVE | _SINO
_SCALES = {
    **{"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7},
    **{"billion": 10**9, "trillion": 10**12, "k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9},
    **{"tn": 10**12, "십": 10, "백": 100, "천": 10**3, "만": 10**4, "억": 10**8, "조": 10**12},
}
# A source can state a number in words that, in a claim, would hardly be a figure.
_IMPLIED = {
    **_ORDINALS,
    **_MONTHS,
    **{month[:3]: number for month, number in _MONTHS.items()},
    **{
        "sept": 9,
        "one": 1,
        "once": 1,
        "single": 1,
        "twice": 2,
        "both": 2,
        "double": 2,
        "doubled": 2,
        "pair": 2,
    },
    **{"triple": 3, "tripled": 3, "decade": 10, "dozen": 12, "half": 50, "century": 100, "hundred": 100},
    **_numbered("하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉", 1),
    **_numbered("하루 이틀 사흘 나흘 닷새 엿새", 1),
    **{"첫": 1, "열흘": 10, "보름": 15, "절반": 50},
}


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_DIGITS = r"(?:\d{1,3}(?:,\d{2})*(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)])\.\d+)"
_SCALE = r"(?:dozen|hundred|thousand|lakh|million|crore|billion|trillion)"
_ONES = _any(list(_WORDS)[1:10] + list(_ORDINALS)[:9])
_BELOW_100 = rf"(?:{_any(list(_WORDS)[20:])}[-\s]{_ONES}\b|{_any(_WORDS)})"
_COUNTER = (
    r"(?:명|개월|개국|개|곳|건|배|번째|번|차례|시간|시|살|가지|마리|대|권|채|척|달러|달|해|사람|원|년|퍼센트|톤|미터|가구)"
    rf"(?={PARTICLE}{{0,3}}(?![가-힣]))"
)
_FIGURE = re.compile(
    rf"""
    (?P<dotted>\d+(?:\.\d+){{2,}})
    | (?P<korean>{_DIGITS}\s?(?:[십백천]\s?[만억조]|[십백천만억조])
        (?:\s?(?:{_DIGITS}[십백천]?|[십백천])[만억조]|\s?{_DIGITS}[십백천])*
        (?:\d{{1,4}}(?:,\d{{3}})?(?![\d.])|\s(?:\d,\d{{3}}|\d{{1,4}})(?=여?\s?(?:명|원|개|건|달러|가구|대|톤)))?)
    | (?P<digits>{_DIGITS})(?P<scale>(?:[-\s]?{_SCALE}s?\b)+|\s?(?:bn|mn|tn)\b|[kmb]\b)?
    | \b(?P<english>(?:{_BELOW_100}|a(?=\s{_SCALE}\b))
        (?:[-\s]{_SCALE}\b(?:\s(?:and\s)?{_BELOW_100}\b)?)*)(?=\b|fold\b)
    | (?<![가-힣\d])(?P<native>{_any(list(_NATIVE)[9:])}\s?{_any(list(_NATIVE)[:9])}?|{_any(_NATIVE)})(?=\s{_COUNTER})
    | (?<![가-힣\d])(?P<sino>[일이삼사오육칠팔구]?[십백천만억]
        (?:\s?[일이삼사오육칠팔구]?[십백천만억])*[일이삼사오육칠팔구]?)
        (?=\s{_COUNTER}|원{PARTICLE}*\b)
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(rf"{_DIGITS}|{_any(_VALUES | _SCALES)}")
_RANGE = re.compile(r"\s?(?:[-–—~∼]|to|and|or|에서)\s?[$€£]?")
_NO_FIGURE = re.compile(r"\[\^?\d{1,3}\]|https?://\S+")  # footnote marks and links
_IMPLIED_WORD = re.compile(rf"\b{_any(_IMPLIED)}(?![a-z])")


def figures_in(text: str) -> list[Figure]:
    """The figures that a claim states. A lone "one" is left out: it is mostly a pronoun."""
    found = _figures(_normalised(_NO_FIGURE.sub(" ", text)))
    return [figure for figure in found if figure.written not in ("one", "한")]


def values_in(text: str) -> frozenset[Decimal]:
    """Every value that a source can be said to state."""
    text = _normalised(text)
    stated = {reading for figure in _figures(text) for reading in figure.readings}
    return frozenset(stated | {Decimal(_IMPLIED[word]) for word in set(_IMPLIED_WORD.findall(text))})


def _normalised(text: str) -> str:
    # Width is folded, but not exponents, which would join the number before them.
    return re.sub("[！-～]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), plain_text(text)).lower()


def _figures(text: str) -> Iterator[Figure]:
    matches = list(_FIGURE.finditer(text))
    for index, match in enumerate(matches):
        if match["dotted"]:
            yield from (Figure(match[0], frozenset({Decimal(part)})) for part in match[0].split("."))
            continue
        value = _value(match[0])
        readings = {value}
        if (match["scale"] or "") in ("m", "b", "k") and text[
            match.start() - 1 : match.start()
        ] not in "$€£₩":
            readings.add(_value(match["digits"]))  # "5m" may be five metres
        if re.fullmatch(r"\d+\s?조", match[0]) and not re.match(
            r"\s?(?:원|달러)", text[match.end() : match.end() + 3]
        ):
            readings.add(_value(match[0][:-1]))  # "제3조" is article three
        for other in matches[max(0, index - 1) : index + 2] if match[0] == match["digits"] else ():
            readings |= _range_readings(text, match, other, value)
        yield Figure(match[0], frozenset(readings))


def _range_readings(text: str, match: re.Match[str], other: re.Match[str], value: Decimal) -> set[Decimal]:
    """What one end of a range borrows from the other: the scale in "3-5 million", the century in "2019-20"."""
    if other.start() > match.start() and _RANGE.fullmatch(text, match.end(), other.start()):
        lead = re.match(_DIGITS, other[0])
        if lead and not other["dotted"] and (base := _value(lead[0])):
            return {value * _value(other[0]) / base}
    year = re.fullmatch(r"(1\d|20)\d\d[-–/~]\d\d", text[other.start() : match.end()])
    return {int(year[1]) * 100 + value} if year else set()


def _value(written: str) -> Decimal:
    """Adds up groups such as "two hundred | thousand" and "3천 | 만", each closed by a larger scale."""
    groups: list[tuple[Decimal, int]] = []  # value, and the scale that closed it
    for token in _TOKEN.findall(written):
        if token not in _SCALES:
            groups.append((Decimal(_VALUES[token] if token in _VALUES else token.replace(",", "")), 1))
            continue
        scale, scaled = _SCALES[token], []
        while groups and groups[-1][1] < scale:
            scaled.append(groups.pop()[0])
        groups.append(((sum(scaled, Decimal(0)) if scaled else Decimal(1)) * scale, scale))
    return sum((value for value, _ in groups), Decimal(0))
