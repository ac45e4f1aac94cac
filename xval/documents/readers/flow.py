"""Builds a tree from .doc and RTF, which store no tree: text runs on, and marks end its paragraphs, cells and rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from xval.core.source import LeftOut
from xval.documents.layout import require_short_enough
from xval.documents.readers import symbols, trees
from xval.documents.readers.flow_tables import CellShape, Row, write_table

_DEEPEST_TABLE = 20


@dataclass
class _Table:
    """One that is still being read."""

    cell: Any = field(default_factory=trees.new_tree)
    cells: list[Any] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


class Flow:
    """The body, a note or a text box. A `depth` counts the tables that a paragraph stands in."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.label = ""  # the automatic number of the paragraph that is being read
        self._tables: list[_Table] = []
        self._paragraph = trees.new_tree()
        self._runs: list[tuple[str, str, str]] = []
        self._boxes: list[Any] = []
        self._length = 0

    @property
    def paragraph(self) -> Any:
        """The one that is being read, with its text so far."""
        for (link, shift), runs in groupby(self._runs, lambda run: run[1:]):
            trees.add_text(self._paragraph, with_pairs_joined("".join(run[0] for run in runs)), link, shift)
        self._runs.clear()
        return self._paragraph

    def add(self, text: str, link: str = "", shift: str = "") -> None:
        self._runs.append((text, link, shift))
        self._length += len(text)
        require_short_enough(self._length)

    def leave_out(self, kind: LeftOut) -> None:
        trees.leave_out(self.paragraph, kind)

    def leave_out_words(self, text: str, is_hidden: bool) -> None:
        """Hidden or struck ones. Tracked deletions are no part of the document, and need no mention."""
        if text.strip():
            trees.leave_out_words(self.paragraph, LeftOut.HIDDEN_PARTS if is_hidden else LeftOut.STRUCK_TEXT)

    def text_box(self) -> "Flow":
        """Its paragraphs follow the one that is being read."""
        self._boxes.append(box := trees.add(trees.new_tree(), "div"))
        return Flow(box)

    def end_paragraph(self, depth: int, heading_level: int = 0) -> None:
        paragraph, holder = self.paragraph, self._holder(depth)
        paragraph.tag = f"h{min(heading_level, 6)}" if heading_level and not depth else "p"
        if paragraph.text_content().strip() and re.search(r"[^\W_]", self.label):  # a bullet says nothing
            trees.set_label(paragraph, " ".join(with_pairs_joined(self.label).split()))
        holder.extend([paragraph, *self._boxes] if paragraph.text or len(paragraph) else self._boxes)
        self._paragraph, self._boxes, self.label = trees.new_tree(), [], ""

    def end_cell(self, depth: int) -> None:
        self.end_paragraph(depth)
        table = self._tables[-1]
        table.cells.append(table.cell)
        table.cell = trees.new_tree()

    def end_row(self, depth: int, shapes: Sequence[CellShape]) -> None:
        self._holder(depth)
        table = self._tables[-1]
        if len(shapes) < len(table.cells):
            shapes = [CellShape(at * 1000, at * 1000 + 1000) for at in range(len(table.cells))]
        table.rows.append(list(zip(shapes, table.cells, strict=False)))
        table.cells = []

    def end(self) -> Any:
        self.end_paragraph(0)
        return self.root

    def _holder(self, depth: int) -> Any:
        depth = min(depth, _DEEPEST_TABLE)
        while len(self._tables) > depth:
            ended = self._tables.pop()
            holder = self._tables[-1].cell if self._tables else self.root
            write_table(holder, [row for row in ended.rows if row])
            holder.extend([block for cell in (*ended.cells, ended.cell) for block in cell])  # of no row
        self._tables += [_Table() for _ in range(depth - len(self._tables))]
        return self._tables[-1].cell if depth else self.root


def with_pairs_joined(text: str) -> str:
    """Both formats store a character past U+FFFF as two."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def is_page_number(instruction: str) -> bool:
    """In a page header, such a field would put the number of one page beside words that stand on all."""
    return bool(re.match(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", instruction, re.IGNORECASE))


def field_link(instruction: str) -> str:
    match = re.match(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)', instruction)
    return match[1] if match else ""


def field_symbol(instruction: str) -> str:
    """What a SYMBOL field draws. Empty for any other field."""
    match = re.match(r'\s*SYMBOL\s+(\d{2,5})\b(?:.*?\\f\s*"([^"]*)")?', instruction, re.IGNORECASE)
    return symbols.as_drawn(chr(int(match[1])), match[2]) if match else ""
