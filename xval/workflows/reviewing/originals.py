"""The original pages on which a claim's evidence stands."""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.source import Excerpt
from xval.documents.pdf_pages import Colour as Colour
from xval.documents.pdf_pages import Page as Page
from xval.documents.pdf_pages import highlighted_pages
from xval.store import sources
from xval.workflows.reviewing.desk import Desk
from xval.workflows.workspace import Workspace

Highlight = tuple[Excerpt, Colour]


def on_original_pages(desk: Desk, highlights: Sequence[Highlight]) -> list[Highlight]:
    return [highlight for highlight in highlights if highlight[0].source_hash in desk.with_pdf]


def to_compare(desk: Desk, highlights: Sequence[Highlight]) -> list[Highlight]:
    """Those whose text may be misread, so that a person has to see the original."""

    def may_be_misread(excerpt: Excerpt) -> bool:
        source = desk.sources[excerpt.source_hash]
        return any(map(excerpt.span.overlaps, (*source.recognised, *source.unsure_tables)))

    return [highlight for highlight in on_original_pages(desk, highlights) if may_be_misread(highlight[0])]


def original_pages(
    workspace: Workspace, desk: Desk, highlights: Sequence[Highlight]
) -> list[tuple[str, Page]]:
    """Each with its source's label. They are drawn from the stored PDF, and nothing is recognised again."""
    pages = []
    for hash, source in desk.sources.items():
        if marks := [(excerpt.span, colour) for excerpt, colour in highlights if excerpt.source_hash == hash]:
            with workspace.database.read() as db:
                with_pdf = replace(source, pdf=sources.pdf_of(db, hash))
            pages += [(source.label, page) for page in highlighted_pages(with_pdf, marks)]
    return pages
