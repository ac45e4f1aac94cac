"""A new Word file from a draft's stored text, or from a list of claims."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count, groupby, pairwise
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import RGBColor

from xval.core.markdown.outline import NOTE_MARK, Block, Kind, outline
from xval.core.markdown.reading import Reading, read
from xval.core.source import Span, merged
from xval.core.text.printable import printable

_BOLD, _ITALIC = ("**", "__", "***", "<b>", "<strong>"), ("*", "_", "***", "<i>", "<em>")
_LINK_COLOUR = RGBColor(0x05, 0x63, 0xC1)
_DEEPEST_LIST = 3
_MOST_COLUMNS = 63  # Word's limit


def from_draft(title: str, stored: str) -> bytes:
    stored = _with_numbered_notes(stored)
    writer = _Writer(_blank(title), read(stored))
    for blocks in _grouped(outline(stored)):
        writer.write(blocks)
    return _saved(writer.document)


def from_claims(title: str, claims: Sequence[str]) -> bytes:
    document = _blank(title)
    for claim in claims:
        document.add_paragraph(printable(claim))
    return _saved(document)


class _Writer:
    def __init__(self, document: Any, reading: Reading) -> None:
        self.document, self._text = document, reading.visible.text
        self._styles = {style.name: style.style_id for style in document.styles}
        self._lists: dict[int, tuple[int, int]] = {}  # by level, the list's id and its last number
        self._urls = {link.span: link.url for link in reading.links}
        emphasis = [
            (reading.stored[slice(*p.opener)], reading.visible.within(p.whole)) for p in reading.pairs
        ]
        self._stretches = {
            "link": list(self._urls),
            "bold": merged(span for sign, span in emphasis if sign in _BOLD),
            "italic": merged(span for sign, span in emphasis if sign in _ITALIC),
            "note": [Span(*mark.span()) for mark in NOTE_MARK.finditer(self._text)],
        }
        self._edges = sorted({edge for spans in self._stretches.values() for span in spans for edge in span})

    def write(self, blocks: list[Block]) -> None:
        """One block, or all rows of one table."""
        block = blocks[0]
        if block.kind == Kind.ROW:
            return self._table(blocks)
        paragraph, level = self.document.add_paragraph(), min(block.level, _DEEPEST_LIST)
        if block.kind == Kind.HEADING:
            paragraph._p.style = self._styles[f"Heading {block.level}"]
        elif block.kind == Kind.QUOTE:
            paragraph._p.style = self._styles["Quote"]
        elif block.kind == Kind.ITEM:
            name = ("List Bullet" if block.number is None else "List Number") + (
                f" {level}" if level > 1 else ""
            )
            paragraph._p.style = self._styles[name]
            if block.number is not None:
                self._number(paragraph, name, level, block.number)
        self._fill(paragraph, block.cells[0])

    def _table(self, rows: list[Block]) -> None:
        width = min(_MOST_COLUMNS, max(len(row.cells) for row in rows))
        table = self.document.add_table(0, width, "Table Grid")
        for row in rows:
            added = table.add_row()
            if row.level:
                added._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            spans = [*row.cells[: width - 1], Span(row.cells[:width][-1].start, row.cells[-1].end)]
            for cell, span in zip(added.cells, spans[: len(row.cells)], strict=False):
                self._fill(cell.paragraphs[0], span, bold=bool(row.level))
        self.document.add_paragraph()  # or Word joins it with a table that follows

    def _number(self, paragraph: Any, style: str, level: int, number: int) -> None:
        """Word counts by itself, so a list begins anew wherever the draft's number is not the next one."""
        list_id, last = self._lists.get(level, (0, -2))
        if number != last + 1:
            lists = self.document.part.numbering_part.element
            of_style = lists.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
            begun = lists.add_num(of_style.abstractNumId.val)
            begun.add_lvlOverride(0).add_startOverride(number)
            list_id = begun.numId
        self._lists[level] = list_id, number
        numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = 0, list_id

    def _fill(self, paragraph: Any, span: Span, bold: bool = False) -> None:
        inner = self._edges[bisect_right(self._edges, span.start) : bisect_left(self._edges, span.end)]
        parts = [Span(*pair) for pair in pairwise([span.start, *inner, span.end])]
        for link, same in groupby(parts, lambda part: self._at("link", part)):
            holder = self._link(paragraph, self._urls[link]) if link else paragraph._p
            for part in same:
                words, is_mark = self._text[part.start : part.end], self._at("note", part)
                run = paragraph.add_run(printable(NOTE_MARK.sub(r"[\1]", words)))
                if bold or self._at("bold", part):
                    run.bold = True
                if self._at("italic", part):
                    run.italic = True
                if is_mark and not words.endswith(":"):
                    run.font.superscript = True
                if link:
                    run.underline, run.font.color.rgb = True, _LINK_COLOUR
                holder.append(run._r)

    def _link(self, paragraph: Any, url: str) -> Any:
        links = self.document.part.rels  # whose `relate_to` would search all links for each new one
        added = links.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, printable(url), f"link{len(links)}", True)
        paragraph._p.append(link := OxmlElement("w:hyperlink", {qn("r:id"): added.rId}))
        return link

    def _at(self, kind: str, part: Span) -> Span | None:
        spans = self._stretches[kind]
        at = bisect_right(spans, part.start, key=lambda span: span.start)
        return spans[at - 1] if at and part.start < spans[at - 1].end else None


def _with_numbered_notes(stored: str) -> str:
    """A name such as [^budget] is the writer's own. Readers, xval among them, know a note's mark by its number."""
    taken = set(re.findall(r"(?<=\[)\d+|(?<=\[\^)\d+|^\d+(?=[.)])", stored, re.MULTILINE))
    free = (number for number in map(str, count(1)) if number not in taken)
    names = dict.fromkeys(name for name in NOTE_MARK.findall(stored) if not name.isdecimal())
    numbers = dict(zip(names, free, strict=False))
    return NOTE_MARK.sub(lambda mark: mark[0].replace(mark[1], numbers.get(mark[1], mark[1])), stored)


def _grouped(blocks: list[Block]) -> Iterator[list[Block]]:
    group: list[Block] = []
    for block in blocks:
        if group and not (block.adjoins and block.kind == group[0].kind == Kind.ROW):
            yield group
            group = []
        group.append(block)
    yield from [group] if group else []


def _blank(title: str) -> Any:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = printable(title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    return document


def _saved(document: Any) -> bytes:
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
