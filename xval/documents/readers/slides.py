"""PowerPoint presentations, with speaker's notes. Hidden slides and comments stay out."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from xval.core.source import LeftOut, Source
from xval.documents.layout import Layout
from xval.documents.readers import markup, trees
from xval.documents.readers.office.graphics import GRAPHICS, add_graphic
from xval.documents.readers.office.package import A, Part, R, is_on, tag_of
from xval.documents.readers.office.shape_text import add_paragraphs

_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame", "{*}grpSp")
_TITLES = ("title", "ctrTitle")
_MARGINS = ("dt", "ftr", "hdr", "sldNum")


def read(data: bytes) -> Source:
    layout = Layout()
    presentation = Part.main(data, "ppt/presentation.xml")
    designs: dict[str, tuple[Part, Part]] = {}
    shown: set[str] = set()
    unread = []
    for number, entry in enumerate(presentation.root.iterfind("{*}sldIdLst/{*}sldId"), 1):
        layout.new_page()
        slide, tree = presentation.linked(entry.get(f"{R}id")), trees.new_tree()
        if not is_on(slide.root.get("show", "1")):
            layout.leave_out(LeftOut.HIDDEN_PARTS, f"#{number}")
            continue
        design = slide.first("slideLayout")
        if design.name not in designs:
            designs[design.name] = design, design.first("slideMaster")
        design, master = designs[design.name]
        _add_shapes(tree, slide, [design.root, master.root])
        if not tree.text_content().strip():
            unread.append(number)
        for part, above in ((design, slide), (master, design)):
            if not is_on(above.root.get("showMasterSp", "1")):
                break
            if part.name not in shown:  # the design's own words show on each of its slides, and are read once
                shown.add(part.name)
                _add_text_shapes(tree, part, placeholders=())
        _add_text_shapes(tree, slide.first("notesSlide"), placeholders=("body",))
        for _ in (comment for part in slide.all("comments") for comment in part.root):
            layout.leave_out(LeftOut.COMMENTS)
        markup.write(layout, tree)
    return layout.source(page_unit="slide", unread_pages=tuple(unread))


def _add_shapes(tree: Any, slide: Part, designs: list[Any]) -> None:
    for shape in _in_reading_order(slide.root.find("{*}cSld/{*}spTree"), designs):
        if _is_hidden(shape):
            trees.leave_out(tree, LeftOut.HIDDEN_PARTS)
            continue
        kind = _placeholder(shape)[0]
        styles = [model.find(f"{{*}}txBody/{A}lstStyle") for model in _models(shape, designs)]
        if kind and kind not in _MARGINS:
            styles.append(
                designs[-1].find(f"{{*}}txStyles/{{*}}{'title' if kind in _TITLES else 'body'}Style")
            )
        for body in shape.iterchildren("{*}txBody"):
            add_paragraphs(tree, body, styles, "h2" if kind in _TITLES else "p")
        for table in shape.iter(f"{A}tbl"):
            _add_table(tree, table)
        for graphic in shape.iter(*GRAPHICS):
            add_graphic(tree, graphic, slide)


def _add_text_shapes(tree: Any, part: Part, placeholders: tuple[str, ...]) -> None:
    """The text of free shapes, and of these kinds of placeholder."""
    for shape in part.root.iter("{*}sp"):
        if _placeholder(shape)[0] in ("", *placeholders) and not _is_hidden(shape):
            for body in shape.iterchildren("{*}txBody"):
                add_paragraphs(tree, body)


def _add_table(tree: Any, table: Any) -> None:
    element = trees.add(tree, "table")
    for row in table.iterchildren(f"{A}tr"):
        cells = trees.add(element, "tr")
        for cell in row.iterchildren(f"{A}tc"):
            if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                holder = trees.add(
                    cells, "td", colspan=cell.get("gridSpan", "1"), rowspan=cell.get("rowSpan", "1")
                )
                for body in cell.iterchildren(f"{A}txBody"):
                    add_paragraphs(holder, body)


def _in_reading_order(group: Any, designs: list[Any]) -> Iterator[Any]:
    """The title first, and then from the top left. The shapes of a group stay together."""

    def place(shape: Any) -> tuple[bool, float, float]:
        corners = (found for model in (shape, *_models(shape, designs)) for found in model.iter(f"{A}off"))
        corner: Any = next((found for found in corners if found.get("y")), {"x": "inf", "y": "inf"})
        return _placeholder(shape)[0] not in _TITLES, float(corner.get("y")), float(corner.get("x"))

    for shape in sorted(group.iterchildren(*_SHAPES), key=place):
        if tag_of(shape) == "grpSp" and not _is_hidden(shape):
            yield from _in_reading_order(shape, designs)
        else:
            yield shape


def _models(shape: Any, designs: list[Any]) -> Iterator[Any]:
    """The placeholders of the layout and the master from which the shape takes its place and style."""
    kind, index = _placeholder(shape)
    if kind:
        layout, master = designs
        general = "title" if kind in _TITLES else kind if kind in _MARGINS else "body"
        yield from [model for (_, own), model in _placeholders(layout) if own == index][:1]
        yield from [model for (own, _), model in _placeholders(master) if own == general][:1]


@lru_cache(maxsize=32)
def _placeholders(design: Any) -> list[tuple[tuple[str, str], Any]]:
    return [(_placeholder(shape), shape) for shape in design.iter("{*}sp")]


def _placeholder(shape: Any) -> tuple[str, str]:
    """Its kind and index, which are empty for a free shape."""
    found = shape[0].find("{*}nvPr/{*}ph") if len(shape) else None
    return ("", "") if found is None else (found.get("type", "body"), found.get("idx", "0"))


def _is_hidden(shape: Any) -> bool:
    return any(is_on(found.get("hidden")) for found in shape[0].iterchildren("{*}cNvPr"))
