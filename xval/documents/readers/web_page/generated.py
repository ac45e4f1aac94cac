"""Text that a style sheet writes before or after an element: signs, units, figures and counted numbers."""

import re
from typing import Any

import tinycss2

from xval.documents.readers import trees
from xval.documents.readers.numerals import LIST_STYLES, spelled

Style = dict[str, str]

_HOLDS_NO_TEXT = ("html", "br", "hr", "img", "input", "select", "textarea", "table", "tbody", "thead", "tr")
_ICON = re.compile("[\ue000-\uf8ff]")
_PART_OF_A_FIGURE = re.compile(r"[-−–+±%‰°$€£¥₩▲▼△▽↑↓<>≤≥~().,:/]")
_UNSEEN = {"display": "none", "visibility": "hidden", "opacity": "0", "font-size": "0"}
_COUNTED = re.compile(r"([a-z_-][\w-]*+)\s*+([-+]?\d{1,9})?")


def add_generated(page: Any, styles: dict[Any, Style], sides: dict[tuple[Any, str], Style]) -> None:
    """Makes each `::before` and `::after` that says something an element of its own, with its style."""
    counters = _Counters()
    for element in list(page.iter("*")) if sides else ():
        counters.count(element, styles.get(element, {}))
        for side in ("before", "after"):
            style = sides.get((element, side))
            if not style or element.tag in _HOLDS_NO_TEXT or style.items() & _UNSEEN.items():
                continue
            counters.count(element, style)
            text = _ICON.sub("", _written(style.get("content", ""), element, counters))
            if _says_something(text, element, side):
                styles[_inserted(text, element, side)] = style


def _written(content: str, element: Any, counters: "_Counters") -> str:
    pieces = []
    for token in tinycss2.parse_component_value_list(content):
        if token == "/":  # what follows is only for screen readers
            break
        if token.type == "string":
            pieces.append(token.value)
        elif token.type == "function":
            name, *rest = [each.value for each in token.arguments if each.type in ("ident", "string")] or [""]
            if token.lower_name == "attr":
                pieces.append(element.get(name.lower() or "none", ""))
            elif token.lower_name == "counter":
                pieces += counters.spelled(name, element, rest)[-1:]
            elif token.lower_name == "counters" and rest:
                pieces.append(rest[0].join(counters.spelled(name, element, rest[1:])))
    return "".join(pieces)


def _says_something(text: str, element: Any, side: str) -> bool:
    """A mere sign does only beside a figure. Before an item or a paragraph, a dash is a bullet."""
    if re.search(r"[^\W_]", text):
        return True
    if not _PART_OF_A_FIGURE.search(text) or (element.tag in ("li", "p") and text.strip() in ("-", "–", ">")):
        return False
    own = element.text_content().strip()
    return not own or bool(re.search(r"\d", own[:2] if side == "before" else own[-2:]))


def _inserted(text: str, element: Any, side: str) -> Any:
    piece = trees.add(element, "span", text)
    if side == "before":
        element.insert(0, piece)
        piece.tail, element.text = (
            (element.text or "").lstrip(" \n\t") if len(text) == 1 else element.text,
            None,
        )
        if text[-1].isdecimal() and element.tag not in ("span", "a", "b", "i"):  # an item's number
            piece.text += " "
    return piece


class _Counters:
    """One holds for the element that begins it, for those after it in its parent, and for all within them."""

    def __init__(self) -> None:
        self._open: dict[str, list[tuple[Any, int]]] = {}  # each one's parent and value, the outermost first

    def count(self, element: Any, style: Style) -> None:
        for change in ("counter-reset", "counter-increment", "counter-set"):
            for name, number in _COUNTED.findall(style.get(change, "")):
                own, parent = self._in_reach(name, element), element.getparent()
                if not own or (change == "counter-reset" and own[-1][0] is not parent):
                    own.append((parent, 0))
                holder, value = own[-1]
                own[-1] = (
                    holder,
                    value + int(number or 1) if change == "counter-increment" else int(number or 0),
                )

    def spelled(self, name: str, element: Any, style: list[str]) -> list[str]:
        known = LIST_STYLES.get("".join(style[:1]), "decimal")
        return [spelled(value, known) for _, value in self._in_reach(name.lower(), element)]

    def _in_reach(self, name: str, element: Any) -> list[tuple[Any, int]]:
        own, around = self._open.setdefault(name, []), {None, *element.iterancestors()}
        while own and own[-1][0] not in around:
            own.pop()
        return own
