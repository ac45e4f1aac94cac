"""The text of shapes, slides, charts and diagrams, which is all stored alike (DrawingML)."""

import re
from collections.abc import Sequence
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.numerals import spelled
from xval.documents.readers.office.equations import equation_text
from xval.documents.readers.office.package import A, tag_of
from xval.documents.readers.symbols import as_drawn

Look = dict[str, str]  # the attributes of a run, and its fonts by their tags

_LETTERS, _SYMBOLS = f"{A}latin", f"{A}sym"
_BULLETS = tuple(A + tag for tag in ("buNone", "buAutoNum", "buChar", "buBlip"))
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_NUMBER_FORMS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}
_SYMBOL_CHARACTERS = re.compile("[\uf020-\uf0ff]+")


def add_paragraphs(parent: Any, body: Any, inherited: Sequence[Any] = (), tag: str = "p") -> None:
    """Adds the paragraphs of a text body. `inherited` are the list styles that it falls back on."""
    styles = [style for style in (body.find(f"{A}lstStyle"), *inherited) if style is not None]
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    levels: dict[int, tuple[Look, Any]] = {}
    for paragraph in body.iterchildren(f"{A}p"):
        own = list(paragraph.iterchildren(f"{A}pPr"))
        depth = int(own[0].get("lvl", 0)) if own else 0
        if depth not in levels:
            levels[depth] = _level(
                [one for style in styles for one in style.iterchildren(f"{A}lvl{depth + 1}pPr")]
            )
        look, bullet = _level(own, *levels[depth]) if own else levels[depth]
        element = trees.add(parent, tag)
        for run in paragraph:
            _add_run(element, run, look)
        is_in_a_list = counts or (bullet is not None and bullet.tag == f"{A}buAutoNum")
        if is_in_a_list and any(text.text for text in paragraph.iter("{*}t")):  # an empty one has no number
            label = _number(counts, depth, bullet)
            trees.set_label(element, label if element.text_content().strip() else "")


def plain_text(body: Any) -> str:
    holder = trees.new_tree()
    add_paragraphs(holder, body)
    return " ".join(" ".join(map(trees.text_of, holder)).split())


def _level(settings: list[Any], look: Look | None = None, bullet: Any = None) -> tuple[Look, Any]:
    """The look and the bullet of a paragraph. Earlier settings outrank later ones, and all outrank those given."""
    look = look or {}
    for each in reversed(settings):
        bullet = next(each.iterchildren(*_BULLETS), bullet)
        for default in each.iterchildren(f"{A}defRPr"):
            look = _with(look, default)
    return look, bullet


def _with(look: Look, settings: Any) -> Look:
    fonts = {font.tag: font.get("typeface") for font in settings.iterchildren(_LETTERS, _SYMBOLS)}
    return look | dict(settings.items()) | fonts


def _add_run(element: Any, run: Any, look: Look) -> None:
    tag = tag_of(run)
    if tag == "br":
        trees.add_text(element, "\n")
    elif tag == "m":
        trees.add_text(element, equation_text(run))
    elif tag == "r" or (tag == "fld" and run.get("type") != "slidenum"):
        text = ""
        for child in run:
            if child.tag == f"{A}rPr":
                look = _with(look, child)
            elif child.tag == f"{A}t":
                text = child.text or ""
        if look.get("strike", "noStrike") != "noStrike":
            trees.leave_out_words(element, LeftOut.STRUCK_TEXT)
            return
        text = _SYMBOL_CHARACTERS.sub(lambda found: as_drawn(found[0], look.get(_SYMBOLS)), text)
        shift = trees.shift_of(float(look.get("baseline", "").rstrip("%") or 0))
        trees.add_text(element, as_drawn(text, look.get(_LETTERS)), shift=shift)


def _number(counts: dict[int, tuple[tuple[str, int], int]], depth: int, bullet: Any) -> str:
    """A list counts on while its paragraphs have the same scheme and start, and only deeper ones intervene."""
    previous = counts.get(depth)
    for level in [level for level in counts if level >= depth]:
        del counts[level]
    if bullet is None or tag_of(bullet) != "buAutoNum":
        return ""
    scheme, start = design = bullet.get("type", ""), int(bullet.get("startAt", 1))
    number = previous[1] + 1 if previous and previous[0] == design else start
    counts[depth] = design, number
    style = next((style for name, style in _NUMBER_STYLES.items() if scheme.startswith(name)), "decimal")
    form = next((form for name, form in _NUMBER_FORMS.items() if scheme.endswith(name)), "{}")
    return form.format(spelled(number, style))
