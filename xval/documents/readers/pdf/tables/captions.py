"""A table's caption and the line that gives its unit."""

import re
from collections.abc import Sequence

from xval.documents.readers.pdf.page import Box, Line, Table

CAPTION = re.compile(
    r"[<\[〈【(]?\s?(?:Table|TABLE|Tab\.|Exhibit|EXHIBIT|Schedule|Figure|FIGURE|Fig\.|Chart|표|별표|그림)"
    r"\s?[A-ZⅠ-Ⅻ]{0,4}[-–. ]?[\dⅠ-ⅫIVX][\d.–-]*+\w?+(?!\s[a-z]| ?[은는을를에과와의]\b|,)"
)
NOTE = re.compile(r"(?:Sources?|SOURCES?|Notes?|NOTES?|자료|출처|주) ?\d?\s?[:：)]")
UNIT = re.compile(
    r"[(\[]?\s?(?:단위|[Uu]nits?)\s?[:：].{1,60}|[(\[].{0,70}(?:illion|housand|er ?cent|000|%|원|명).{0,70}[)\]]"
    r"|(?:[\w$€£]{1,9} )?[Ii]n (?:[mb]illions|thousands).{0,70}"
)
_FIGURE_CAPTION = re.compile(r"\W*(?:Fig|FIG|Chart|그림)")
_MOST_LINES = 5


def caption_of(table: Table, lines: Sequence[Line]) -> list[Line]:
    """The lines from "Table 3" down to the table, or else such lines under it, and any unit's line."""
    box, upright = table.box, table.turn % 2 == 0
    near = [
        line
        for line in lines
        if line.upright == upright and box.bottom - 12 * line.size < line.baseline < box.top + 12 * line.size
    ]
    column: list[Box | Line] = [
        box,
        *(line for line in near if line.left < box.right and box.left < line.right),
    ]
    left, right = min(one.left for one in column), max(one.right for one in column)
    own = [line for line in near if line.left < right and left < line.right]
    above = _close_together(sorted((line for line in own if line.baseline > box.top), key=_height), box.top)
    for count, line in enumerate(above, 1):
        if _is_caption(line):
            return sorted(above[:count], key=lambda line: (-round(line.baseline / 3), line.left))
    below = sorted((line for line in own if line.baseline < box.bottom), key=_height, reverse=True)
    below = _close_together(below, box.bottom)
    units = [line for line in above[:1] if UNIT.fullmatch(line.text.strip())]
    if not below or not _is_caption(below[0]):
        return []
    return _close_together(below, below[0].baseline, 1.35) + units


def _height(line: Line) -> float:
    return line.baseline


def _is_caption(line: Line) -> bool:
    return bool(CAPTION.match(line.text)) and not _FIGURE_CAPTION.match(line.text)


def _close_together(lines: Sequence[Line], height: float, widest: float = 3.2) -> list[Line]:
    found: list[Line] = []
    for line in lines[:_MOST_LINES]:
        if abs(line.baseline - height) > widest * line.size:
            break
        found.append(line)
        height = line.baseline
    return found
