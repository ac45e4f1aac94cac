"""Whether the words call an amount a profit or a loss, and what a table's minus sign means."""

import re

_WORD = (
    r"(?:(?P<good>\b(?:profits?|gains?|surplus|inflows?|(?<=tax )(?:credit|benefit)|income(?! tax)|earnings|earned)\b"
    r"|이익|흑자|유입|수익|순익)"
    r"|\b(?:loss(?:es)?|lost|deficit|shortfall|outflows?|charges?|expenses?)\b|손실|적자|유출|비용|손해)"
)
_ANY_WORD = re.compile(_WORD)
_LINK = "of|was|were|is|at|to|came|stood|amounted|totall?(?:ed|ing)|reached|hit|for|in|the|year|quarter|fiscal|\\d{4}"
_WORD_BEFORE = re.compile(rf"{_WORD}(?:(?: (?:{_LINK})){{0,6}}|액?[은는이가을를도]?) \Z")
_WORD_AFTER = re.compile(
    rf"(?: (?:in|of))?(?: (?:net|operating|pre-?tax|annual|quarterly|cash|income|tax))* {_WORD}"
)
_KOREAN_AFTER = re.compile(
    rf"(?:의| 규모의)? (?:[가-힣]{{1,2}}[^\W을를과와고며] )?[가-힣]{{0,3}}?{_WORD}(?![은는률])"
)
_BRACKETED = re.compile(r"\(([a-z가-힣 ]+)\)")
_TABLE_WORDS = {"benefit": 1, "credit": 1, "provided by": 1, "used in": -1, "used for": -1, "provision": -1}
_SIGNED_MEASURE = re.compile(
    r"profit|income|earnings|result|margin|growth|change|cash|balance|\bnet\b|return|equity|ebit|eps|temperature"
    r"|이익|손익|수지|증감|성장|흐름|기온"
)
_ONLY_OUTGOING = re.compile(r"(?!.*(?:provided|from|\()).*\b(?:used|paid)\b.*")
_SAYS_NEGATIVE = re.compile(
    r"\b(?:loss|lost|los[ei]|deficit|shortfall|outflow|charge|expense|cost"
    r"|negative|minus|below zero|used|us[ei]|spen[dt]"
    r"|pa(?:id|y)|burn|in the red|fell|fall|drop|declin|decreas"
    r"|shr[aiu]nk|contract|reduc|cut|down|lower|benefit|credit)"
    r"|손실|적자|유출|비용|마이너스|영하|감소|하락|줄|지출|사용|지급|역성장|썼"
)


def polarity_around(before: str, after: str) -> int:
    """1 for "a profit of $5m", -1 for "a $5m loss", and 0 where the words beside the amount say neither."""
    return _polarity(_WORD_AFTER.match(after) or _KOREAN_AFTER.match(after) or _WORD_BEFORE.search(before))


def polarity_in_row(label: str, negative: bool) -> int:
    """In the row "Profit (loss)", brackets mark a loss. In "Tax expense (benefit)", they mark a benefit."""
    for words in _BRACKETED.findall(label):
        if in_brackets := _TABLE_WORDS.get(words) or _polarity(_ANY_WORD.search(words)):
            return in_brackets if negative else -in_brackets
    polarities = {_polarity(word) for word in _ANY_WORD.finditer(label)}
    if len(polarities) != 1:
        return 0
    return -1 if negative else polarities.pop()


def is_deduction(label: str) -> bool:
    """Whether a negative number in this row is merely subtracted, as "Options exercised" are."""
    return not _SIGNED_MEASURE.search(label) or bool(_ONLY_OUTGOING.fullmatch(label))


def speaks_of_a_negative(text: str) -> bool:
    return bool(_SAYS_NEGATIVE.search(text))


def _polarity(word: re.Match[str] | None) -> int:
    if not word:
        return 0
    return 1 if word["good"] else -1
