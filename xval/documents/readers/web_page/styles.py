"""The few CSS properties that change what a page says: struck and raised text, symbols, list numbers and gaps."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import cssselect2
import tinycss2

from xval.documents.readers.web_page.generated import Style, add_generated

__all__ = ["Style", "shift_in", "spreads_children", "stands_apart", "styles_of"]

_GAPS = tuple(f"{box}{side}" for box in ("margin", "padding") for side in ("", "-left", "-right"))
_PROPERTIES = {
    "text-decoration": "decoration",
    "text-decoration-line": "decoration",
    "list-style": "list",
    "list-style-type": "list",
    "font-family": "font",
    **{name: name for name in ("vertical-align", "top", "font-size", "display", "float", "position")},
    **{name: name for name in (*_GAPS, "counter-reset", "counter-increment", "counter-set")},
}
_HIDING = {"visibility": "visibility"}
_OF_SIDES = _PROPERTIES | _HIDING | {"opacity": "opacity"}  # of ::before and ::after
_LIFT = re.compile(r"-0?\.[2-9]\d*em")
_SMALL = re.compile(r"0?\.[4-8]\d*em|[4-8]\d(?:\.\d+)?%|smaller")
_DECLARATION = re.compile(r"(?:^|;)\s*+([\w-]++)\s*+:([^;!]*+)(!?)")
_CHANGES_WORDS = re.compile(
    r"line-through|font-family\s*:\s*[\"']?(?:symbol|w(?:ing|eb)dings)|align\s*:\s*(?:super|sub|(?:text-)?top)"
    r"|top\s*:\s*-0?\.\d+em|display\s*:\s*table-row\b"
    r"|(?<![\w-])content\s*:\s*+(?:[\"']\s*+(?![\"']|\\[ef])|attr|counter)",
    re.I,
)


def styles_of(
    page: Any, style_sheets: Iterable[str], runs_scripts: bool, needs_gaps: bool
) -> dict[Any, Style]:
    """For each element that has any. Where scripts run, one click may show what a style sheet hides: it is "folded".

    What the style sheets write is added to the page.
    """
    sheets = [*style_sheets, *page.xpath("//style[not(@media='print')]/text()")]
    has_numbers = page.find(".//ol") is not None
    styles: dict[Any, Style] = {}
    sides: dict[tuple[Any, str], Style] = {}
    if any(
        not runs_scripts or needs_gaps or _CHANGES_WORDS.search(css) or (has_numbers and "list-style" in css)
        for css in sheets
    ):
        for element, side, style in _from_sheets(
            page, sheets, _PROPERTIES if runs_scripts else _PROPERTIES | _HIDING
        ):
            if side:
                sides[element, side] = style
            else:
                styles[element] = style
    for style in styles.values() if runs_scripts else ():
        if style.get("display") == "none":
            style["display"] = "folded"
    for element in page.xpath("//*[@style]"):
        if own := _declared(element.get("style"), _PROPERTIES | _HIDING):
            styles[element] = styles.get(element, {}) | {name: value for _, name, value in own}
    add_generated(page, styles, sides)
    return styles


def shift_in(style: Style) -> str:
    """ "sup", "sub" or nothing. Small print that is set high counts too."""
    place = style.get("vertical-align")
    is_high = place in ("top", "text-top") or _LIFT.fullmatch(style.get("top", ""))
    if place == "super" or (is_high and _SMALL.fullmatch(style.get("font-size", ""))):
        return "sup"
    return "sub" if place == "sub" else ""


def stands_apart(style: Style) -> bool:
    """Whether there is room between the element and the text beside it."""
    return (
        style.get("display", "inline") not in ("inline", "contents", "none")
        or style.get("float") in ("left", "right")
        or style.get("position") in ("absolute", "fixed")
        or any(
            re.search(r"(?<![-\d.])0*\.?0*[1-9]", _sideways(name, style[name]))
            for name in _GAPS
            if name in style
        )
    )


def spreads_children(style: Style) -> bool:
    return style.get("display", "").endswith(("flex", "grid"))


def _sideways(name: str, value: str) -> str:
    """A short form gives the top, right, bottom and left in turn."""
    sides = value.split()
    return value if "-" in name else " ".join(sides[1::2] or sides)


def _from_sheets(
    page: Any, sheets: list[str], properties: dict[str, str]
) -> Iterator[tuple[Any, str | None, Style]]:
    """Each element's style, and those of its "before" and "after"."""
    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet, True, True))):
        css = tinycss2.serialize(rule.content)
        own, of_sides = _declared(css, properties), _declared(css, _OF_SIDES) + _content(rule, css)
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude) if of_sides else ():
                if declared := of_sides if selector.pseudo_element else own:
                    matcher.add_selector(selector, declared)
        except cssselect2.SelectorError:
            continue  # a browser skips such a rule too
    for element in cssselect2.ElementWrapper.from_html_root(page).iter_subtree():
        found: dict[str | None, list[tuple[bool, str, str]]] = {}
        for _, _, side, declared in matcher.match(element):
            found.setdefault(side, []).extend(declared)
        for side, declared in found.items():
            declared.sort(key=lambda declaration: declaration[0])
            yield element.etree_element, side, {name: value for _, name, value in declared}


def _content(rule: Any, css: str) -> list[tuple[bool, str, str]]:
    """Like `_declared`, for the one property that holds text, in which case and semicolons count."""
    found = tinycss2.parse_declaration_list(rule.content) if "content" in css else []
    return [
        (each.important, "content", tinycss2.serialize(each.value))
        for each in found
        if each.type == "declaration" and each.lower_name == "content"
    ]


def _rules(nodes: list[Any]) -> Iterator[Any]:
    """Those that hold on any screen."""
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.content:
            condition = tinycss2.serialize(node.prelude).strip().lower()
            if node.lower_at_keyword == "layer" or (
                node.lower_at_keyword == "media" and condition in ("screen", "all")
            ):
                yield from _rules(tinycss2.parse_rule_list(node.content, True, True))


def _declared(css: str, properties: dict[str, str]) -> list[tuple[bool, str, str]]:
    """Whether each is marked important, its name and its value."""
    found = _DECLARATION.findall(css.lower())
    return [
        (bool(mark), properties[name], value.strip()) for name, value, mark in found if name in properties
    ]
