"""What a sheet shows besides its cells: text boxes, charts, check boxes, and page headers and footers."""

import re
from typing import Any

from lxml import etree

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.office.graphics import GRAPHICS, add_graphic
from xval.documents.readers.office.package import Part, is_on, tag_of
from xval.documents.readers.office.shape_text import add_paragraphs
from xval.documents.readers.symbols import CHECKED, UNCHECKED

# The font, size and colour, the page number, the date and the like. && is an ampersand.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[\w+-]{6}|[A-Z]|(&))')


def overlays(sheet: Part, margins: list[str]) -> Any:
    """As a tree, to be written after the cells."""
    tree, drawing = trees.new_tree(), sheet.first("drawing")
    for found in drawing.root.iter("{*}txBody", *GRAPHICS):
        if tag_of(found) != "txBody":
            add_graphic(tree, found, drawing)
        elif not any(is_on(shape.get("hidden")) for shape in found.getparent().iter("{*}cNvPr")):
            add_paragraphs(tree, found)
    for _ in sheet.first("comments").root.iter("{*}comment"):
        trees.leave_out(tree, LeftOut.COMMENTS)
    for file in (*sheet.all("oleObject"), *sheet.all("package")):
        trees.leave_out(tree, LeftOut.EMBEDDED_FILES, file.name.rpartition("/")[2])
    footer = trees.add(tree, "footer")
    for margin in margins:
        for section in re.split(r"(?<!&)&[LCR]", margin):
            trees.add(footer, "p", _MARGIN_CODE.sub(lambda code: code[1] or "", section))
    trees.drop_repeated_margins(tree)
    return tree


def add_check_boxes(rows: dict[int, list[str]], sheet: Part) -> None:
    """Each goes into the cell that it lies on, beside the words that it answers."""
    for part in sheet.all("vmlDrawing"):
        # Excel writes these parts with HTML's unclosed <br>.
        root = etree.fromstring(part.read(), etree.XMLParser(recover=True, resolve_entities=False))
        for box in root.iter("{*}ClientData"):
            anchor = [int(number) for number in re.findall(r"\d+", box.findtext("{*}Anchor", ""))]
            if box.get("ObjectType") not in ("Checkbox", "Radio") or len(anchor) != 8:
                continue
            # A box that is taller than its row begins at the foot of the row above.
            column, row = anchor[0], (anchor[2] + anchor[6]) // 2
            if anchor[6] == anchor[2] + 1 and anchor[7] > anchor[3] > 5:
                row += 1
            mark = CHECKED if box.findtext("{*}Checked", "").strip() == "1" else UNCHECKED
            caption = "".join(text for own in box.getparent().iter("{*}textbox") for text in own.itertext())
            cells = rows.setdefault(row + 1, [])
            cells += [""] * (column + 1 - len(cells))
            cells[column] = f"{mark} {caption} {cells[column]}"
