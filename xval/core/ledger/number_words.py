"""The values of English and Korean number words."""

from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


WORDS = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen", 0),
    **_numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13),
    **_numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10),
}
_MONTH_NAMES = _numbered(
    "january february march april may june july august september october november december", 1
)
MONTHS = _MONTH_NAMES | {name[:3]: number for name, number in _MONTH_NAMES.items()} | {"sept": 9}
NATIVE = {
    **_numbered("한 두 세 네 다섯 여섯 일곱 여덟 아홉", 1),
    **_numbered("열 스물 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10),
    "스무": 20,
}
_SINO = _numbered("일 이 삼 사 오 육 칠 팔 구", 1)
VALUES = WORDS | ORDINALS | NATIVE | _SINO
SCALES = {
    **{"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7},
    **{
        "billion": 10**9,
        "trillion": 10**12,
        "k": 10**3,
        "m": 10**6,
        "mn": 10**6,
        "mm": 10**6,
        "b": 10**9,
        "bn": 10**9,
    },
    **{"tn": 10**12, "십": 10, "백": 100, "천": 10**3, "만": 10**4, "억": 10**8, "조": 10**12},
}
# A source can state a number in words that, in a claim, would hardly be a figure.
IMPLIED = {
    **ORDINALS,
    **{
        "one": 1,
        "once": 1,
        "single": 1,
        "twice": 2,
        "both": 2,
        "double": 2,
        "doubled": 2,
        "two": 2,
        "pair": 2,
        "couple": 2,
        "duo": 2,
        "trio": 3,
    },
    **{"triple": 3, "tripled": 3, "decade": 10, "dozen": 12, "half": 50, "century": 100, "hundred": 100},
    **_numbered("하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉", 1),
    **_numbered("하루 이틀 사흘 나흘 닷새 엿새", 1),
    **{"첫": 1, "열흘": 10, "보름": 15, "절반": 50},
}
