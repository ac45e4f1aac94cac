"""Charts, diagrams, pictures and embedded files, as they stand in documents, slides and sheets."""

import posixpath
from collections import defaultdict
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.office.charts import add_chart
from xval.documents.readers.office.package import A, Part, R, tag_of
from xval.documents.readers.office.shape_text import add_paragraphs, plain_text

GRAPHICS = (
    "{*}chart",
    "{*}relIds",
    "{*}pic",
    "{*}imagedata",
    "{*}oleObj",
    "{*}OLEObject",
    "{*}oleObject",
    f"{A}blipFill",
)
_DEEPEST_ITEM = 8


def add_graphic(parent: Any, graphic: Any, part: Part) -> None:
    """Adds what can be read of an element among `GRAPHICS`, or else names it as left out."""
    match tag_of(graphic):
        case "chart":
            chart = part.linked(graphic.get(f"{R}id"))
            add_chart(parent, chart.root)
            for body in chart.first("chartUserShapes").root.iter("{*}txBody"):
                add_paragraphs(parent, body)
        case "relIds":
            _add_diagram(parent, part.linked(graphic.get(f"{R}dm")).root)
        case "pic" | "imagedata" | "blipFill":
            if next(graphic.iterancestors("{*}oleObj", "{*}object"), None) is None:  # or it is only an icon
                plays = next(graphic.iter("{*}videoFile", "{*}audioFile"), None) is not None
                name = next((found.get("descr", "") for found in graphic.iter("{*}cNvPr")), "")
                trees.leave_out(parent, LeftOut.MEDIA if plays else LeftOut.PICTURES, name)
        case _:
            file = part.linked(graphic.get(f"{R}id"))
            trees.leave_out(
                parent, LeftOut.EMBEDDED_FILES, posixpath.basename(file.name) if file.exists else ""
            )


def _add_diagram(parent: Any, model: Any) -> None:
    """SmartArt as a list: its boxes in order, each under the one that it belongs to."""
    texts = {
        point.get("modelId"): plain_text(body)
        for point in model.iter("{*}pt")
        for body in point.iterchildren("{*}t")
    }
    if not any(texts.values()):
        trees.leave_out(parent, LeftOut.DIAGRAMS)
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(model.iter("{*}cxn"), key=lambda link: int(link.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")] += [link.get(end) for end in ("parTransId", "destId", "sibTransId")]
    below = {child for listed in children.values() for child in listed}
    # Points that are linked in a circle have no top, and come last.
    waiting = [(point, 0) for point in reversed([*(top for top in children if top not in below), *texts])]
    seen, holder = set(), trees.add(parent, "div")
    while waiting:
        point, depth = waiting.pop()
        if point in seen:
            continue
        seen.add(point)
        if text := texts.get(point):
            trees.add_text(trees.add_item(holder, min(depth, _DEEPEST_ITEM), is_numbered=False), text)
        waiting += [(child, depth + bool(text)) for child in reversed(children.get(point, []))]
