"""The automatic numbers of a .doc file's paragraphs."""

import re
import struct
from typing import Any, NamedTuple

from xval.documents.readers.numerals import count_item, spelled
from xval.documents.readers.old_word.binary import read_string

_LISTS, _USES = 73, 74
_STYLES = {
    **dict(enumerate(["decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter", "ordinal"])),
    **{
        6: "cardinalText",
        7: "ordinalText",
        9: "chicago",
        10: "ideographDigital",
        18: "decimalEnclosedCircle",
    },
    **{22: "decimalZero", 23: "none", 24: "ganada", 25: "chosung", 27: "decimalEnclosedParen"},
    **{
        30: "ideographTraditional",
        37: "chineseCounting",
        41: "koreanDigital",
        42: "koreanCounting",
        255: "none",
    },
}


class _Level(NamedTuple):
    start: int
    style: str
    pattern: str  # the characters 0 to 8 stand for the numbers of those levels
    all_in_digits: bool


class _Use(NamedTuple):
    """Paragraphs name a use of a list, which may change its levels. All uses of a list count together."""

    list_id: int
    levels: dict[int, _Level]
    restarts: dict[int, int]


class Numbering:
    def __init__(self, binary: Any) -> None:
        self._uses = _uses(binary.blob(_USES), _lists(binary))
        self._counts: dict[int, dict[int, int]] = {}

    def label(self, paragraph: dict[str, Any]) -> str:
        """Counts the paragraph, so it is asked once for each, in order."""
        number, depth = paragraph.get("list", 0), paragraph.get("list_level", 0)
        if not 0 < number <= len(self._uses) or depth not in self._uses[number - 1].levels:
            return ""
        list_id, levels, restarts = self._uses[number - 1]
        counts, own = self._counts.setdefault(list_id, {}), levels[depth]
        count_item(counts, depth, lambda level: levels.get(level, own).start)
        counts[depth] = restarts.pop(depth, counts[depth])

        def shown(placeholder: re.Match[str]) -> str:
            level = levels.get(at := ord(placeholder[0]), own)
            return spelled(counts.get(at, level.start), "decimal" if own.all_in_digits else level.style)

        return re.sub("[\0-\b]", shown, own.pattern)


def _lists(binary: Any) -> dict[int, dict[int, _Level]]:
    if not (listed := binary.blob(_LISTS)):
        return {}
    (count,) = struct.unpack_from("<H", listed)
    at, lists = (
        binary._pairs[_LISTS][0] + 2 + 28 * count,
        {},
    )  # the levels follow, outside the list's own bytes
    for list_id, flags in struct.iter_unpack("<i22xBx", listed[2 : 2 + 28 * count]):
        levels: dict[int, _Level] = {}
        for depth in range(1 if flags & 1 else 9):
            levels[depth], at = _level(binary.table, at)
        lists[list_id] = levels
    return lists


def _uses(listed: bytes, lists: dict[int, dict[int, _Level]]) -> list[_Use]:
    count = int.from_bytes(listed[:4], "little")
    at, uses = 4 + 16 * count, []
    for list_id, changes in struct.iter_unpack("<i8xB3x", listed[4:at]):
        use = _Use(list_id, dict(lists.get(list_id, {})), {})
        at += 4
        for _ in range(changes):
            start, flags = struct.unpack_from("<iB", listed, at)
            at += 8
            if flags & 0x20:
                use.levels[flags & 15], at = _level(listed, at)
                start = use.levels[flags & 15].start
            if flags & 0x10:
                use.restarts[flags & 15] = start
        uses.append(use)
    return uses


def _level(record: bytes, at: int) -> tuple[_Level, int]:
    start, style, flags, *formatting_bytes = struct.unpack_from("<iBB18xBB", record, at)
    pattern, end = read_string(record, at + 28 + sum(formatting_bytes))
    return _Level(start, _STYLES.get(style, "decimal"), "" if style == 23 else pattern, bool(flags & 4)), end
