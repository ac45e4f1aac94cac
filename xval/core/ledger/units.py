"""The currency and the unit that stand beside a number."""

import re
from typing import NamedTuple

from xval.core.evidence.boundaries import PARTICLE
from xval.core.ledger.amount import PEOPLE, PERCENT, POINTS, THINGS, TIMES

BASIS_POINTS = "basis points"
DOLLAR = "$"  # of any country
_DOLLARS = {
    "USD": r"u\.?s\.? ?\$|usd|u\.?s\.? dollars?|미국 ?달러|미화",
    "TWD": r"nt\$|ntd|twd|(?:nt|(?:new )?taiwan) dollars?|(?:신 ?)?(?:대만|타이완) ?달러",
    "AUD": r"au?\$|aud|australian dollars?|호주 ?달러",
    "CAD": r"ca?\$|cdn\$|canadian dollars?|캐나다 ?달러",
    "HKD": r"hk\$|hkd|hong kong dollars?|홍콩 ?달러",
    "SGD": r"s\$|sgd|singapore dollars?|싱가포르 ?달러",
    "NZD": r"nz\$|nzd|new zealand dollars?|뉴질랜드 ?달러",
}
_CURRENCIES = _DOLLARS | {
    DOLLAR: r"\$|dollars?|달러|불",
    "EUR": r"€|euros?|eur|유로",
    "GBP": r"£|gbp|(?:british )?pounds?(?: sterling)?|파운드",
    "KRW": r"₩|krw|(?:(?:south )?korean )?won(?! (?:the|an?|their|his|her|its|by|in \d)\b)|원",
    "JPY": r"jpy|(?:japanese )?yen|엔",
    "CNY": r"rmb|cny|(?:chinese )?yuan|renminbi|위안",
    "¥": "¥",  # yen or yuan
    "INR": r"₹|inr|rs\.?|rupees?|루피",
    "CHF": r"chf|(?:swiss )?francs?|(?:스위스 ?)?프랑",
    "DKK": r"dkk|danish kron(?:e|er)|덴마크 ?크로네",
    "SEK": r"sek|(?:swedish )?kron(?:a|or)|(?:스웨덴 ?)?크로나",
    "NOK": r"nok|norwegian kron(?:e|er)|노르웨이 ?크로네",
}
_AMBIGUOUS = {DOLLAR: {DOLLAR, *_DOLLARS}, "¥": {"JPY", "CNY"}}
CENTS = "cents"
# The first that fits is taken, so "percentage points" stands before "percent".
_UNITS = {
    POINTS: r"(?:%|percent(?:age)?|per cent|퍼센트)[ -]?(?:points?|pts?|p|포인트)|pp|ppts?|points?|pts|포인트",
    BASIS_POINTS: r"basis[ -]points?|bps?",
    PERCENT: r"%|percent|per[ -]cent|pct|퍼센트|프로",
    TIMES: r"times|fold|x|배",
    CENTS: r"cents?|¢|센트|pence|펜스",
    PEOPLE: r"people|persons?|workers?|employees?|men|women|children|명|사람",
    "year": r"years?|yrs?|년간?|개년|세|살|해",
    "month": r"months?|개월간?|달",
    "week": r"weeks?|주일|주간",
    "day": r"days?|일간?",
    "hour": r"hours?|hrs?|시간",
    "minute": r"minutes?|mins?|분간?",
    "second": r"seconds|초",
    "square km": r"(?:square|sq\.?)[ -](?:kilomet(?:er|re)s?|km)|km[²2]|㎢|제곱킬로미터",
    "square metre": r"(?:square|sq\.?)[ -](?:met(?:er|re)s?|m)|m[²2]|㎡|(?:제곱|평방) ?미터",
    "square foot": r"(?:square|sq\.?)[ -](?:foot|feet|ft)|(?:제곱|평방) ?피트",
    "acre": r"acres?|에이커",
    "hectare": r"hectares?|ha|헥타르",
    "km": r"kilomet(?:er|re)s?|km|kph|㎞|킬로미터",
    "mile": r"miles?|mph|마일",
    "metre": r"met(?:er|re)s?|미터",
    "cm": r"centimet(?:er|re)s?|cm|㎝|센티미터",
    "foot": r"foot|feet|ft|피트",
    "inch": r"inch(?:es)?|인치",
    "tonne": r"(?:metric )?ton(?:ne)?s?|톤",
    "kg": r"kilo(?:gram)?s?|kg|㎏|킬로그램",
    "gram": r"grams?|그램",
    "mg": r"milligrams?|mg|㎎|밀리그램",
    "litre": r"lit(?:er|re)s?|리터",
    "gallon": r"gallons?|갤런",
    "celsius": r"° ?c|℃|degrees celsius",
    "fahrenheit": r"° ?f|℉|degrees fahrenheit",
    "MW": r"megawatts?|mw|메가와트",
    "GW": r"gigawatts?|gw|기가와트",
}
TIME_UNITS = {"year", "month", "week", "day", "hour", "minute", "second"}
_SUFFIX = (
    "가량|정도|쯤|어치|짜리|대|꼴|째|치|선|수준|규모|이상|이하|미만|초과|넘|증가|감소|늘|줄|상승|하락|[였이]"
)
_WORD_END = rf"(?:(?<![a-z가-힣])|(?<=[a-z])(?![a-z])|(?<=[가-힣])(?={PARTICLE}{{0,3}}(?![가-힣])|{_SUFFIX}))"


def _one_of(table: dict[str, str]) -> str:
    return "(?:" + "|".join(f"({pattern})" for pattern in table.values()) + ")"


CURRENCY = "(?:" + "|".join(_CURRENCIES.values()) + ")"
# A currency's name follows its number. Before one, it is another word: "won 3 games".
_CURRENCY_BEFORE = re.compile(
    rf"(?:(?<![a-z])|(?![a-z]))(?!won|pound|euro|dollar|franc|yen|yuan|[가-힣]){_one_of(_CURRENCIES)} ?[-(]?\Z"
)
_CURRENCY_AFTER = re.compile(rf"\)?여? ?(?![$€£¥₩] ?\(?\d){_one_of(_CURRENCIES)}{_WORD_END}")
_CURRENCY_ANYWHERE = re.compile(
    rf"(?:(?<![a-z가-힣])|(?<=[천만억조])|(?![a-z가-힣])){_one_of(_CURRENCIES)}(?:{_WORD_END}|(?=(?:k|m|mn|bn)\b))"
)
_UNIT = re.compile(rf"\)?여?[ -]?{_one_of(_UNITS)}{_WORD_END}")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_COUNTED = re.compile(
    r" (?!(?:lbs|was|has|plus|thus|this|its|his|versus|vs|across|less|loss|is|as|us|gross|towards|says)\b)[a-z]+s\b"
    rf"|여? ?(?:개|건|곳|대|주|채|척|권|마리|가구|표|회|차례){_WORD_END}"
)


class Marks(NamedTuple):
    """`before` and `after` count the characters on each side of the number that belong to the amount."""

    currencies: frozenset[str]
    unit: str
    before: int
    after: int


def marks_around(before: str, after: str) -> Marks:
    """Reads the lower-case text on each side of a number."""
    leading, trailing = _CURRENCY_BEFORE.search(before[-12:]), _CURRENCY_AFTER.match(after)
    if leading:
        currencies = _currencies(leading) & _currencies(trailing) if trailing else frozenset()
        return Marks(currencies or _currencies(leading), "", len(leading[0]), 0)
    if trailing:
        return Marks(_currencies(trailing), "", 0, trailing.end())
    if unit := _UNIT.match(after):
        name = _name(_UNITS, unit)
        return Marks(frozenset(), name, 0, 0 if name == PEOPLE and unit[0].isascii() else unit.end())
    if ordinal := _ORDINAL.match(after):
        return Marks(frozenset(), "", 0, ordinal.end())
    return Marks(frozenset(), THINGS if _COUNTED.match(after) else "", 0, 0)


def currencies_in(heading: str) -> frozenset[str]:
    return frozenset().union(*map(_currencies, _CURRENCY_ANYWHERE.finditer(heading)))


def _currencies(match: re.Match[str]) -> frozenset[str]:
    name = _name(_CURRENCIES, match)
    return frozenset(_AMBIGUOUS.get(name, {name}))


def _name(table: dict[str, str], match: re.Match[str]) -> str:
    return list(table)[(match.lastindex or 1) - 1]
