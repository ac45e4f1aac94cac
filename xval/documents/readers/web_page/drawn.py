"""What a browser draws that is not in a page's text: the values of forms, list numbers, formulas and grids."""

import re
from typing import Any

from xval.documents.readers import trees
from xval.documents.readers.numerals import LIST_STYLES, spelled
from xval.documents.readers.symbols import CHECKED, UNCHECKED
from xval.documents.readers.web_page.styles import Style

_NO_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "search", "file", "color")
_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_OWN_NUMBER = re.compile(r"\s*(?:[(\[]?(?:\d{1,3}|[a-z가나다라마바사])[.)\]]\s|[①-⑳])")
# By an element's role or its `display`.
_TABLE_TAGS = {
    **{"table": "table", "grid": "table", "row": "tr", "table-row": "tr"},
    **{"cell": "td", "gridcell": "td", "table-cell": "td", "columnheader": "th", "rowheader": "th"},
}
_FORMULA_SIGNS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^"}


def fill_in_forms(page: Any) -> None:
    for field in list(page.iter("input", "select", "textarea", "button")):
        # The question of a folded answer is often a button.
        if field.tag == "button" and field.xpath("@aria-expanded or parent::h2 or parent::h3 or parent::h4"):
            continue
        if field.tag == "button" and re.search(r"\d|(?:\S+\s+){4}\S", field.text_content()[:200]):
            field.tail = f" {field.tail or ''}"  # it says more than "Send"
            continue
        value = _value(field)
        field.clear(keep_tail=True)
        field.tag, field.text = "span", f" {value} " if value else None


def number_lists(page: Any, styles: dict[Any, Style]) -> None:
    for numbered in page.iter("ol"):
        items = numbered.xpath("li | div/li")
        step = -1 if numbered.get("reversed") is not None else 1
        number = _integer(numbered.get("start"), len(items) if step < 0 else 1)
        for item in items:
            number = _integer(item.get("value"), number)
            style = _list_style(item, styles) or _list_style(numbered, styles) or "decimal"
            if style != "none" and (text := item.text_content()).strip() and not _OWN_NUMBER.match(text):
                trees.set_label(item, f"{spelled(number, style)}.")
            number += step


def write_out_formulas(page: Any) -> None:
    for formula in list(page.iter("math")):
        formula.text, formula[:] = f" {_formula(formula)} ", []


def make_tables(page: Any, styles: dict[Any, Style]) -> None:
    """Of boxes that are laid out as one, if that leaves none of their text outside a cell."""

    def tag_for(box: Any) -> str | None:
        display = styles.get(box, {}).get("display", "")
        return _TABLE_TAGS.get(box.get("role") or (display if display.startswith("table") else ""))

    for table in [box for box in page.iter("div", "section", "ul") if tag_for(box) == "table"]:
        rows = [box for box in table.iterdescendants("div", "span", "li") if tag_for(box) == "tr"]
        cells = [cell for row in rows for cell in row if tag_for(cell) in ("td", "th")]
        if rows and "".join(table.text_content().split()) == "".join(
            "".join(cell.text_content().split()) for cell in cells
        ):
            for box in (table, *rows, *cells):
                box.tag = tag_for(box)


def _value(field: Any) -> str:
    kind = field.get("type", "").lower()
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        shown = chosen if field.get("multiple") is not None else chosen[-1:] or options[:1]
        return ", ".join(option.text_content().strip() for option in shown)
    if field.tag != "input":
        return str(field.text_content()) if field.tag == "textarea" else ""
    if kind in ("checkbox", "radio"):
        return UNCHECKED if field.get("checked") is None else CHECKED
    return "" if kind in _NO_VALUE else str(field.get("value", ""))


def _list_style(element: Any, styles: dict[Any, Style]) -> str | None:
    words = styles.get(element, {}).get("list", "").split()
    return next((LIST_STYLES[word] for word in words if word in LIST_STYLES), _TYPES.get(element.get("type")))


def _integer(text: str | None, default: int) -> int:
    found = re.match(r"\s*[-+]?\d{1,9}", text or "")
    return int(found[0]) if found else default


def _formula(element: Any) -> str:
    """MathML on one line. Its parts are kept apart, or ½ would read as 12."""
    if element.tag in ("annotation", "annotation-xml"):
        return ""
    parts = [
        text for text in ((element.text or "").strip(), *map(_formula, element.iterchildren("*"))) if text
    ]
    if signs := _FORMULA_SIGNS.get(element.tag):
        grouped = [part if part.isalnum() else f"({part})" for part in parts]
        return "".join(sign + part for sign, part in zip(("", *signs), grouped, strict=False))
    return f"√({' '.join(parts)})" if element.tag == "msqrt" else " ".join(parts)
