"""HTML's block tags in a draft, which are shown as the Markdown that means the same."""

import re
from collections.abc import Iterator
from itertools import takewhile

from xval.core.markdown.shown import Edit

_NAMES = (
    "p|div|center|h[1-6]|[uod]l|li|d[dt]|table|caption|colgroup|col|t(?:head|body|foot)|t[rdh]|blockquote|figure"
    "|figcaption|picture|section|article|aside|main|header|footer|nav|details|summary|pre|hr|html|body"
)
_TAG = re.compile(rf"(?<![\\`])<(/?(?:{_NAMES}))(?:\s[^<>]*+)?/?>", re.IGNORECASE)
_RUN = re.compile(rf"(?:{_TAG.pattern}\s*+)++", re.IGNORECASE)
_NO_WORDS = "script|style|iframe|video|audio|svg|noscript"
_UNSEEN = re.compile(
    rf"(?:^[ \t]*+|(?<=>))<({_NO_WORDS})(?=[\s>])(?:(?!</?\1[\s>]).)*+</\1\s*>",
    re.I | re.DOTALL | re.MULTILINE,
)
_NEED_NO_END = {"p", "hr", "col", "li", "tr", "td", "th", "dd", "dt"}


def without_block_tags(text: str) -> Iterator[Edit]:
    """A tag that is never closed is a word, as in "the <table> element"."""
    yield from (Edit(*unseen.span()) for unseen in _UNSEEN.finditer(text))
    known = _NEED_NO_END | {name.lower()[1:] for name in _TAG.findall(text) if name[0] == "/"}
    for run in _RUN.finditer(text):
        names, start = [name.lower() for name in _TAG.findall(run[0])], run.start()
        if known.intersection(name.lstrip("/") for name in names):
            while start and text[start - 1].isspace():
                start -= 1
            yield Edit(start, run.end(), _as_markdown(names))


def _as_markdown(names: list[str]) -> str:
    """For tags that stand side by side."""
    ending = set(takewhile(lambda name: name[0] == "/", names))
    row_end = " |" if {"/tr", "/td", "/th"} & ending else ""
    if {"td", "th"} & set(names):
        if "tr" not in names:
            return " | "
        rule = "\n|---|" if "/th" in ending else ""
        return f"{row_end}{rule}\n| " if row_end and "table" not in names else f"{row_end}\n\n| "
    if "li" in names:
        return f"{row_end}\n- " if "/li" in names else f"{row_end}\n\n- "
    levels = [int(name[1]) for name in names if re.fullmatch(r"h\d", name)]
    return f"{row_end}\n\n{'#' * levels[-1]} " if levels else f"{row_end}\n\n"
