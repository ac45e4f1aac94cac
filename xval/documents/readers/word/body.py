"""Turns the paragraphs and tables of one part of a Word document into HTML."""

from collections.abc import Callable
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.office.graphics import GRAPHICS, add_graphic
from xval.documents.readers.office.package import Part, R, is_on, tag_of
from xval.documents.readers.symbols import as_drawn
from xval.documents.readers.word.fields import Fields
from xval.documents.readers.word.numbering import Numbering
from xval.documents.readers.word.styles import Styles, W, value_of
from xval.documents.readers.word.tables import add_table

Refer = Callable[[Any, str, str], None]  # adds a reference to a note, given the parent, its kind and its id

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_TEXT_BOX = f"{W}txbxContent"


class Body:
    def __init__(
        self, part: Part, styles: Styles, numbering: Numbering, refer: Refer, fields: Fields
    ) -> None:
        self._part, self._styles, self._numbering = part, styles, numbering
        self._refer, self._fields = refer, fields

    def add_blocks(self, parent: Any, holder: Any) -> None:
        for block in holder.iterchildren(f"{W}p", f"{W}tbl", f"{W}altChunk"):
            if block.tag == f"{W}p":
                self._add_paragraph(parent, block)
            elif block.tag == f"{W}tbl":
                add_table(parent, block, self.add_blocks)
            else:
                add_graphic(trees.add(parent, "div"), block, self._part)

    def _add_paragraph(self, parent: Any, paragraph: Any) -> None:
        style = value_of(paragraph, "pPr", "pStyle")
        level = self._styles.heading_level(style)
        item = None if _is_unseen(paragraph) else self._numbering.item(paragraph, style)
        element = trees.add_paragraph(parent, level, item)
        drawings: list[Any] = []
        self._add_runs(element, paragraph, style, drawings, "")
        self._fields.end_paragraph()
        trees.label_paragraph(element, item)
        for drawing in drawings:
            self._add_drawing(trees.add(element if element.tag == "li" else parent, "div"), drawing)

    def _add_runs(self, element: Any, holder: Any, style: str | None, drawings: list[Any], link: str) -> None:
        for child in holder:
            match child.tag.removeprefix(W):
                case "r":
                    self._add_run(element, child, style, drawings, link)
                case "hyperlink":
                    self._add_runs(element, child, style, drawings, self._address(child))
                case "fldSimple":
                    self._fields.begin(child.get(f"{W}instr", ""))
                    if len(child):
                        self._fields.separate()
                    self._add_runs(element, child, style, drawings, link)
                    trees.add_text(element, self._fields.end())
                case "bookmarkStart" if (name := child.get(f"{W}name", "")) not in ("", "_GoBack"):
                    trees.add(element, "a", id=name)

    def _add_run(self, element: Any, run: Any, style: str | None, drawings: list[Any], link: str) -> None:
        look = self._styles.look(run, style)
        is_seen = not (look.is_hidden or look.is_struck)
        for child in run:
            text = ""
            match tag := child.tag.removeprefix(W):
                case "t":
                    text = as_drawn(child.text or "", look.font)
                case "sym":
                    text = as_drawn(chr(int(child.get(f"{W}char", "20"), 16)), child.get(f"{W}font"))
                case "instrText":
                    self._fields.instruct(child.text or "")
                case "fldChar":
                    text = self._mark_field(child)
                case "r":  # the base of ruby text
                    self._add_run(element, child, style, drawings, link)
                case "drawing" | "pict" | "object" if not look.is_hidden:
                    drawings.append(child)
                case _ if tag in _NOTES and (is_seen or tag == "commentReference"):
                    self._refer(element, _NOTES[tag], child.get(f"{W}id", ""))
                case _:
                    text = _CHARACTERS.get(tag, "")
            if not text or self._fields.hides_text:
                continue
            if is_seen:
                trees.add_text(element, text, link or self._fields.link, look.shift)
            elif text.strip():
                trees.leave_out_words(
                    element, LeftOut.HIDDEN_PARTS if look.is_hidden else LeftOut.STRUCK_TEXT
                )

    def _mark_field(self, mark: Any) -> str:
        match mark.get(f"{W}fldCharType"):
            case "begin":
                self._fields.begin(form=mark.find(f"{W}ffData"))
            case "separate":
                self._fields.separate()
            case "end":
                return self._fields.end()
        return ""

    def _address(self, hyperlink: Any) -> str:
        link, anchor = self._part.links.get(hyperlink.get(f"{R}id")), hyperlink.get(f"{W}anchor")
        address = link.target if link else ""
        return f"{address.partition('#')[0]}#{anchor}" if anchor else address

    def _add_drawing(self, parent: Any, drawing: Any) -> None:
        """What stands inside a text box is read along with that box."""
        own_box = next(drawing.iterancestors(_TEXT_BOX), None)
        for found in drawing.iter(_TEXT_BOX, "{*}textpath", f"{W}control", *GRAPHICS):
            if next(found.iterancestors(_TEXT_BOX), None) is not own_box:
                continue
            if found.tag == _TEXT_BOX:
                self.add_blocks(parent, found)
            elif tag_of(found) == "textpath":  # WordArt, or a watermark
                trees.add(parent, "p", found.get("string", ""))
            else:
                add_graphic(parent, found, self._part)


def _is_unseen(paragraph: Any) -> bool:
    """Word gives no number to a hidden paragraph, nor to the empty one that ends a section."""
    if is_on(value_of(paragraph, "pPr", "rPr", "vanish")):
        return all(is_on(value_of(run, "rPr", "vanish")) for run in paragraph.iter(f"{W}r"))
    return value_of(paragraph, "pPr", "sectPr") is not None and paragraph.find(f".//{W}t") is None
