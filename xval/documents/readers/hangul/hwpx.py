"""Extends the library's HWPX parser by what it passes over: numbers, symbol fonts and captions."""

import io
from typing import Any

from dochan.hwpx.parser import NS, HWPXParser
from dochan.model.document import TextRun

from xval.core.source import LeftOut
from xval.documents.readers.hangul.body import Chart, with_box
from xval.documents.readers.hangul.numbering import (
    BULLET,
    NUMBER,
    NUMBER_STYLES,
    OUTLINE,
    Head,
    Level,
    Numbering,
)
from xval.documents.readers.numerals import spelled
from xval.documents.readers.office.package import Part
from xval.documents.readers.symbols import as_drawn

_HP = f"{{{NS['hp']}}}"
_KINDS = {"OUTLINE": OUTLINE, "NUMBER": NUMBER, "BULLET": BULLET}


def parse(data: bytes, numbering: Numbering) -> tuple[Any, list[LeftOut]]:
    parser = _Parser(numbering)
    return parser.parse(io.BytesIO(data), include_assets=False, revision_mode="final"), parser.left_out


class _Parser(HWPXParser):  # type: ignore[misc]
    def __init__(self, numbering: Numbering) -> None:
        super().__init__()
        self.left_out: list[LeftOut] = []
        self._numbering = numbering
        self._fonts: dict[str, str | None] = {}  # by character shape

    def _parse_header_xml(self, archive: Any) -> None:
        super()._parse_header_xml(archive)
        header = Part.of(archive, "Contents/header.xml").root
        for design in header.iter("{*}numbering"):
            self._numbering.designs[int(design.get("id"))] = {
                int(level.get("level", 1)) - 1: Level(
                    level.text or "",
                    NUMBER_STYLES.get(level.get("numFormat"), ""),
                    int(level.get("start", 1)),
                )
                for level in design.iter("{*}paraHead")
            }
        for shape in header.iter("{*}paraPr"):
            for head in shape.findall(".//{*}heading")[:1]:
                self._numbering.heads[int(shape.get("id"))] = Head(
                    _KINDS.get(head.get("type"), 0),
                    int(head.get("idRef", 0)),
                    min(int(head.get("level", 0)), 9),
                )
        faces = {
            font.get("id"): font.get("face") for font in header.iterfind(".//{*}fontface[@lang='LATIN']/*")
        }
        for fonts in header.iterfind(".//{*}charPr/{*}fontRef"):
            self._fonts[fonts.getparent().get("id")] = faces.get(fonts.get("latin"))

    def _parse_paragraph_elem(self, paragraph: Any) -> list[Any]:
        captions, masters = [], []
        for run in paragraph.iterfind(f"{_HP}run"):
            for child in (*run, *run.iterfind(f"{_HP}switch/{_HP}case/*")):
                tag = child.tag.removeprefix(_HP)
                if tag == "secPr":
                    self._numbering.outline = int(child.get("outlineShapeIDRef", 1))
                    masters += [page.get("idRef") for page in child.iterfind(f"{_HP}masterPage")]
                elif tag == "ctrl":
                    _show_number(child)
                elif tag in ("ole", "video"):
                    self.left_out.append(LeftOut.EMBEDDED_FILES if tag == "ole" else LeftOut.MEDIA)
                if tag not in ("tbl", "pic"):  # the library reads the captions of these
                    captions += child.findall(f"{_HP}caption")
        shape = int(paragraph.get("paraPrIDRef", -1))
        item = self._numbering.next_item(shape)
        elements = self._numbering.attach(item, super()._parse_paragraph_elem(paragraph), shape)
        elements += [block for caption in captions for block in self._sublist_paragraphs(caption)]
        return elements + [self._master_page(name) for name in masters]

    def _master_page(self, name: str) -> Any:
        """Its text stands behind each page, and is read as a page header is."""
        page = Part.of(self._chart_archive, f"Contents/{name}.xml").root
        return self._parse_header_footer_elem(page, "header")

    def _parse_run_with_objects(self, run: Any, has_other_text: bool = False) -> list[Any]:
        font = self._fonts.get(run.get("charPrIDRef"))
        for text in run.iterfind(f"{_HP}t"):
            text.text = as_drawn(text.text or "", font)
            for child in text:
                child.tail = as_drawn(child.tail or "", font)
        return list(super()._parse_run_with_objects(run, has_other_text))

    def _parse_form_run(self, form: Any, context: Any = None) -> Any:
        run = super()._parse_form_run(form, context)
        return run and TextRun(with_box(run.text), strikeout=run.strikeout)

    def _parse_chart_elem(self, chart: Any) -> list[Any]:
        self._chart_seen.add(chart)
        return [Chart(Part.of(self._chart_archive, chart.get("chartIDRef", "")).root)]


def _show_number(control: Any) -> None:
    """Turns the number of a table, a figure or an equation into text."""
    number = control.find(f"{_HP}autoNum")
    if number is not None and number.get("numType") in ("TABLE", "PICTURE", "EQUATION"):
        form = number.find(f"{_HP}autoNumFormat")
        style = "" if form is None else NUMBER_STYLES.get(form.get("type"), "")
        control.clear()
        control.tag, control.text = f"{_HP}t", spelled(int(number.get("num", 1)), style)
