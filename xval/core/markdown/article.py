"""The headings, paragraphs, list items and tables of a draft, as stretches of its displayed text."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from xval.core.markdown.display import display
from xval.core.markdown.markers import LIST_NUMBER
from xval.core.markdown.shown import Shown
from xval.core.source import Span

Kind = Literal["title", "heading", "paragraph", "item", "quote", "table"]

_LINE = re.compile(r"^[^\S\n]*+(\S(?:.*\S)?)", re.MULTILINE)
_ITEM = re.compile(rf"[•◦▪‣○●□■◇◆▶]|\(?{LIST_NUMBER} ")
_LOWER_HEADING = re.compile("##|<[hH][2-6]")
_QUOTE_MARK = re.compile(r"(?:> ?)++")
_CELL_EDGE = re.compile(r"[|\t]")
_WORDS = re.compile(r"\S(?:.*\S)?")


class Block(NamedTuple):
    kind: Kind
    rows: list[list[Span]]  # a table's cells; any other block is one row of one cell


@lru_cache(maxsize=4)
def blocks_of(draft: str) -> list[Block]:
    shown, _, headings = display(draft)
    heading_starts = {heading.start for heading in headings}
    blocks: list[Block] = []
    for run in _runs(shown.text):
        for has_cells, group in groupby(((line, _cells(draft, shown, line)) for line in run), _has_cells):
            lines = list(group)
            if has_cells and len(lines) > 1:
                blocks.append(Block("table", [cells for _, cells in lines]))
            else:
                blocks += _prose(draft, shown, [line for line, _ in lines], heading_starts)
    return blocks


def cut_at_cells(draft: str, span: Span) -> list[Span]:
    """The parts of a stretch of the displayed text that lie in one block or cell each."""
    cells = _all_cells(draft)
    first = bisect_right(cells, span.start, key=lambda cell: cell.end)
    last = bisect_left(cells, span.end, key=lambda cell: cell.start)
    return [Span(max(start, span.start), min(end, span.end)) for start, end in cells[first:last]]


@lru_cache(maxsize=4)
def _all_cells(draft: str) -> list[Span]:
    return [cell for block in blocks_of(draft) for row in block.rows for cell in row if cell.start < cell.end]


def _runs(text: str) -> list[list[Span]]:
    """Lines, grouped where no blank line parts them."""
    runs: list[list[Span]] = []
    for match in _LINE.finditer(text):
        line = Span(*match.span(1))
        if runs and text.count("\n", runs[-1][-1].end, line.start) == 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _cells(draft: str, shown: Shown, line: Span) -> list[Span]:
    edges = [match.start() for match in _CELL_EDGE.finditer(shown.text, *line)]
    edges = [at for at in edges if not draft.endswith(("\\|", "\\\t"), 0, shown.ends[at])]
    cuts = zip([line.start, *(at + 1 for at in edges)], [*edges, line.end], strict=True)
    return [
        Span(*words.span()) if (words := _WORDS.search(shown.text, start, end)) else Span(start, start)
        for start, end in cuts
    ]


def _has_cells(line: tuple[Span, list[Span]]) -> bool:
    return len(line[1]) > 1


def _prose(draft: str, shown: Shown, lines: list[Span], heading_starts: set[int]) -> list[Block]:
    """A line with no mark of its own goes on with the paragraph, item or quotation before it."""
    blocks: list[Block] = []
    for start, end in lines:
        if start in heading_starts:
            opening = draft.rfind("\n", 0, shown.starts[start]) + 1, shown.starts[start]
            kind: Kind = "heading" if _LOWER_HEADING.search(draft, *opening) else "title"
        elif draft[shown.starts[start]] == ">" and (mark := _QUOTE_MARK.match(shown.text, start, end)):
            kind, start = "quote", mark.end()
        else:
            kind = "item" if _ITEM.match(shown.text, start, end) else "paragraph"
        if kind == "paragraph" and blocks and blocks[-1].kind not in ("title", "heading"):
            kind, [[(start, _)]] = blocks.pop()
        blocks.append(Block(kind, [[Span(start, end)]]))
    return blocks
