"""Reads figures as people write them: 1,200 and 1200; two and 2; 1.2 million; 3만 5천."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from xval.core.boundaries import PARTICLE
from xval.core.folding import plain_text
from xval.core.number_words import IMPLIED, NATIVE, ORDINALS, SCALES, VALUES, WORDS


class Figure(NamedTuple):
    """`readings` are the values that the words may mean: "3 to 5 million" opens with 3 or 3,000,000."""

    written: str
    readings: frozenset[Decimal]


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_DIGITS = r"(?:\d{1,3}(?:,\d{2})*(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)])\.\d+)"
_SCALE = r"(?:dozen|hundred|thousand|lakh|million|crore|billion|trillion)"
_ONES = _any(list(WORDS)[1:10] + list(ORDINALS)[:9])
_BELOW_100 = rf"(?:{_any(list(WORDS)[20:])}[-\s]{_ONES}\b|{_any(WORDS)})"
_WORD_ENDS = rf"(?={PARTICLE}{{0,3}}(?![가-힣]))"
# Without a space before it, only a counter that forms no ordinary word with a numeral counts: 두명, not 세대.
_CLOSE_COUNTER = "명|개월|개국|개|곳|건|번째|차례|시간|가지|마리|사람"
_SPACED_COUNTER = "배|번|시|살|대|권|채|척|달러|달|해|원|년|퍼센트|톤|미터|가구|동|장|표|병|층|잔|편|발|주|종"
_COUNTER = rf"(?:\s?(?:{_CLOSE_COUNTER})|\s(?:{_SPACED_COUNTER})){_WORD_ENDS}"
_SINO_GROUP = "[일이삼사오육칠팔구]?[십백천만억]"
_FIGURE = re.compile(
    rf"""
    (?P<dotted>\d+(?:\.\d+){{2,}})
    | (?P<korean>{_DIGITS}\s?(?:[십백천]\s?[만억조]|[십백천만억조])
        (?:\s?(?:{_DIGITS}[십백천]?|[십백천])[만억조]|\s?{_DIGITS}[십백천])*
        (?:\d{{1,4}}(?:,\d{{3}})?(?![\d.])|\s(?:\d,\d{{3}}|\d{{1,4}})(?=(?![년월일세시분])[가-힣㎡㎞]|\s[명원개건]))?)
    | (?P<digits>{_DIGITS})(?P<scale>(?:[-\s]?{_SCALE}s?\b)+|\s?(?:bn|mn|mm|tn|[kmb])\b)?
    | \b(?P<english>(?:{_BELOW_100}|(?:half\s)?a(?=\s{_SCALE}\b))
        (?:[-\s]{_SCALE}\b(?:\s(?:and\s)?{_BELOW_100}\b)?)*)(?=\b|fold\b)
    | (?<![가-힣\d])(?P<native>{_any(list(NATIVE)[9:])}\s?{_any(list(NATIVE)[:9])}?|{_any(NATIVE)})(?={_COUNTER})
    | (?<![가-힣\d])(?!천명|만개)(?P<sino>{_SINO_GROUP}(?:\s?{_SINO_GROUP})*[일이삼사오육칠팔구]?)
        (?=여?(?:{_COUNTER}|원{_WORD_ENDS}))
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(rf"{_DIGITS}|{_any(VALUES | SCALES)}")
_RANGE = re.compile(r"\s?(?:[-–—~∼]|to|and|or|에서)\s?[$€£]?")
_IMPLIED_WORD = re.compile(rf"\b{_any(IMPLIED)}(?![a-z])")
_FIGURE_WORD = re.compile(
    rf"\b(?:{_any(list(ORDINALS)[2:])}(?![-\s]part)|(?<!first\s)(?<!second\s)half(?!\sa\s|-)|twice|doubled|tripled)\b"
    rf"|\b(?:이틀|사흘|나흘|닷새|엿새|열흘|보름|절반){_WORD_ENDS}"
)
_NO_FIGURE = re.compile(
    r"\[\^?\d{1,3}\]|https?://\S+"  # footnote marks and links
    r"|(?<=\d):00\b|(?<=m)[23]\b"  # 3:00, and m2 for m²
    r"|\b(?:no|the|any|every|each|this|that|which|a) one\b|\bone (?:of|another|who|that|can|could|might|must|should)\b"
)
# Spellings that a claim's reading would get wrong, and that a source may mean all the same.
_SPACED_THOUSANDS = re.compile(r"\b\d{1,3}(?: \d{3})+\b")
_SHORT_DATE = re.compile(r"(\d{4})\.(\d\d?)\b|['’]?(\d\d?)\.(\d\d?)(?=[.월])")
_SHORT_YEAR = re.compile(r"['’‘](\d\d)(?=[년.])")
_AFTERNOON = re.compile(r"\b(1[3-9]|2[0-3])(?:시|:\d\d)")
_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "*")


def figures_in(text: str) -> list[Figure]:
    """The figures that a claim states."""
    text = _NO_FIGURE.sub(" ", _normalised(text))
    numerals = list(_figures(text))
    words = _FIGURE_WORD.findall(_FIGURE.sub(" ", text))
    return numerals + [Figure(word, frozenset({Decimal(IMPLIED[word])})) for word in words]


def values_in(text: str) -> frozenset[Decimal]:
    """Every value that a source can be said to state."""
    text = _normalised(text)
    values = {reading for figure in _figures(text) for reading in figure.readings}
    others = {IMPLIED[word] for word in _IMPLIED_WORD.findall(text)}
    others |= {int(number.replace(" ", "")[:30]) for number in _SPACED_THOUSANDS.findall(text)}
    others |= {int(part) for parts in _SHORT_DATE.findall(text) for part in parts if part}
    others |= {2000 + int(year) for year in _SHORT_YEAR.findall(text)}
    others |= {int(hour) - 12 for hour in _AFTERNOON.findall(text)}
    return frozenset(values | set(map(Decimal, others)))


def _normalised(text: str) -> str:
    # Width is folded, but not exponents, which would join the number before them.
    text = re.sub("[！-～]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), plain_text(text))
    text = re.sub(r"(?<=[a-z])-\s*\n\s*(?=lion|sand|dred)", "", text.translate(_PLAIN_DIGITS).lower())
    return " ".join(text.split())


def _figures(text: str) -> Iterator[Figure]:
    matches = list(_FIGURE.finditer(text))
    for index, match in enumerate(matches):
        if match["dotted"]:
            yield from (Figure(match[0], frozenset({Decimal(part)})) for part in match[0].split("."))
            continue
        readings = {value := _value(match[0]) / (2 if match[0].startswith("half") else 1)}
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 3]
        if (match["scale"] or "").strip() in ("m", "mm", "b", "k") and before not in tuple("$€£₩"):
            readings.add(_value(match["digits"]))  # "5m" may be five metres
        if re.fullmatch(r"\d+\s?조", match[0]) and not re.match(r"\s?(?:원|달러)", after):
            readings = {_value(match[0][:-1])} | (
                set() if before == "제" else readings
            )  # 제3조 is article three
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
        if token not in SCALES:
            groups.append((Decimal(VALUES[token] if token in VALUES else token.replace(",", "")), 1))
            continue
        scale, scaled = SCALES[token], []
        while groups and groups[-1][1] < scale:
            scaled.append(groups.pop()[0])
        groups.append(((sum(scaled, Decimal(0)) if scaled else Decimal(1)) * scale, scale))
    return sum((value for value, _ in groups), Decimal(0))
