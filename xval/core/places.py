"""Where an offset lies in a source, in the words that a person would use to look it up."""

import re
from bisect import bisect_right
from functools import lru_cache

from xval.core.source import Cue, Source
from xval.core.text.clauses import clause_at
from xval.core.translation import say, to_say

BESIDE_ROWS = "[beside the rows]"  # the line before a sheet's text boxes and charts, which stand in no row

_PAGES = {
    "page": to_say("page {number}"),
    "slide": to_say("slide {number}"),
    "sheet": to_say("sheet {number}"),
}
_HEADING_CHARACTERS = 60
_ROW_JUMP = re.compile(r"\n\[row (\d+)\]\n")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_MARKDOWN_HEADING = re.compile(r"\n#{1,6}[ \t]+(.+)")
_TABLE_REACH = 50_000


def place_of(source: Source, offset: int) -> str:
    """For example 'page 3, paragraph 2, clause 12.3(b)', 'sheet 1, row 14', 'slide 2' or 'Kim, at 12:05'."""
    text = source.text
    offset = max(0, min(offset, len(text) - 1))
    if source.cues:
        return _moment(source.cues[max(0, bisect_right(source.cues, offset, key=lambda cue: cue.start) - 1)])
    page = source.page_at(offset)
    start = source.page_starts[page - 1] if page else 0
    place = [say(_PAGES[source.page_unit], number=page)] if page else []
    if source.page_unit == "sheet":
        row = _sheet_row(text, start, offset, first_row=0 if page else 1)  # a sheet opens with its name
        return ", ".join([*place, say("row {number}", number=row)] if row else place)
    in_table = [say("table row {number}", number=row)] if (row := _table_row(text, offset)) else []
    if source.page_unit == "slide":
        return ", ".join(place + in_table)
    place += [say("paragraph {number}", number=_paragraph(text, start, offset)), *in_table]
    heading_start, heading = _heading(source, offset)
    clause = clause_at(text, offset, heading_start)
    number = clause.removeprefix("clause ")
    if clause and not heading.replace(". ", " ").startswith(f"{number} "):
        place.append(clause if number == clause else say("clause {number}", number=number))
    elif heading:
        short = heading if len(heading) <= _HEADING_CHARACTERS else heading[:_HEADING_CHARACTERS] + "…"
        place.append(say('under "{heading}"', heading=short))
    return ", ".join(place)


def row_jump(row: int) -> str:
    """The line that stands for a long run of empty rows before `row`."""
    return f"[row {row}]"


def _moment(cue: Cue) -> str:
    """With the time as a player shows it."""
    minutes, seconds = divmod(int(cue.seconds), 60)
    time = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
    return (
        say("{speaker}, at {minute}", speaker=cue.speaker, minute=time)
        if cue.speaker
        else say("at {minute}", minute=time)
    )


def _sheet_row(text: str, start: int, offset: int, first_row: int) -> int:
    """0 outside the rows."""
    if text.find(f"\n{BESIDE_ROWS}\n", start, offset + len(BESIDE_ROWS) + 1) >= 0:
        return 0
    if jump := _ROW_JUMP.match(text, max(start, text.rfind("\n[row ", start, offset))):
        start, first_row = jump.end(), int(jump[1])
    return first_row + text.count("\n", start, offset)


def _paragraph(text: str, start: int, offset: int) -> int:
    starts = _paragraph_starts(text)
    return 1 + bisect_right(starts, offset) - bisect_right(starts, start)


@lru_cache(maxsize=8)  # asked again at each key press
def _paragraph_starts(text: str) -> list[int]:
    """Of each paragraph but the first. Blank lines part them; in a text that has none, each line is one."""
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    breaks = _PARAGRAPH_BREAK if _PARAGRAPH_BREAK.search(text, first, last) else re.compile("\n")
    return [match.end() for match in breaks.finditer(text, first, last)]


def _table_row(text: str, offset: int) -> int:
    """0 outside a table, and in one too long to count back through."""
    end = text.find("\n", offset)
    start = max(0, offset - _TABLE_REACH)
    lines = text[start : end if end >= 0 else len(text)].rpartition("\n\n")[2].split("\n")
    rows = 0
    for line in reversed(lines):
        if " | " not in f" {line} " and not line.startswith("|"):
            return rows
        rows += not ("--" in line and _TABLE_RULE.fullmatch(line))
    return rows if not start or "\n\n" in text[start:offset] else 0


def _heading(source: Source, offset: int) -> tuple[int, str]:
    headings = source.headings or _markdown_headings(source.text)
    index = bisect_right(headings, offset, key=lambda heading: heading[0])
    return headings[index - 1] if index else (0, "")


@lru_cache(maxsize=8)
def _markdown_headings(text: str) -> tuple[tuple[int, str], ...]:
    return tuple(
        (match.start(), match[1].strip("# \t\r")) for match in _MARKDOWN_HEADING.finditer("\n" + text)
    )
