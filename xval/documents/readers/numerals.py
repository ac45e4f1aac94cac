"""The numbers of automatic lists, which documents draw but do not store."""

from collections.abc import Callable

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    "lowerLetter": _LATIN,
    "upperLetter": _LATIN.upper(),
    "lowerGreek": "αβγδεζηθικλμνξοπρστυφχψω",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "circledGanada": "㉮㉯㉰㉱㉲㉳㉴㉵㉶㉷㉸㉹㉺㉻",
    "circledChosung": "㉠㉡㉢㉣㉤㉥㉦㉧㉨㉩㉪㉫㉬㉭",
    "circledLowerLetter": "".join(map(chr, range(ord("ⓐ"), ord("ⓩ") + 1))),
    "circledUpperLetter": "".join(map(chr, range(ord("Ⓐ"), ord("Ⓩ") + 1))),
    "chicago": "*†‡§",
}
# Past their end, these go on in digits.
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "koreanDigital": "일이삼사오육칠팔구",
    "koreanCounting": "일이삼사오육칠팔구십",
    "chineseCounting": "一二三四五六七八九十",
    "ideographDigital": "一二三四五六七八九",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "cardinalText": ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"],
    "ordinalText": [
        "First",
        "Second",
        "Third",
        "Fourth",
        "Fifth",
        "Sixth",
        "Seventh",
        "Eighth",
        "Ninth",
        "Tenth",
    ],
}
LIST_STYLES = {  # by their names in CSS
    **dict.fromkeys(("none", "disc", "circle", "square"), "none"),
    **dict.fromkeys(("lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "upperLetter"),
    **{"decimal": "decimal", "decimal-leading-zero": "decimalZero", "lower-greek": "lowerGreek"},
    **{"lower-roman": "lowerRoman", "upper-roman": "upperRoman"},
    **{"hangul": "ganada", "hangul-consonant": "chosung", "korean-hangul-formal": "koreanCounting"},
}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def spelled(number: int, style: str) -> str:
    """The number in a style as Word names it, such as "lowerRoman" or "ganada". Others give digits."""
    if style in _ALPHABETS and 0 < number < 500:
        rounds, index = divmod(number - 1, len(_ALPHABETS[style]))
        return _ALPHABETS[style][index] * (rounds + 1)
    if 0 < number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if style.endswith("Roman") and 0 < number < 4000:
        roman = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            roman += letters * times
        return roman.upper() if style == "upperRoman" else roman
    if style == "ordinal":
        ending = "" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
        return f"{number}{ending or 'th'}"
    return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)


def count_item(counts: dict[int, int], depth: int, start: Callable[[int], int]) -> None:
    """Counts the next item of a list with levels. Deeper levels begin anew, and skipped ones count as begun."""
    for level in [level for level in counts if level > depth]:
        del counts[level]
    for level in range(depth):
        counts.setdefault(level, start(level))
    counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
