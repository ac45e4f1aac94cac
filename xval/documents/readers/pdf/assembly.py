"""Turns pages into a source's text."""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.source import Source, Span
from xval.documents.layout import Layout
from xval.documents.readers.pdf.page import Page
from xval.documents.readers.pdf.paragraphs import body_size, is_heading, paragraphs_by_page, text_of


def source_of(pages: Sequence[Page]) -> Source:
    lines = [page.lines for page in pages]
    layout, size = Layout(), body_size(lines)
    ends = [line.text.endswith(" ") for page in pages for line in page.lines]
    marks_spaces = sum(ends) > 0.15 * len(ends)
    last = ""
    for paragraphs in paragraphs_by_page(lines, [page.height for page in pages], size):
        layout.new_page()
        for index, paragraph in enumerate(paragraphs):
            text = text_of(paragraph, marks_spaces)
            if is_heading(paragraph, size):
                layout.heading(text)
            else:
                runs_on = not index and text[0].islower() and not last.rstrip().endswith(".")
                layout.paragraph(text, "\n" if runs_on else "\n\n")
            last = text
    source = layout.source()
    return replace(source, recognised=_recognised(source, pages))


def _recognised(source: Source, pages: Sequence[Page]) -> tuple[Span, ...]:
    spans = map(Span, source.page_starts, (*source.page_starts[1:], len(source.text)))
    return tuple(span for span, page in zip(spans, pages, strict=True) if page.recognised and page.lines)
