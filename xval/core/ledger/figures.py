"""Reads figures as people write them: 1,200 and 1200; two and 2; 1.2 million; 3만 5천."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from xval.core.evidence.boundaries import PARTICLE
from xval.core.ledger.number_words import IMPLIED, MONTHS, NATIVE, ORDINALS, SCALES, VALUES, WORDS, any_of
from xval.core.ledger.plain import Plain
from xval.core.source import Span


class Numeral(NamedTuple):
    """A number without its sign or unit. `written` and `span` refer to the text as `Plain` spells it."""

    written: str
    readings: frozenset[Decimal]  # what the words may mean: "3 to 5 million" opens with 3 or 3,000,000
    span: Span


# Repeats are bounded, so that a long list such as 31,45,28,… is not read again from each number.
_DIGITS = r"(?:\d{1,3}(?:,\d{2}){0,6}(?:,\d{3}){1,20}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)])\.\d+)"
_SCALE = r"(?:dozen|hundred|thousand|lakh|million|crore|billion|trillion)"
_ONES = any_of(list(WORDS)[1:10] + list(ORDINALS)[:9])
_BELOW_100 = rf"(?:{any_of(list(WORDS)[20:])}[-\s]{_ONES}\b|{any_of(WORDS)})"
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
        (?:\d{{1,4}}(?:,\d{{3}})?(?![\d.])
          |\s(?:\d,\d{{3}}|\d{{1,4}})(?=(?![년월일세시분])[가-힣㎡㎞]|\s(?:[명원개건엔톤]|달러|유로|위안|파운드)))?)
    | (?P<digits>{_DIGITS})(?P<scale>\)?(?:[-\s]?{_SCALE}s?\b)+|(?:\)|\s)?(?:bn|mn|mm|tn|[kmb])\b)?
    | \b(?P<english>(?:{_BELOW_100}(?:\sand\sa\shalf\b)?|(?:half\s)?a(?=\s{_SCALE}\b))
        (?:[-\s]{_SCALE}\b(?:\s(?:and\s)?{_BELOW_100}\b)?)*)(?=\b|fold\b)
    | (?<![가-힣\d])(?P<native>{any_of(list(NATIVE)[9:])}\s?{any_of(list(NATIVE)[:9])}?|{any_of(NATIVE)})(?={_COUNTER})
    | (?<![가-힣\d])(?!천명|만개)(?P<sino>{_SINO_GROUP}(?:\s?{_SINO_GROUP}){{0,15}}[일이삼사오육칠팔구]?)
        (?=여?(?:{_COUNTER}|원{_WORD_ENDS}))
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(rf"{_DIGITS}|{any_of(VALUES | SCALES)}|a half")
RANGE = re.compile(r"\s?(?:[-–—~]|to|and|or|에서)\s?[$€£]?")
_IMPLIED_WORD = re.compile(rf"\b{any_of(IMPLIED)}(?![a-z])")
_FIGURE_WORD = re.compile(
    rf"\b(?:{any_of(list(ORDINALS)[2:])}(?![-\s]part)|(?<!first\s)(?<!second\s)half(?!\sa\s|-)|twice|doubled|tripled)\b"
    rf"|\b(?:이틀|사흘|나흘|닷새|엿새|열흘|보름|절반){_WORD_ENDS}"
)
_NO_FIGURE = re.compile(
    r"\[\^?\d{1,3}\]|https?://\S+"  # footnote marks and links
    r"|(?<=\d):00\b|(?<=m)[23]\b"  # 3:00, and m2 for m²
    r"|\b(?:no|the|any|every|each|this|that|which|a) one\b|\bone (?:of|another|who|that|can|could|might|must|should)\b"
)
# Spellings that a claim's reading would get wrong, and that a source may mean all the same.
_SPACED_THOUSANDS = re.compile(r"\b\d{1,3}(?: \d{3}){1,5}\b")
_SHORT_DATE = re.compile(r"(\d{4})\.(\d\d?)\b|'?(\d\d?)\.(\d\d?)(?=[.월])")
_SHORT_YEAR = re.compile(r"'(\d\d)(?=[년.])")
_AFTERNOON = re.compile(r"\b(1[3-9]|2[0-3])(?:시|:\d\d)")
_NUMBERED = re.compile(r"제 ?(\d{1,4})(?!\d)")  # 제22대 국회 is also written 22대 국회
_AGE_GROUP = re.compile(r"(?<!\d)([1-9]0)대(?: ?(초반|후반))?")
_AGES = {"초반": (0, 4), "후반": (5, 9), None: (0, 9)}  # 30대 초반 is 30 to 34 in official statistics
# "may" and "march" are verbs too, so a month needs its capital.
_MONTH = re.compile(rf"\b(?!May (?:I|we|not|be)\b)(?=[A-Z])(?i:{any_of(MONTHS)})\b")


def figures_in(text: str) -> list[Numeral]:
    """The figures that a claim states."""
    return stated_numerals(Plain(text).text)


def stated_numerals(plain_text: str) -> list[Numeral]:
    """The numerals in their order, without footnote marks, links and the pronoun "one"."""
    text = _NO_FIGURE.sub(_blank, plain_text)
    words = _implied(_FIGURE_WORD, _FIGURE.sub(_blank, text))
    return sorted([*_numerals(text), *words], key=lambda numeral: numeral.span)


def implied_numerals(plain: Plain) -> list[Numeral]:
    """What a source may mean besides: 2 by "both", 1200 by "1 200", 3 by "15:00"."""
    text = plain.text
    return [
        *_implied(_IMPLIED_WORD, text),
        *(_numeral(m, int(m[1])) for m in _NUMBERED.finditer(text)),
        *(_numeral(m, int(m[0].replace(" ", ""))) for m in _SPACED_THOUSANDS.finditer(text)),
        *(_numeral(m, int(m[1]) - 12) for m in _AFTERNOON.finditer(text)),
        *(_numeral(m, *(int(m[1]) + age for age in _AGES[m[2]])) for m in _AGE_GROUP.finditer(text)),
    ]


def values_in(text: str) -> frozenset[Decimal]:
    """Every value that a source can be said to state."""
    plain = Plain(text)
    numerals = [*_numerals(plain.text), *implied_numerals(plain)]
    dates = {MONTHS[month.casefold()] for month in _MONTH.findall(plain.cased) if month.isascii()}
    dates |= {int(part) for parts in _SHORT_DATE.findall(plain.text) for part in parts if part}
    dates |= {2000 + int(year) for year in _SHORT_YEAR.findall(plain.text)}
    return frozenset(map(Decimal, dates)).union(*(numeral.readings for numeral in numerals))


def last_place(written: str) -> Decimal:
    """What a numeral's last digit is worth: 100,000 in "4.2 million", 10,000 in "35만", 1 in "3만 5천"."""
    place = Decimal(1)
    for token in _TOKEN.findall(written):
        if token not in SCALES:
            place = Decimal(10) ** -len(token.partition(".")[2])
        elif SCALES[token] >= 10**4 or "." in written:
            place *= SCALES[token]
    return place / 10 if "half" in written else place


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _numeral(match: re.Match[str], *readings: Decimal | int) -> Numeral:
    return Numeral(match[0], frozenset(map(Decimal, readings)), Span(*match.span()))


def _implied(words: re.Pattern[str], text: str) -> list[Numeral]:
    return [_numeral(match, IMPLIED[match[0]]) for match in words.finditer(text)]


def _numerals(text: str) -> Iterator[Numeral]:
    matches = list(_FIGURE.finditer(text))
    for index, match in enumerate(matches):
        if match["dotted"]:
            written, span = match[0], Span(*match.span())
            yield from (Numeral(written, frozenset({Decimal(part)}), span) for part in written.split("."))
            continue
        readings = {value := _value(match[0]) / (2 if match[0].startswith("half") else 1)}
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 3]
        if (match["scale"] or "").strip() in ("m", "mm", "b", "k") and before not in tuple("$€£₩"):
            readings.add(_value(match["digits"]))  # "5m" may be five metres
        if re.fullmatch(r"\d+\s?조", match[0]) and not re.match(r"\s?(?:원|달러|엔|위안|유로)", after):
            article = {_value(match[0][:-1])}  # 제3조 is article three
            readings = article if before == "제" else readings | article
        for other in matches[max(0, index - 1) : index + 2] if match[0] == match["digits"] else ():
            readings |= _range_readings(text, match, other, value)
        yield _numeral(match, *readings)


def _range_readings(text: str, match: re.Match[str], other: re.Match[str], value: Decimal) -> set[Decimal]:
    """What one end of a range borrows from the other: the scale in "3-5 million", the century in "2019-20"."""
    if other.start() > match.start() and RANGE.fullmatch(text, match.end(), other.start()):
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
            digits = "0.5" if token == "a half" else token.replace(",", "")
            groups.append((Decimal(VALUES.get(token, digits)), 1))
            continue
        scale, scaled = SCALES[token], []
        while groups and groups[-1][1] < scale:
            scaled.append(groups.pop()[0])
        groups.append(((sum(scaled, Decimal(0)) if scaled else Decimal(1)) * scale, scale))
    return sum((value for value, _ in groups), Decimal(0))
