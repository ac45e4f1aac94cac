"""The clause numbers and bullets that Word draws but does not store."""

import re
from collections import defaultdict
from typing import Any

from xval.documents.readers.numerals import count_item, spelled
from xval.documents.readers.office.package import is_on
from xval.documents.readers.symbols import CHECKED, UNCHECKED, as_drawn
from xval.documents.readers.trees import Item
from xval.documents.readers.word.styles import Styles, W, first_value, run_settings, value_of

_TELLING_BULLETS = (CHECKED, UNCHECKED, "☑", "✗", "※")


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {item.get(f"{W}numId"): item for item in root.iter(f"{W}num")}
        self._designs = {item.get(f"{W}abstractNumId"): item for item in root.iter(f"{W}abstractNum")}
        # Lists that share a design count on together, unless one restarts.
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str | None, int]] = set()

    def item(self, paragraph: Any, style: str | None) -> Item | None:
        """None for a paragraph outside any list. Call it on each paragraph in order."""
        holders = (paragraph, *self._styles.lineage(style))
        list_id = first_value(holders, "pPr", "numPr", "numId")
        if list_id not in self._lists:
            return None
        own = self._lists[list_id]
        design = self._design_of(own)
        levels = {
            int(level.get(f"{W}ilvl", 0)): level
            for holder in (self._designs.get(design, own), own)
            for level in holder.iter(f"{W}lvl")
        }
        by_style = (at for at, level in levels.items() if style and value_of(level, "pStyle") == style)
        depth = min(int(first_value(holders, "pPr", "numPr", "ilvl") or next(by_style, 0)), 8)
        if (level := levels.get(depth)) is None:
            return None
        counts = self._counts[design]
        # A level may count on through the items above it, as the articles of a statute do through chapters.
        going_on = {
            at: n
            for at, n in counts.items()
            if at > depth >= int(value_of(levels.get(at), "lvlRestart") or at)
        }
        count_item(counts, depth, lambda at: int(value_of(levels.get(at), "start") or 0))
        counts.update(going_on)
        restart = value_of(own.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = int(restart)
        form = value_of(level, "lvlText") or ""
        if value_of(level, "numFmt") == "bullet":
            mark = as_drawn(form, run_settings(level).get("rFonts"))
            return Item(mark if mark in _TELLING_BULLETS else "•", depth, False)

        def number(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            style = "decimal" if is_on(value_of(level, "isLgl")) else value_of(levels.get(at), "numFmt")
            return spelled(counts.get(at, 1), style or "decimal")

        return Item(re.sub(r"%(\d)", number, form), depth, True)

    def _design_of(self, own: Any) -> str | None:
        """A design may only point to a list style, whose own list has the levels."""
        design = value_of(own, "abstractNumId")
        style = self._styles.lineage(value_of(self._designs.get(design), "numStyleLink"))
        return (
            value_of(self._lists.get(first_value(style, "pPr", "numPr", "numId")), "abstractNumId") or design
        )
