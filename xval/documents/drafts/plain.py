"""Writes a text that was read like any source as Markdown, with its headings."""

import re
from collections.abc import Iterable

from xval.core.markdown.shown import Edit
from xval.core.source import Source
from xval.documents.drafts.escaping import as_paragraph, escaped


def source_as_markdown(source: Source, markup: Iterable[Edit] = ()) -> str:
    """`markup` has the Markdown for some stretches, each within one line. Of two that overlap, the first counts."""
    headings, waiting = {start for start, _ in source.headings}, sorted(markup, reverse=True)
    lines = []
    for line in re.finditer(r"^.*$", source.text, re.MULTILINE):
        parts, position = [], line.start()
        while waiting and waiting[-1].start < line.end():
            start, end, markdown = waiting.pop()
            if start >= position:
                parts += [escaped(source.text[position:start]), markdown]
                position = end
        words = "".join([*parts, escaped(source.text[position : line.end()])])
        lines.append(f"# {words}" if line.start() in headings else as_paragraph(words))
    return "\n".join(lines)
