"""Turns pages into a source's text, with sentences and tables that read on from page to page."""

from collections.abc import Sequence
from itertools import pairwise

from xval.core.source import Source
from xval.documents.layout import Layout
from xval.documents.readers.pdf.page import Page, Table
from xval.documents.readers.pdf.paragraphs import (
    Flow,
    Paragraph,
    body_size,
    flows,
    is_heading,
    running_keys,
    runs_on,
    text_of,
)
from xval.documents.readers.pdf.tables.continuing import continue_table, with_cut_row_unsure

Block = Paragraph | Table

_LONGEST_FOOT = 4  # paragraphs between a table and the page's end


def source_of(pages: Sequence[Page]) -> Source:
    size = body_size(pages)
    ends = [line.text.endswith(" ") for page in pages for line in page.lines]
    marks_spaces = sum(ends) > 0.15 * len(ends)
    layout, is_unfinished = Layout(), False
    for blocks in _blocks_by_page(pages, size):
        layout.new_page()
        for index, block in enumerate(blocks):
            if isinstance(block, Table):
                layout.paragraph(text_of(block.caption, marks_spaces) if block.caption else "")
                unsure = {at for at, row in enumerate(block.rows) if row.unsure or block.is_stray}
                layout.table([row.cells for row in block.rows], unsure, "\n" if block.runs_on else "\n\n")
                is_unfinished = False
                continue
            text = text_of(block, marks_spaces)
            if is_heading(block, size):
                layout.heading(text)
            else:
                separator = "\n" if not index and is_unfinished and text[0].islower() else "\n\n"
                layout.paragraph(text, separator, [line.text for line in block if line.unsure])
            is_unfinished = not text.rstrip().endswith(".")
    return layout.source()


def _blocks_by_page(pages: Sequence[Page], size: float) -> list[list[Block]]:
    """Page numbers and running titles are left out only where they would cut a sentence or a table in two."""
    found = flows(pages, size)
    bodies = [_with_tables(flow.paragraphs, page.tables) for flow, page in zip(found, pages, strict=True)]
    cuts_in = [False] * (len(pages) + 1)  # whether the break before each page does
    for number in range(1, len(pages)):
        before, after = bodies[number - 1 : number + 1]
        has_new_title = _has_new_title(found[number - 1], found[number], number)
        if before and after and isinstance(before[-1], Table) and isinstance(after[0], list):
            after[0] = with_cut_row_unsure(before[-1], after[0])
        cuts_in[number] = _join_tables(before, after, size, has_new_title) or _join_sentence(before, after)
    return [
        [
            *([line] for line in flow.above if not at_head),
            *body,
            *([line] for line in flow.below if not at_foot),
        ]
        for flow, body, (at_head, at_foot) in zip(found, bodies, pairwise(cuts_in), strict=True)
    ]


def _has_new_title(before: Flow, after: Flow, number: int) -> bool:
    """Facing pages may have other titles, so only a title that replaces another counts."""
    known = {key for line in before.above for key in running_keys(line, number - 1)}
    return bool(known) and any(known.isdisjoint(running_keys(line, number)) for line in after.above)


def _join_sentence(before: list[Block], after: list[Block]) -> bool:
    """A table that stands in the middle of the sentence makes way for it."""
    ending = [at for at, block in enumerate(before) if not isinstance(block, Table)]
    opening = [at for at, block in enumerate(after) if not isinstance(block, Table)]
    last = before[ending[-1]] if ending else None
    if not isinstance(last, list) or not runs_on(last):
        return False
    if opening and isinstance(first := after[opening[0]], list) and first[0].text[0].islower():
        before.append(before.pop(ending[-1]))
        after.insert(0, after.pop(opening[0]))
    return before[-1] is last and not (after and isinstance(after[0], Table))


def _join_tables(before: list[Block], after: list[Block], size: float, has_new_title: bool) -> bool:
    """Notes under the first part go before it, so that no text parts the rows from their headings."""
    tables = [(at, block) for at, block in enumerate(before) if isinstance(block, Table)]
    following = next((block for block in after[:3] if isinstance(block, Table)), None)
    if not tables or not following or following.is_chart or tables[-1][1].is_chart:
        return False
    at, table = tables[-1]
    foot = [block for block in before[at + 1 :] if isinstance(block, list)]
    is_last = len(foot) <= _LONGEST_FOOT and all(
        block[0].size < 0.95 * size or len(block) == 1 for block in foot
    )
    adjoins = is_last and after[0] is following and not has_new_title and not (foot and table.runs_on)
    if not continue_table(table, following, adjoins):
        return False
    before[at:] = [*foot, table]
    return True


def _with_tables(paragraphs: list[Paragraph], tables: Sequence[Table]) -> list[Block]:
    """Each table follows the paragraph above it, whenever the file happens to draw it."""
    places: list[tuple[tuple[int, float, float], Block]] = [
        ((at, -1e9, 0), own) for at, own in enumerate(paragraphs)
    ]
    places += [
        ((_paragraph_before(one, paragraphs), -round(one.box.top / 20), one.box.left), one) for one in tables
    ]
    return [block for _, block in sorted(places, key=lambda place: place[0])]


def _paragraph_before(table: Table, paragraphs: Sequence[Paragraph]) -> int:
    box = table.box
    lines = [
        (at, line) for at, own in enumerate(paragraphs) for line in own if line.upright != table.turn % 2
    ]
    higher = [(at, line) for at, line in lines if line.baseline > box.top]
    above = [
        (at, line) for at, line in higher if line.left < box.right and box.left < line.right + 3 * line.size
    ]
    if above:
        lowest = min(line.baseline for _, line in above)
        return max(
            at for at, line in higher if line.baseline < lowest + 2.5 * line.size and line.left < box.right
        )
    beside = [at for at, line in lines if line.right < box.left and line.baseline > box.bottom]
    return max(beside or [at for at, _ in higher], default=-1)
