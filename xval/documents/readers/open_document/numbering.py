"""The automatic numbers of lists and headings."""

import re
from typing import Any

from xval.documents.readers.numerals import count_item, spelled
from xval.documents.readers.open_document.package import Package, attribute, count, named, tag_of

_STYLES = {  # by the first sign of the format
    **{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "0": "decimalZero"},
    **{"가": "ganada", "ㄱ": "chosung", "㉮": "circledGanada", "㉠": "circledChosung", "일": "koreanDigital"},
    **{"①": "decimalEnclosedCircle", "α": "lowerGreek", "一": "chineseCounting", "": "none"},
}


class Numbering:
    """Each list and heading is counted once, in order."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._outline = next(package.styles.iter(named("text:outline-style")), None)
        self._counts: dict[tuple[str, str], dict[int, int]] = {}  # by a list's id, and by its style

    def open_list(self, element: Any) -> dict[int, int]:
        """The counts of an outermost list, which may go on from an earlier one."""
        by_style = ("style", attribute(element, "text:style-name"))
        goes_on = attribute(element, "text:continue-numbering") == "true"
        counts = self._counts.get(
            by_style if goes_on else ("id", attribute(element, "text:continue-list", "?")), {}
        )
        self._counts[by_style] = self._counts["id", attribute(element, "xml:id")] = counts
        return counts

    def item_label(self, item: Any, style: str, counts: dict[int, int], depth: int) -> str:
        definition = self._package.definition("text:list-style", style)
        return _label(self._outline if definition is None and style else definition, item, counts, depth)

    def heading_label(self, heading: Any) -> str:
        own_list = self._package.setting(
            "paragraph", attribute(heading, "text:style-name"), "style:list-style-name"
        )
        if own_list == "" or attribute(heading, "text:is-list-header") == "true":
            return ""
        counts = self._counts.setdefault(("style", "Outline"), {})
        return _label(self._outline, heading, counts, min(count(heading, "text:outline-level"), 10) - 1)


def _label(definition: Any, item: Any, counts: dict[int, int], depth: int) -> str:
    levels = {count(level, "text:level") - 1: level for level in ([] if definition is None else definition)}
    if (own := levels.get(depth)) is None:
        return ""
    count_item(counts, depth, lambda level: count(levels.get(level, own), "text:start-value"))
    counts[depth] = count(item, "text:start-value", counts[depth])
    if tag_of(own).endswith(("bullet", "image")):
        return ""
    shown = range(max(0, depth + 1 - count(own, "text:display-levels")), depth + 1)
    numbers = ".".join(f"%{level + 1}%" for level in shown) if attribute(own, "style:num-format") else ""
    pattern = attribute(own, "loext:num-list-format") or (
        attribute(own, "style:num-prefix") + numbers + attribute(own, "style:num-suffix")
    )

    def number(placeholder: re.Match[str]) -> str:
        level = int(placeholder[1]) - 1
        style = _STYLES.get(attribute(levels.get(level, own), "style:num-format")[:1], "decimal")
        return spelled(counts.get(level, 1), style)

    return re.sub(r"%(\d{1,2})%", number, pattern)
