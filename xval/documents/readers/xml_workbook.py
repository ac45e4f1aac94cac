"""Excel 2003's XML, which databases and web sites export under the name .xls."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from xval.core.source import LeftOut, Source
from xval.documents.grid import Merge
from xval.documents.layout import require_short_enough, shifted
from xval.documents.readers.cell_formats import displayed
from xval.documents.readers.sheets import Sheet, cell_name, source_of
from xval.documents.text import decoded

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {
    **{"General Number": "General", "Fixed": "0.00", "Percent": "0.00%", "Scientific": "0.00E+00"},
    **dict.fromkeys(("Standard", "Currency", "Euro Currency"), "#,##0.00"),
}


def read(data: bytes) -> Source:
    return source_of(sheets(data))


def sheets(data: bytes) -> Iterator[Sheet]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
    book = etree.fromstring(decoded(data).text.lstrip().encode(), parser)
    styles = {style.get(f"{_SS}ID"): style for style in book.iter(f"{_SS}Style")}
    size = 0
    for stored in book.iter(f"{_SS}Worksheet"):
        sheet = Sheet(stored.get(f"{_SS}Name", ""), "Hidden" in stored.findtext(".//{*}Visible", ""))
        number = 0
        for row in stored.iter(f"{_SS}Row"):
            number, cells = int(row.get(f"{_SS}Index", number + 1)), list[str]()
            for cell in row.iterchildren(f"{_SS}Cell"):
                column = int(cell.get(f"{_SS}Index", len(cells) + 1)) - 1
                down, across = (int(cell.get(f"{_SS}Merge{way}", 0)) for way in ("Down", "Across"))
                require_short_enough(size := size + 1 + across + abs(column - len(cells)))
                cells += [
                    *[""] * (column - len(cells)),
                    _displayed(cell, styles, sheet, cell_name(number, column)),
                    *[""] * across,
                ]
                sheet.merges += (
                    [Merge(number, column, number + down, column + across)] if down or across else []
                )
            if any(cells):
                sheet.rows[number] = cells
            number += int(row.get(f"{_SS}Span", 0))
        sheet.left_out += [(LeftOut.COMMENTS, "") for _ in stored.iter(f"{_SS}Comment")]
        yield sheet


def _displayed(cell: Any, styles: dict[str, Any], sheet: Sheet, place: str) -> str:
    value, style = cell.find(f"{_SS}Data"), styles.get(cell.get(f"{_SS}StyleID"), cell)
    if value is None:
        return ""
    if style.find(f"{_SS}Font[@{_SS}StrikeThrough='1']") is not None:
        sheet.left_out.append((LeftOut.STRUCK_TEXT, place))
        return ""
    for struck in list(value.iter("{*}S")):
        sheet.left_out.append((LeftOut.STRUCK_TEXT, place))
        struck.clear(keep_tail=True)
    for moved in value.iter("{*}Sup", "{*}Sub"):
        for words in moved.iter():
            words.text = shifted(words.text or "", moved.tag[-3:].lower())
    text, kind = "".join(value.itertext()), value.get(f"{_SS}Type")
    if kind == "Number" and re.fullmatch(r"-?\d*\.?\d+(?:[Ee][-+]?\d+)?", text):
        name = next((each.get(f"{_SS}Format", "") for each in style.iter(f"{_SS}NumberFormat")), "")
        return displayed(float(text), _NAMED_FORMATS.get(name, name))
    if kind == "DateTime":
        return text[:19].removesuffix("T00:00:00").removeprefix("1899-12-31T").replace("T", " ")
    return str(text == "1").upper() if kind == "Boolean" else text
