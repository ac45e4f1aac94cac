"""The clause numbers that Word draws but does not store, and the styles that number or hide text."""

import re
from collections.abc import Iterator
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def _value(element: Any, *path: str) -> str | None:
    """None where the setting is absent. A switch that is merely present is on."""
    for tag in path:
        if element is None:
            return None
        element = next(element.iterchildren(W + tag), None)
    return None if element is None else str(element.get(f"{W}val", "1"))


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def lineage(self, name: str | None) -> Iterator[Any]:
        for _ in range(20):  # a damaged file may base a style on itself
            if name not in self._styles:
                return
            yield self._styles[name]
            name = _value(self._styles[name], "basedOn")

    def hides(self, run: Any) -> bool:
        paragraph = next(run.iterancestors(f"{W}p"), None)
        holders = (
            run,
            *self.lineage(_value(run, "rPr", "rStyle")),
            *self.lineage(_value(paragraph, "pPr", "pStyle")),
        )
        return _first(holders, "rPr", "vanish") in ("1", "true", "on")


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {item.get(f"{W}numId"): item for item in root.iter(f"{W}num")}
        self._designs = {item.get(f"{W}abstractNumId"): item for item in root.iter(f"{W}abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._restarted: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Any) -> str:
        """The paragraph's number, such as "12.3" or "(b)". Call it on each paragraph in order."""
        holders = (paragraph, *self._styles.lineage(_value(paragraph, "pPr", "pStyle")))
        list_id = _first(holders, "pPr", "numPr", "numId")
        if list_id not in self._lists or not any(
            text.text for text in paragraph.xpath(_SHOWN, namespaces=_NS)
        ):
            return ""
        depth = int(_first(holders, "pPr", "numPr", "ilvl") or 0)
        own = self._lists[list_id]
        design = _value(own, "abstractNumId")
        levels = {
            int(level.get(f"{W}ilvl", 0)): level
            for holder in (self._designs.get(design, own), own)
            for level in holder.iter(f"{W}lvl")
        }
        # Lists that share a design count on together, unless one restarts.
        counts = {at: count for at, count in self._counts.get(design, {}).items() if at <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels.get(depth))
        restart = _value(own.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = int(restart)
        self._counts[design] = counts
        if _value(levels.get(depth), "numFmt") == "bullet":
            return "•"

        def number(match: re.Match[str]) -> str:
            level = levels.get(int(match[1]) - 1)
            style = "decimal" if _value(levels.get(depth), "isLgl") == "1" else _value(level, "numFmt")
            return _spelled(counts.setdefault(int(match[1]) - 1, _start(level)), style or "decimal")

        return re.sub(r"%(\d)", number, _value(levels.get(depth), "lvlText") or "")


_NS = {"w": W[1:-1]}
_SHOWN = ".//w:t[not(ancestor::w:moveFrom or ancestor::w:del)]"


def _first(holders: tuple[Any, ...], *path: str) -> str | None:
    return next((value for holder in holders if (value := _value(holder, *path)) is not None), None)


def _start(level: Any) -> int:
    return int(_value(level, "start") or 1)


def _spelled(number: int, style: str) -> str:
    if style in _ALPHABETS and 0 < number < 100:
        rounds, index = divmod(number - 1, len(_ALPHABETS[style]))
        return _ALPHABETS[style][index] * (rounds + 1)
    if style.endswith("Roman") and 0 < number < 90:
        tens = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx")[number // 10]
        roman = tens + _ROMAN_UNITS[number % 10]
        return roman.upper() if style == "upperRoman" else roman
    return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
