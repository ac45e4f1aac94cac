"""Tells phone, card, account and resident numbers from ordinary figures.

A distinctive shape is enough. A shape that a figure could have too needs a label before it, or else
a checksum or numbering plan that fits and nothing around it that speaks for a figure.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple


class Value(NamedTuple):
    kind: str
    key: str  # the same for every spelling of one value


class Found(NamedTuple):
    start: int
    end: int
    value: Value


WRAP = r" {0,2}\r?\n {0,8}"
_SPACE = rf"(?:{WRAP}| {{1,2}})"
_HYPHEN = rf"{_SPACE}?-{_SPACE}?"
_GAP = rf"(?:{_HYPHEN}|[.·]|{_SPACE})"
_AREA_END = rf"(?:\){_GAP}?|{_GAP}|/)"
# Never part of a longer figure or code. Word boundaries would fail before a Korean particle.
# A hyphenated number may touch a list's "1." or a footnote's ".2".
_START = r"(?<!\d)(?<!\d-)(?:(?<!\d\.)|(?=\d{3,6}-\d{3}))"
_END = r"(?!\d|-\d)(?:(?!\.\d)|(?<=\d{3}-\d{4})|(?<=\d{6}-\d{7}))"
_STRETCH = re.compile(r"\d(?:[\s().·/*-]{0,14}[\d*]){6,}", re.ASCII)

_PHONE_WORDS = "(?<![a-z])(?:(?:tele|cell)?phone|tel|fax|mobile|cell|call|dial|whatsapp|hotline)s?|wa\\.me/"
_PHONE_WORDS += "|전화|연락처|휴대폰|핸드폰|팩스|☎|고객센터|콜센터|대표번호|문의"
_ACCOUNT_WORDS = "(?<![a-z])(?:account|acct|a/c)|계좌|통장"
_THEN = r")(?: ?(?:number|no|번호))?(?: (?:is|was|at|on|me|us|him|her))*[은는이가]?[\s:=.#(\[]*\Z"
_PHONE_LABEL = re.compile(f"(?:{_PHONE_WORDS}{_THEN}", re.I)
_ACCOUNT_LABEL = re.compile(f"(?:{_ACCOUNT_WORDS}{_THEN}", re.I)
_CARD_LABEL = re.compile(f"(?:(?<![a-z])(?:card|visa|mastercard|amex)|카드{_THEN}", re.I)
_RESIDENT_LABEL = re.compile(f"(?:주민(?: ?등록)?|외국인 ?등록|rrn|resident registration{_THEN}", re.I)
_BANK_NEAR = re.compile(
    rf"(?:{_ACCOUNT_WORDS}|bank|은행|뱅크|[농수신]협|금고|우체국|입금|송금|(?:신한|국민|우리|하나|기업)\W*\Z)\D{{0,20}}\Z",
    re.I,
)
_CITATION = re.compile(
    r"(?:is[bs]n(?:-1[03])?|doi|pmid|orcid)[\s:]*\Z|\b10\.\d{4,9}/\S*\Z|/\w+/[a-z]+\Z", re.I
)
_REFERENCE = re.compile(
    r"(?:(?<![a-z])(?:docket|case|patent|serial|order|invoice|ref)|사건|특허|출원|주문|(?:사업자|법인) ?등록)"
    r" ?(?:number|no|번호|#)(?: is)?[은는]?[\s:.#]*\Z",
    re.I,
)
_FIGURE_BEFORE = re.compile(
    r"(?:[=/_]|USD|KRW|EUR|GBP) ?\Z|[a-z]\Z"
    r"|(?:total|population|revenue|sales|sum|budget|debt|cost|count|reached|about|rose|fell|timestamp"
    r"|인구|매출|예산|합계|총)\D{0,16}\Z",
    re.I,
)
_UNIT = re.compile(
    r" ?(?:[%원명개건주톤회]|달러|유로)(?:[은는이가을를의에으로과와도만입였인]|(?![가-힣]))"
    r"| ?(?:won|yen|usd|krw|eur|dollars|euros|pounds|people"
    r"|users|shares|units|votes|views|bytes|tonnes|tons|k[gm])\b",
    re.I,
)
_CELL_BEFORE = re.compile(r"(?:\A|[\s|,])[-+]?[\d.,]*\d%?[ \t|,]+\Z")
_CELL_AFTER = re.compile(r"[ \t|,]+[-+]?\d[\d.,]*%?(?:[ \t]*(?:[|\r\n]|\Z)|[ \t]+[-+]?\d)")
_BIRTH_DATE = re.compile(r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_DAY_AND_YEARS = re.compile(r"\d\d(?:\s+(?:19|20)\d\d){2}")
_ROW = re.compile(r"(?<![\d.,])\d+(?: +\d+){2,}")
_ISSUER = re.compile(r"[3-69]|2(?:2[2-9]|[3-6]|7[0-2])")
_BANK_SHAPE = re.compile(
    r"(?!97[89]-|(?:19|20)\d\d-)(?:(?=.*\d{5})\d{3,6}(?:-\d{1,8}){2,3}|\d{3}-\d{4}-\d{4}-\d\d)"
)
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO", 16: "BE", 18: "DK FI FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK",
        21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM TL",
        24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST", 26: "IR IS TR", 27: "FR GR IT MC MR SM",
        28: "AL AZ BY CY DO GT HU LB PL SV", 29: "BR EG PS QA UA", 30: "JO KW MU", 31: "MT SC",
        32: "LC", 33: "RU",
    }.items()
    for country in countries.split()
}  # fmt: skip
_IBAN_CHECK_DIGITS = re.compile(r"\d(?<=[A-Za-z]{2}\d)\d")


class _Number:
    """A candidate, with the words on either side."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text[start:end]
        self.digits = digits_of(self.text)
        self.before = text[max(0, start - 60) : start]
        self.after = text[end : end + 60]

    def follows(self, label: re.Pattern[str]) -> bool:
        return bool(label.search(self.before))

    @property
    def punctuated(self) -> bool:
        return bool(re.search(r"[-()]|\..*\.", self.text))

    @property
    def is_amount(self) -> bool:
        money = self.before.rstrip().endswith(tuple("$€£¥₩"))
        return self.text.isdigit() and bool(money or _UNIT.match(self.after))

    @property
    def may_be_figure(self) -> bool:
        return not self.punctuated and bool(
            _CELL_AFTER.match(self.after)
            or "." in self.text
            or self.text.endswith("00000")
            or self.is_amount
            or self.follows(_CELL_BEFORE)
            or self.follows(_FIGURE_BEFORE)
        )

    @property
    def rows_nearby(self) -> list[str]:
        """Rows of figures on the lines above and below, if this could be such a row itself."""
        above, below = self.before.rpartition("\n")[0], self.after.partition("\n")[2]
        lines = above.split("\n")[-1:] + below.split("\n")[:1]
        return [row for line in lines for row in _ROW.findall(line)] if _ROW.fullmatch(self.text) else []


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def find_numbers(text: str, known: Mapping[str, Value]) -> list[Found]:
    """A number found once, here or in `known`, is found again where it stands without its label."""
    found = list(_ibans(text))
    unplaced = []
    for stretch in _STRETCH.finditer(text):
        start, end = max(0, stretch.start() - 3), stretch.end() + 2
        taken: set[int] = set()
        for find in _in_stretch(text, start, end):
            if taken.isdisjoint(range(find.start, find.end)):
                taken.update(range(find.start, find.end))
                found.append(find)
        unplaced += [match for match in _UNBROKEN.finditer(text, start, end) if match.start() not in taken]
    here = {digits_of(text[start:end]): value for start, end, value in found}
    for match in unplaced:
        digits = digits_of(match[0])
        if value := known.get(digits) or here.get(digits):
            found.append(Found(*match.span(), value))
    return found


def _in_stretch(text: str, start: int, end: int) -> Iterator[Found]:
    for match in _INTERNATIONAL.finditer(text, start, end):
        yield from _international(match)
    for shape, rule in _RULES:
        for match in shape.finditer(text, start, end):
            number = _Number(text, *match.span())
            if (value := rule(number)) and not number.follows(_CITATION) and not number.follows(_REFERENCE):
                yield Found(*match.span(), value)


def _ibans(text: str) -> Iterator[Found]:
    for match in _IBAN_CHECK_DIGITS.finditer(text):
        start = match.start() - 2
        if length := _IBAN_LENGTHS.get(text[start : start + 2].upper()):
            shape = re.compile(rf"(?:{_GAP}?[A-Za-z0-9]){{{length}}}(?![0-9])")
            if whole := shape.match(text, start):
                code = re.sub(r"\W", "", whole[0]).upper()
                fits = int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1
                labelled = "IBAN" in text[max(0, start - 12) : start].upper()
                if (fits or labelled) and 2 * len(digits_of(code)) > length:
                    yield Found(start, whole.end(), Value("ACCOUNT", code))


def _international(match: re.Match[str]) -> Iterator[Found]:
    """Other figures may follow the number, so the numbering plan says where it ends."""
    groups = list(re.finditer(r"\d+", match[0]))
    plus = "+" in match[0]
    # No figure opens with zeros and goes on in groups, so only an unbroken run can be one.
    if (
        not plus
        and not re.search(r"\d[\s(-]", match[0])
        and _Number(match.string, *match.span()).may_be_figure
    ):
        return
    lenient = plus and "." not in match[0] and match[0].count("+") == 1
    for strictly in (True, False) if lenient else (True,):
        for group in reversed(groups):
            digits = digits_of(
                match[0][match.start("number") - match.start() : group.end()].replace("(0)", "")
            )
            if 9 <= len(digits) <= 15 and (key := _dialled(digits, strictly)):
                yield Found(match.start(), match.start() + group.end(), Value("PHONE", key))
                return


def _dialled(digits: str, strictly: bool = True) -> str:
    """The number with its country code and no trunk prefix, or "" where no such number can exist."""
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return ""
    if strictly:
        fits = phonenumbers.is_valid_number(number)
    else:
        fits = (
            phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
        )
    return f"{number.country_code}{phonenumbers.national_significant_number(number)}" if fits else ""


def _resident(number: _Number) -> Value | None:
    # Thirteen digits in a table are likelier a person's than a figure, so other cells do not count.
    figure = number.may_be_figure and (number.is_amount or " " in number.text or number.text.endswith("000"))
    if number.follows(_RESIDENT_LABEL) or (_BIRTH_DATE.match(number.digits) and not figure):
        return Value("RESIDENT_NUMBER", number.digits)
    return None


def _card(number: _Number) -> Value | None:
    fits = _ISSUER.match(number.digits) and _passes_luhn(number.digits)
    if number.text.isdigit():
        fits = fits and (len(number.digits) > 13 or number.digits[0] == "4") and not number.is_amount
    elif fits and not number.punctuated:
        # One row of figures in ten passes the checksum by chance. Its neighbours give it away.
        rows = [digits_of(row) for row in number.rows_nearby]
        beside = re.findall(r"(?<!\S)(?:\d{4,} +){1,4}\Z", number.before)
        beside += re.findall(r"\A(?: +\d{4,}(?!\S)){1,4}", number.after)
        others = [row for row in rows if len(row) > 13] + list(map(digits_of, beside))
        fits = all(len(other) > 13 and _passes_luhn(other) for other in others)
    if fits or (len(number.digits) > 13 and number.follows(_CARD_LABEL) and not number.is_amount):
        return Value("CARD", number.digits)
    return None


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0


def _korean_phone(number: _Number) -> Value | None:
    national = number.digits.removeprefix("82").removeprefix("0")
    if number.text.isdigit() and national[:2] not in ("10", "70") and _dialled(f"44{national}"):
        return Value("PHONE", f"44{national}")
    if (number.digits[0] == "8" and number.may_be_figure) or _DAY_AND_YEARS.fullmatch(number.text):
        return None
    return Value("PHONE", f"82{national}")


def _korean_service_phone(number: _Number) -> Value | None:
    """A firm's nationwide number, such as 1588-1234, unless it reads as a span of years."""
    first, second = int(number.digits[:4]), int(number.digits[4:])
    years = 0 < second - first <= _LONGEST_SPAN_OF_YEARS and not number.follows(_PHONE_LABEL)
    return None if years else Value("PHONE", f"82{number.digits}")


def _british_phone(number: _Number) -> Value | None:
    return Value("PHONE", f"44{number.digits[1:]}") if len(number.digits) == 11 else None


def _american_phone(number: _Number) -> Value | None:
    key = f"1{number.digits[-10:]}"
    in_table = not all(re.fullmatch(r"(?:1 )?\d{3} \d{3} \d{4}", row) for row in number.rows_nearby)
    if number.punctuated or (not number.may_be_figure and not in_table and _dialled(key)):
        return Value("PHONE", key)
    return Value("PHONE", key) if number.follows(_PHONE_LABEL) and not number.is_amount else None


def _national_phone(number: _Number) -> Value | None:
    """Of any country with a trunk prefix. No figure opens with a zero and goes on in groups, but years and hours do."""
    groups = [int(group) for group in re.findall(r"\d+", number.text)]
    counts_up = len(groups) > 2 and len({later - earlier for earlier, later in pairwise(groups)}) == 1
    dated = re.match(r"\d\d\W(?:\d\d\W)?(?:19|20)\d\d\b", number.text)
    fits = 9 <= len(number.digits) <= 11 and not (counts_up or dated or number.rows_nearby)
    return Value("PHONE", number.digits) if fits else None


def _labelled_phone(number: _Number) -> Value | None:
    if 7 <= len(number.digits) <= 15 and number.follows(_PHONE_LABEL) and not _is_date_or_amount(number):
        return Value("PHONE", number.digits)
    return None


def _account(number: _Number) -> Value | None:
    size = len(number.digits)
    if not 8 <= size <= 17 or _is_date_or_amount(number):
        return None
    if (
        (11 <= size <= 14 and _BANK_SHAPE.fullmatch("".join(number.text.split())))
        or number.follows(_ACCOUNT_LABEL)
        or (size >= 10 and not number.may_be_figure and number.follows(_BANK_NEAR))
    ):
        return Value("ACCOUNT", number.digits)
    return None


def _is_date_or_amount(number: _Number) -> bool:
    dated = r"(?:19|20)\d\d\W+(?:(?:19|20)\d\d|\d\d?\W+\d\d?)(?!\d)|\d\d?\W\d\d?\W(?:19|20)\d\d\Z|\d+\.\d+\Z"
    return number.is_amount or bool(re.match(dated, number.text))


def _shape(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?=[\\d(+]){_START}(?:{pattern}){_END}", re.ASCII)


_INTERNATIONAL = re.compile(
    rf"(?<![\d+])(?:(?:\((?=\+\d{{1,3}}\)))?\+ ?|{_START}(?:(?:011|00[1-8])[ -]|00 ?))"
    rf"(?P<number>[1-9]\d*(?:\)?{_GAP}?\(?\d++){{0,7}})",
    re.ASCII,
)
_UNBROKEN = _shape(rf"\d++(?:{_HYPHEN}\d++){{0,4}}")
_KOREAN_AREA = "(?:2|1[016-9]|[3-6][1-5]|50\\d|[78]0)"
_KOREAN_SERVICE = "15(?:22|33|44|51|55|66|77|88|99)|16(?:00|44|6[0168]|70|88)|18(?:00|11|33|55|66|77|99)"
_LONGEST_SPAN_OF_YEARS = 150
# In order of precedence: a digit belongs to the first rule that takes it.
_RULES: list[tuple[re.Pattern[str], Callable[[_Number], Value | None]]] = [
    (_shape(rf"\d{{6}}(?:{_HYPHEN}|{_SPACE})?[1-8][\d*]{{6}}"), _resident),
    (
        _shape(rf"\d{{4}}(?:(?:{_GAP}\d{{4}}){{3}}(?:-\d{{3}})?|{_GAP}\d{{6}}{_GAP}\d{{4,5}}|\d{{9,15}})"),
        _card,
    ),
    (
        _shape(
            rf"(?:\(0{_KOREAN_AREA}\){_GAP}?|(?:0|82{_GAP}?0?){_KOREAN_AREA}{_AREA_END}?)"
            rf"[1-9]\d{{2,3}}{_GAP}?\d{{4}}(?<!020\d{{8}})|010{_GAP}?\d{{4}}{_GAP}?\d{{4}}"
        ),
        _korean_phone,
    ),
    (
        _shape(rf"(?:\(0[1-9]\d{{1,3}}\){_GAP}?|0[1-9]\d{{1,3}}{_GAP}?)\d{{2,4}}{_GAP}?\d{{3,4}}"),
        _british_phone,
    ),
    (
        _shape(rf"(?:1{_GAP}?)?(?:\([2-9]\d\d\){_GAP}?|[2-9]\d\d(?:{_GAP}|/)?)\d{{3}}{_GAP}?\d{{4}}"),
        _american_phone,
    ),
    (_shape(rf"(?:{_KOREAN_SERVICE}){_HYPHEN}\d{{4}}"), _korean_service_phone),
    (_UNBROKEN, _account),
    (_shape(rf"\d{{3,6}}(?:{_SPACE}\d{{2,8}}){{2,3}}"), _account),
    (_shape(r"(?<!\d[:,/])0[1-9]\d{0,3}([ .-])\d{2,4}(?:\1\d{2,4}){1,3}(?![:,] ?\d|\1\d)"), _national_phone),
    (_shape(r"(?:\(\d{2,4}\) ?)?\d++(?:[ .-]\d++){0,4}"), _labelled_phone),
]
