"""Writes a text that was read like any source as Markdown, with its headings and any links that are known."""

import re
from collections.abc import Iterable

from xval.core.source import Source, Span
from xval.documents.drafts.escaping import as_paragraph, escaped, link


def source_as_markdown(source: Source, links: Iterable[tuple[Span, str]] = ()) -> str:
    headings, waiting = {start for start, _ in source.headings}, sorted(links, reverse=True)
    lines = []
    for line in re.finditer(r"^.*$", source.text, re.MULTILINE):
        parts, position = [], line.start()
        while waiting and waiting[-1][0].start < line.end():
            (start, end), target = waiting.pop()
            start, end = max(start, position), max(min(end, line.end()), position)
            parts += [escaped(source.text[position:start]), link(source.text[start:end], target)]
            position = end
        words = "".join([*parts, escaped(source.text[position : line.end()])])
        lines.append(f"# {words}" if line.start() in headings else as_paragraph(words))
    return "\n".join(lines)
