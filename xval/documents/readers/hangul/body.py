"""Turns the library's model of a Hangul document into HTML."""

import re
from typing import Any, NamedTuple

from dochan.model.document import Paragraph
from dochan.model.equation import Equation
from dochan.model.header_footer import Footnote, HeaderFooter
from dochan.model.image import Image
from dochan.model.table import Table

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.hangul.numbering import Numbering
from xval.documents.readers.office.charts import add_chart
from xval.documents.readers.symbols import CHECKED, UNCHECKED, as_drawn

_BOOKMARK = re.compile(r"\[bookmark: [^\]]*\] ")  # the library's own mark, which the document does not show
_WINGDINGS = re.compile("[\uf020-\uf0ff]+")  # where Hangul's table of characters keeps them


class Chart(NamedTuple):
    xml: Any


def with_box(form_text: str) -> str:
    """A form's text, with a check box in place of the library's [x] or [ ]."""
    box = {"[x]": CHECKED, "[ ]": UNCHECKED}.get(form_text[:3])
    return f" {box} {form_text[3:]} " if box else f" {form_text} "


class Body:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._set_aside: list[Any] = []  # notes, headers and footers, which follow the text

    def tree(self, document: Any, left_out: list[LeftOut]) -> Any:
        root = trees.new_tree()
        for section in document.sections:
            self._add_blocks(root, section.elements)
        for part in self._set_aside:
            if isinstance(part, HeaderFooter):
                self._add_blocks(trees.add(root, part.type), part.paragraphs)
            elif part.type == "comment":
                trees.leave_out(root, LeftOut.COMMENTS)
            else:
                self._add_blocks(
                    trees.add_note(root, f"footnote-{part.number}", f"[{part.number}]"), part.paragraphs
                )
        for kind in left_out:
            trees.leave_out(root, kind)
        trees.drop_repeated_margins(root)
        return root

    def _add_blocks(self, parent: Any, blocks: list[Any]) -> None:
        for block in blocks:
            match block:
                case Paragraph():
                    self._add_paragraph(parent, block)
                case Table():
                    self._add_table(parent, block)
                case Chart():
                    add_chart(parent, block.xml)
                case Equation():
                    trees.add(parent, "p", block.latex or block.script)
                case Image():
                    trees.leave_out(trees.add(parent, "div"), LeftOut.PICTURES)
                    self._add_blocks(parent, block.caption)
                case Footnote() | HeaderFooter():
                    self._set_aside.append(block)

    def _add_paragraph(self, parent: Any, paragraph: Any) -> None:
        item = self._numbering.item_of(paragraph)
        element = trees.add_paragraph(parent, min(paragraph.heading_level, 6), item)
        for run in paragraph.runs:
            if run.note_reference_type == "comment":
                continue
            if run.note_ref:
                trees.add_note_reference(element, f"footnote-{run.note_ref}", run.text)
            elif not run.strikeout:
                text = _WINGDINGS.sub(
                    lambda found: as_drawn(found[0], "Wingdings"), _BOOKMARK.sub("", run.text)
                )
                trees.add_text(element, text, run.link, trees.shift_of(run.superscript - run.subscript))
            elif run.text.strip():
                trees.leave_out_words(element, LeftOut.STRUCK_TEXT)
        trees.label_paragraph(element, item)

    def _add_table(self, parent: Any, table: Any) -> None:
        self._add_blocks(parent, table.caption)
        element = trees.add(parent, "table")
        width = table.col_count
        covered: set[tuple[int, int]] = set()  # HWP has an ordinary empty cell at these places
        for top, row in enumerate(table.rows):
            cells = trees.add(element, "tr")
            for left, cell in enumerate(row):
                if cell.is_merged_away or ((top, left) in covered and not cell.paragraphs):
                    continue
                rows, columns = min(cell.row_span, len(table.rows)), min(cell.col_span, width)
                covered.update(
                    (top + down, left + across) for down in range(rows) for across in range(columns)
                )
                self._add_blocks(
                    trees.add(cells, "td", rowspan=str(rows), colspan=str(columns)), cell.paragraphs
                )
