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
    for paragraph in body.iterchildren(f"{A}p"):
        own = paragraph.findall(f"{A}pPr")
        depth = int(own[0].get("lvl", 0)) if own else 0
        levels = [level for style in styles for level in style.iterchildren(f"{A}lvl{depth + 1}pPr")]
        defaults = [default for level in own + levels for default in level.iterchildren(f"{A}defRPr")]
        element = trees.add(parent, tag)
        for run in paragraph:
            _add_run(element, run, defaults)
        if any(text.text for text in paragraph.iter("{*}t")):  # an empty paragraph has no number
            bullet = next((found for level in own + levels for found in level.iterchildren(*_BULLETS)), None)
            label = _number(counts, depth, bullet)
            trees.set_label(element, label if element.text_content().strip() else "")


def plain_text(body: Any) -> str:
    holder = trees.new_tree()
    add_paragraphs(holder, body)
    return " ".join(" ".join(map(trees.text_of, holder)).split())


def _add_run(element: Any, run: Any, defaults: list[Any]) -> None:
    tag = tag_of(run)
    if tag == "br":
        trees.add_text(element, "\n")
    elif tag == "m":
        trees.add_text(element, equation_text(run))
    elif tag == "r" or (tag == "fld" and run.get("type") != "slidenum"):
        looks = run.findall(f"{A}rPr") + defaults
        if _setting(looks, "strike", "noStrike") != "noStrike":
            trees.leave_out_words(element, LeftOut.STRUCK_TEXT)
            return
        symbols = _font(looks, "sym")
        text = _SYMBOL_CHARACTERS.sub(lambda found: as_drawn(found[0], symbols), run.findtext(f"{A}t", ""))
        is_raised = float(_setting(looks, "baseline", "0").rstrip("%")) > 0
        trees.add_text(element, as_drawn(text, _font(looks, "latin")), is_raised=is_raised)


def _setting(looks: list[Any], name: str, default: str) -> str:
    return str(next((look.get(name) for look in looks if look.get(name)), default))


def _font(looks: list[Any], tag: str) -> str | None:
    return next((font.get("typeface") for look in looks for font in look.iterchildren(A + tag)), None)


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
