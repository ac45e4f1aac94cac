"""Turns OpenDocument's content into a tree, without what is hidden, struck or marked as deleted."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from xval.core.source import LeftOut
from xval.documents.layout import require_short_enough
from xval.documents.readers import symbols, trees
from xval.documents.readers.open_document.numbering import Numbering
from xval.documents.readers.open_document.package import Look, Package, attribute, count, named, tag_of

_NO_TEXT = {
    *("text:tracked-changes", "table:tracked-changes", "text:number", "text:ruby-text", "text:script"),
    *("text:index-title-template", "office:forms", "office:binary-data", "svg:title", "svg:desc"),
}
_LEFT_OUT = {
    "office:annotation": LeftOut.COMMENTS,
    "draw:image": LeftOut.PICTURES,
    "draw:object-ole": LeftOut.EMBEDDED_FILES,
    "draw:plugin": LeftOut.MEDIA,
    "draw:floating-frame": LeftOut.FRAMES,
}
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_MOST_SPACES = 1_000  # in a row
_CELL_COST = 3  # the characters that part it from the next


class Place(NamedTuple):
    """Where in the tree the content goes, and what it stands in."""

    parent: Any
    look: Look = Look()
    link: str = ""
    paragraph: Any = None
    list_style: str = ""
    list_counts: dict[int, int] | None = None
    list_depth: int = -1


class Content:
    def __init__(self, package: Package) -> None:
        self.notes = trees.new_tree()
        self._package, self._numbering = package, Numbering(package)
        self._deletions = {
            attribute(each.getparent(), "text:id") for each in package.body.iter(named("text:deletion"))
        }
        self._open_deletions: set[str] = set()
        self._controls = {
            attribute(each, "form:id") or attribute(each, "xml:id"): each
            for each in package.body.iter(named("form:*"))
        }
        self._note_count = self._size = 0

    def write(self, element: Any, place: Place) -> None:
        """What the element holds."""
        self._text(element.text, place)
        for child in element:
            self.write_whole(child, place)
            self._text(child.tail, place)

    def write_whole(self, element: Any, place: Place) -> None:
        tag, style = tag_of(element), attribute(element, "text:style-name")
        if (
            not isinstance(element.tag, str)
            or tag in _NO_TEXT
            or attribute(element, "text:is-hidden") == "true"
        ):
            return
        if tag in _LEFT_OUT:
            trees.leave_out(place.parent, _LEFT_OUT[tag])
        elif tag in _SPACES:
            self._text(_SPACES[tag] * min(count(element, "text:c"), _MOST_SPACES), place, is_typed=True)
        elif tag in ("text:p", "text:h"):
            self._paragraph(element, place._replace(look=self._package.look(place.look, "paragraph", style)))
        elif tag == "text:span":
            self.write(element, place._replace(look=self._package.look(place.look, "text", style)))
        elif tag == "text:a":
            self.write(element, place._replace(link=attribute(element, "xlink:href")))
        elif tag == "text:change-start":
            self._open_deletions |= {attribute(element, "text:change-id")} & self._deletions
        elif tag == "text:change-end":
            self._open_deletions.discard(attribute(element, "text:change-id"))
        elif tag == "text:section" and attribute(element, "text:display") == "none":
            trees.leave_out(place.parent, LeftOut.HIDDEN_PARTS)
        elif tag == "text:list":
            self._list(element, place, style)
        elif tag == "table:table":
            self._table(element, place.parent)
        elif tag == "text:note":
            self._note(element, place)
        elif tag in ("field:fieldmark", "draw:control"):
            self._text(self._form_value(element), place, is_typed=True)
        elif tag.startswith("draw:") and tag != "draw:a":
            self._drawing(element, place)
        else:
            self.write(element, place)

    def _is_seen(self, place: Place) -> bool:
        return not (place.look.hidden or place.look.struck or self._open_deletions)

    def _text(self, text: str | None, place: Place, is_typed: bool = False) -> None:
        if not text or place.paragraph is None or self._open_deletions:
            return
        if self._is_seen(place):
            shown = text if is_typed else symbols.as_drawn(text.replace("\n", " "), place.look.font)
            trees.add_text(place.parent, shown, place.link, place.look.shift)
        elif text.strip():
            trees.leave_out_words(
                place.parent, LeftOut.HIDDEN_PARTS if place.look.hidden else LeftOut.STRUCK_TEXT
            )

    def _paragraph(self, element: Any, place: Place) -> None:
        if any(
            attribute(each, "text:is-hidden") == "true"
            for each in element.iter(named("text:hidden-paragraph"))
        ):
            return
        is_heading = tag_of(element) == "text:h"
        paragraph = trees.add(
            place.parent, f"h{min(count(element, 'text:outline-level'), 6) or 1}" if is_heading else "p"
        )
        self.write(element, place._replace(parent=paragraph, paragraph=paragraph))
        if is_heading and place.list_counts is None and paragraph.text_content().strip():
            trees.set_label(paragraph, self._numbering.heading_label(element))

    def _list(self, element: Any, place: Place, style: str) -> None:
        counts = self._numbering.open_list(element) if place.list_counts is None else place.list_counts
        place = place._replace(
            list_style=style or place.list_style, list_counts=counts, list_depth=place.list_depth + 1
        )
        for item in element:
            # An item that opens with a list only leads to a deeper level.
            is_counted = tag_of(item) == "text:list-item" and len(item) and tag_of(item[0]) != "text:list"
            label = (
                self._numbering.item_label(item, place.list_style, counts, place.list_depth)
                if is_counted
                else ""
            )
            holder = trees.add(place.parent, "div")
            self.write(item, place._replace(parent=holder))
            if len(holder) and holder[0].text_content().strip():
                trees.set_label(holder[0], label)

    def _table(self, element: Any, parent: Any) -> None:
        table = trees.add(parent, "table")
        for row in rows_of(element):
            line, text = trees.add(table, "tr"), "".join(row.itertext()).strip()
            cells = {
                cell: count(cell, "table:number-columns-repeated")
                for cell in row.iterchildren(named("table:table-cell"))
            }
            repeats = count(row, "table:number-rows-repeated") if text else 1
            self._size += repeats * (len(text) + _CELL_COST * sum(cells.values()))
            require_short_enough(self._size)
            for cell, times in cells.items():
                rows, columns = (
                    str(count(cell, f"table:number-{what}-spanned")) for what in ("rows", "columns")
                )
                self.write(cell, Place(trees.add(line, "td", rowspan=rows, colspan=columns)))
                line.extend([deepcopy(line[-1]) for _ in range(times - 1)])
            table.extend([deepcopy(line) for _ in range(repeats - 1)])

    def _note(self, element: Any, place: Place) -> None:
        if self._is_seen(place):
            self._note_count += 1
            name, mark = f"note-{self._note_count}", f"[{self._note_count}]"
            trees.add_note_reference(place.parent, name, mark)
            for body in element.iterchildren(named("text:note-body")):
                self.write(body, Place(trees.add_note(self.notes, name, mark)))

    def _drawing(self, element: Any, place: Place) -> None:
        """It follows the paragraph that it is anchored in, so as not to cut a sentence."""
        if not self._is_seen(place):
            return
        inner = (
            element[0] if tag_of(element) == "draw:frame" and len(element) else element
        )  # the rest stand in for it
        embedded = None
        if tag_of(inner) == "draw:object":
            embedded = self._package.part(
                f"{attribute(inner, 'xlink:href').removeprefix('./').rstrip('/')}/content.xml"
            )
            if (formula := next(embedded.iter(named("math:annotation")), None)) is not None:
                return self._text(formula.text, place, is_typed=True)
        box = Place(
            trees.add(place.parent if place.paragraph is None else place.paragraph.getparent(), "div")
        )
        if embedded is None:
            return (
                self.write(inner, box)
                if tag_of(inner) not in (*_LEFT_OUT, "table:table")
                else self.write_whole(inner, box)
            )
        chart = next(embedded.iter("{*}chart"), None)
        if chart is None or next(chart.iter(named("table:table")), None) is None:
            return trees.leave_out(box.parent, LeftOut.EMBEDDED_FILES if chart is None else LeftOut.CHARTS)
        self.write(chart, box)  # its titles, then the table of its values

    def _form_value(self, element: Any) -> str:
        if (control := self._controls.get(attribute(element, "draw:control", "?"))) is not None:
            if tag_of(control) not in ("form:checkbox", "form:radio"):
                options = control.iterchildren(named("form:option"))
                chosen = (
                    attribute(each, "form:label")
                    for each in options
                    if attribute(each, "form:current-selected") == "true"
                )
                return ", ".join(chosen) or attribute(control, "form:current-value")
            is_on = (
                attribute(control, "form:current-state") == "checked"
                or attribute(control, "form:current-selected") == "true"
            )
            return f"{symbols.CHECKED if is_on else symbols.UNCHECKED} {attribute(control, 'form:label')}"
        settings = [(attribute(each, "field:name"), attribute(each, "field:value")) for each in element]
        if attribute(element, "field:type").endswith("CHECKBOX"):
            return symbols.CHECKED if ("Checkbox_Checked", "true") in settings else symbols.UNCHECKED
        choices = dict(enumerate(value for name, value in settings if name == "Dropdown_ListEntry"))
        return choices.get(int(dict(settings).get("Dropdown_Selected", "0")), "")


def rows_of(table: Any) -> Iterator[Any]:
    for child in table:
        if tag_of(child) == "table:table-row":
            yield child
        elif tag_of(child) in ("table:table-header-rows", "table:table-rows", "table:table-row-group"):
            yield from rows_of(child)
