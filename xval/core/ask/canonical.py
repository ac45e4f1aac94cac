"""When two answers are plainly the same.

A false match is a false consensus, while a missed one only costs a call to the judge. So a form is
taken from the whole answer, never from a part of it, and whatever may carry meaning is kept.
"""

import re
from collections.abc import Hashable
from datetime import date
from fractions import Fraction

from xval.core.ask.kinds import asked_sum, normalised, order_in_pair_matters
from xval.core.ask.pairs import pairs_in
from xval.core.ledger.figures import figures_in
from xval.core.ledger.number_words import MONTHS

_OPENING = re.compile(r"\A(?:(?:the )?answer(?: is:?|:)|정?답(?:은|:)) ", re.I)
_CLOSING = re.compile(r" ?(?:입니다|(?<=\S)이다)?(?:(?<!\.)[.。]|(?<=[^\W\d]{2})!)?\Z")
_WRAPPED = re.compile(r"(?:\*\*|[`\"“'‘])(.+?)(?:\*\*|[`\"”'’])", re.S)
_AROUND_PAIRS = re.compile(
    r"\b(?:the|pairs?|are|is|and|they|integers?|numbers|that|which|sums?|adds?|up|to)\b"
    r"|그리고|순서쌍|정수|쌍|합이|[은는와과및인\s,;:.&()\[\]{}]"
)
_SEQUENCE = re.compile(r"\b(?:order|sort\w*|sequence|path|route|rank\w*)\b|순서대로|정렬|경로", re.I)
_NO_QUANTITY = re.compile(r"\b(?:version|release|section|when|date|score|code)\b|버전|언제|날짜", re.I)
_QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₩]?)(?P<amount>[^-+$€£¥₩].*?) ?(?P<unit>%|percent|per cent|퍼센트)?"
)
_DOUBTFUL = re.compile(r"0\d|0,|[1-9]\d{0,2}\.\d\d0(?!\d)|.*\..*\.")  # 007; 0,500; 1.500 as Germans write it
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]+)\.?", r"(?P<year>\d{4})"
_DATES = [
    rf"{_YEAR}(?:[-/]|[.년] ?)(?P<month>\d\d?)(?:[-/]|[.월] ?)(?P<day>\d\d?)일?",
    rf"{_MONTH} {_DAY},? {_YEAR}",
    rf"(?:the )?{_DAY} (?:of )?{_MONTH},? {_YEAR}",
    # With the year last, only a day above 12 tells which is the month.
    rf"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
    rf"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.]{_YEAR}",
]
_SHORT_WORDS = re.compile("yes|no|the|of|and|in|on|at|is|it|to|for|not|new|sea|war|red|sun", re.I)


def same_answer(question: str, one: str, other: str) -> bool:
    return canonical(question, one) == canonical(question, other)


def canonical(question: str, answer: str) -> Hashable:
    text = _bare(answer)
    return _pairs(question, text) or _date(text) or _quantity(question, text) or _words(text)


def _bare(answer: str) -> str:
    text = _CLOSING.sub("", _OPENING.sub("", normalised(answer)))
    wrapped = _WRAPPED.fullmatch(text)
    return _CLOSING.sub("", wrapped[1]) if wrapped else text


def _pairs(question: str, text: str) -> Hashable:
    total = asked_sum(question)
    if total is None and _SEQUENCE.search(question):
        return None
    pairs, rest = pairs_in(text, tuples_only=total is None)
    if total is not None:
        rest = re.sub(rf"(?:=|to|합이) ?{re.escape(str(total))}(?!\.?\d)", "", rest)
    if not pairs or ".." in rest or _AROUND_PAIRS.sub("", rest):
        return None
    ordered = order_in_pair_matters(question)
    return "pairs", frozenset(pair if ordered else tuple(sorted(pair)) for pair in pairs)


def _date(text: str) -> date | None:
    for form in _DATES:
        if match := re.fullmatch(f"(?:on )?{form}", text.lower()):
            month = int(match["month"]) if match["month"].isdecimal() else MONTHS.get(match["month"], 0)
            try:
                return date(int(match["year"]), month, int(match["day"]))
            except ValueError:
                return None
    return None


def _quantity(question: str, text: str) -> Hashable:
    match = _QUANTITY.fullmatch(text) if len(text) <= 60 else None
    if not match or _DOUBTFUL.match(amount := match["amount"]):
        return None
    if _NO_QUANTITY.search(question) and re.search("[./]", amount):
        return None  # version 3.10 is not 3.1
    value, unit = _value_and_unit(amount)
    if value is None:
        return None
    sign = -1 if match["sign"] == "-" else 1
    return "quantity", sign * value, match["currency"], unit, bool(match["unit"])


def _value_and_unit(amount: str) -> tuple[Fraction | None, str]:
    if fraction := re.fullmatch(r"(\d+)/([1-9]\d*)", amount):
        return Fraction(int(fraction[1]), int(fraction[2])), ""
    if metric := re.fullmatch(r"([\d.,]+) (mm?|k)", amount):  # with a space, it is the unit and no scale
        return _value_and_unit(metric[1])[0], metric[2]
    figures = figures_in(amount)
    if (
        len(figures) != 1
        or len(figures[0].readings) != 1
        or not amount.lower().startswith(figures[0].written)
    ):
        return None, ""
    written, (value,), _ = figures[0]
    # "5m" may be metres, "twenty-first" is no count, and Decimal rounds beyond 28 digits.
    if re.search(r"\d[kmb]$|(?:st|[^a]nd|[^e]rd|th)$|\d.{24}", written):
        return None, ""
    return Fraction(value), amount[len(written) :].strip()


def _words(text: str) -> Hashable:
    """Case tells symbols and units apart (CO and Co, mW and MW), so short words keep theirs."""
    tokens = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]+|\S", re.sub(r"\Athe ", "", text, flags=re.I))
    formula = any(character.isdecimal() for character in text)
    return "words", tuple(_cased(token, formula) for token in tokens)


def _cased(token: str, formula: bool) -> str:
    symbol = len(token) <= (4 if formula else 3) and not _SHORT_WORDS.fullmatch(token)
    return token if symbol else token.lower()
