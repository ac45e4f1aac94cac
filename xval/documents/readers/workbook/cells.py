"""The text of a sheet's cells. Struck-out cells and words stay out."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lxml import etree

from xval.core.source import LeftOut
from xval.documents.grid import Merge
from xval.documents.layout import require_short_enough, shifted
from xval.documents.readers.cell_formats import built_in_format, displayed
from xval.documents.readers.office.package import SHIFTS, Part, is_on, tag_of
from xval.documents.readers.symbols import as_drawn

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]+)(\d+):([A-Z]+)(\d+)")


class _Font(NamedTuple):
    name: str | None = None
    is_struck: bool = False
    shift: str = ""


Runs = list[tuple[str, _Font | None]]  # a run without a font has its cell's


@dataclass
class Sheet:
    rows: dict[int, list[str]] = field(default_factory=dict)  # those with any text, by their number
    merges: list[Merge] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)  # page headers and footers, with their codes
    left_out: list[tuple[LeftOut, str]] = field(default_factory=list)  # each with its cell
    maybe_struck: set[int] = field(
        default_factory=set
    )  # rows under a rule that strikes, if its formula holds


class Cells:
    def __init__(self, book: Part) -> None:
        self._strings = [_runs(item) for item in _streamed(book.first("sharedStrings"), "{*}si")]
        self._from_1904 = any(
            is_on(found.get("date1904")) for found in book.root.iterchildren("{*}workbookPr")
        )
        styles = book.first("styles").root
        fonts = {str(number): _font(font) for number, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
        self._striking = {
            str(number)
            for number, look in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
            if any(_font(font).is_struck for font in look.iterchildren("{*}font"))
        }
        formats = {
            own.get("numFmtId"): own.get("formatCode") for own in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        self._styles = {
            str(number): (
                fonts.get(style.get("fontId"), _Font()),
                formats.get(style.get("numFmtId")) or built_in_format(int(style.get("numFmtId", 0))),
            )
            for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }

    def sheet(self, part: Part) -> Sheet:
        if not part.exists:
            raise ValueError("The workbook lacks one of its sheets")
        sheet, number, length = Sheet(), 0, 0
        for element in _streamed(
            part, "{*}row", "{*}mergeCell", "{*}headerFooter", "{*}conditionalFormatting"
        ):
            if tag_of(element) == "row":
                number = int(element.get("r") or number + 1)
                if cells := self._row(element, sheet):
                    sheet.rows[number] = cells
                    length += len(cells) + sum(map(len, cells))
                    require_short_enough(length)
            elif tag_of(element) == "conditionalFormatting":
                if any(rule.get("dxfId") in self._striking for rule in element):
                    sheet.maybe_struck.update(_rows_in(element.get("sqref", ""), number))
            elif merged := _RANGE.fullmatch(element.get("ref", "")):
                left, top, right, bottom = merged.groups()
                sheet.merges.append(Merge(int(top), _column(left), int(bottom), _column(right)))
            else:
                sheet.margins += [margin.text or "" for margin in element]
        return sheet

    def _row(self, row: Any, sheet: Sheet) -> list[str]:
        cells: list[str] = []
        column = -1
        for cell in row:
            place = cell.get("r", "")
            column = _column(place.rstrip("0123456789")) if place else column + 1
            if len(cell) and (text := self._text(cell, place, sheet)).strip():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        return cells

    def _text(self, cell: Any, place: str, sheet: Sheet) -> str:
        font, number_format = self._styles.get(cell.get("s", "0")) or (_Font(), "General")
        kind, value = cell.get("t", "n"), cell.findtext("{*}v")
        runs: Runs
        if kind == "inlineStr":
            runs = [run for item in cell.iterchildren("{*}is") for run in _runs(item)]
        elif not value:
            if kind != "str" and cell.find("{*}f") is not None:
                sheet.left_out.append((LeftOut.FORMULAS, place))
            return ""
        elif kind == "s":
            runs = self._strings[int(value)]
        elif kind == "n":
            runs = [(displayed(float(value), number_format, self._from_1904), None)]
        elif kind == "b":
            runs = [("TRUE" if is_on(value) else "FALSE", None)]
        else:
            runs = [(value.removesuffix("T00:00:00") if kind == "d" else value, None)]
        text = ""
        for words, own_font in runs:
            name, is_struck, shift = own_font or font
            if is_struck:
                sheet.left_out.append((LeftOut.STRUCK_TEXT, place))
            else:
                text += as_drawn(shifted(words, shift), name)
        return text


def _streamed(part: Part, *tags: str) -> Iterator[Any]:
    """Each element is dropped after its turn, since a sheet may have millions of cells."""
    for _, element in etree.iterparse(
        io.BytesIO(part.read()), tag=tags, resolve_entities=False, huge_tree=True
    ):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def _rows_in(ranges: str, last_row: int) -> Iterator[int]:
    """Of ranges such as "B2:C9 E4 G:G"."""
    for cells in ranges.split():
        rows = [int(number) for number in re.findall(r"\d+", cells)] or [1, last_row]
        yield from range(rows[0], min(rows[-1], last_row) + 1)


def _runs(item: Any) -> Runs:
    runs: Runs = []
    for child in item.iterchildren("{*}t", "{*}r"):
        is_run = tag_of(child) == "r"
        text, font = (child.findtext("{*}t"), child.find("{*}rPr")) if is_run else (child.text, None)
        text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text or "")
        runs.append((text, None if font is None else _font(font)))
    return runs


def _font(element: Any) -> _Font:
    settings = {tag_of(setting): setting.get("val", "1") for setting in element}
    name = settings.get("name") or settings.get("rFont")
    return _Font(name, is_on(settings.get("strike")), SHIFTS.get(settings.get("vertAlign", ""), ""))


@cache
def _column(letters: str) -> int:
    """Counted from 0."""
    return (_column(letters[:-1]) + 1) * 26 + ord(letters[-1].upper()) - ord("A") if letters else -1
