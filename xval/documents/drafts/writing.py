"""Writes an HTML tree as Markdown: headings, lists, tables, links, notes and comments, and no emphasis."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urljoin

from xval.core.citing.addresses import cited_address, page_key
from xval.core.markdown.markers import LIST_NUMBER
from xval.documents.drafts.escaping import as_paragraph, comment, escaped, link
from xval.documents.drafts.footnotes import Footnotes
from xval.documents.layout import clean, lowered, raised
from xval.documents.readers import markup

_SPACES = re.compile(r"[ \t\r\n]+")


class _Run(NamedTuple):
    words: str
    target: str | None = ""  # of its link. None where the words are Markdown already.


def as_markdown(root: Any, address: str = "") -> str:
    """`address` is the page's own, which its links may be relative to."""
    return clean("\n\n".join(_Writer(root, address).blocks(root)))


class _Writer:
    def __init__(self, root: Any, address: str) -> None:
        self._notes, self._address = Footnotes(root), address

    def blocks(self, element: Any, target: str = "") -> Iterator[str]:
        """`target` is that of a link around the whole element."""
        for is_text, pieces in groupby(self._pieces(element, target), lambda piece: isinstance(piece, _Run)):
            if not is_text:
                yield from (text for piece in pieces for text in self._block(*piece) if text)
            elif paragraph := _paragraph(pieces):
                yield paragraph

    def _block(self, element: Any, target: str) -> Iterator[str]:
        if element.get("role") == "comment":
            return
        if number := self._notes.numbers.get(element):
            yield f"[^{number}]: " + _indented("\n\n".join(self.blocks(element)), "    ")
        elif re.fullmatch("h[1-6]", element.tag):
            if words := self._line(element, target):
                label = f"{element.get('data-label')} " if element.get("data-label") else ""
                yield f"{'#' * int(element.tag[1])} {escaped(label)}{words}"
        elif element.tag in ("ul", "ol"):
            yield "\n".join(self.blocks(element, target))
        elif element.tag == "li" or element.get("data-label"):
            yield self._item(element, target)
        elif element.tag == "table" and markup.holds_data(element):
            yield from (self._line(caption, target) for caption in element.iterchildren("caption"))
            yield self._table(element)
        else:
            yield from self.blocks(element, target)

    def _item(self, item: Any, target: str) -> str:
        label, text = item.get("data-label", ""), ""
        for block in self.blocks(item, target):
            text += ("" if not text else "\n" if re.match(rf"- |{LIST_NUMBER} ", block) else "\n\n") + block
        if not any(map(str.isalnum, label)):
            label = "-"
        elif not re.fullmatch(LIST_NUMBER, label):  # "(b)" and "제2조" are words of the item
            label = f"- {escaped(label)}"
        return text and f"{label} {_indented(text, '   ')}"

    def _table(self, table: Any) -> str:
        has_header = table.xpath("thead/tr or (tr | */tr)[1][th and not(td)]")
        for cell in table.xpath("(tr | */tr)/*[self::td or self::th]"):
            words = self._line(cell, "").replace("|", "\\|")
            cell[:], cell.text = [], words
        rows = [[" ".join(cell.split()) for cell in row] for row in markup.grid(table)]
        rows = [row for row in rows if any(row)]
        lines = [f"| {' | '.join(row)} |" for row in rows]
        if has_header and rows:
            lines.insert(1, "|" + "---|" * len(rows[0]))
        return "\n".join(lines)

    def _line(self, element: Any, target: str) -> str:
        return " ".join(" ".join(self.blocks(element, target)).split())

    def _pieces(self, element: Any, target: str) -> Iterator[Any]:
        """The element's running text, interrupted by its blocks, each with the link that is around it."""

        def run(words: str | None) -> _Run:
            return _Run((words or "") if element.tag == "pre" else _SPACES.sub(" ", words or ""), target)

        yield run(element.text)
        for child in element:
            if (note := self._notes.marks.get(child)) is not None:
                yield _Run(self._mark(note), None)
            elif markup.is_block(child):
                yield child, target
            elif child.tag == "br":
                yield _Run("\n")
            elif child.tag in ("sup", "sub"):
                moved = raised if child.tag == "sup" else lowered
                for piece in self._pieces(child, target):
                    yield _Run(moved(piece.words), piece.target) if isinstance(piece, _Run) else piece
            elif isinstance(child.tag, str):
                yield from self._pieces(child, self._target(child) or target)
            yield run(child.tail)

    def _mark(self, note: Any) -> str:
        if number := self._notes.numbers.get(note):
            return f"[^{number}]"
        hidden = [target for target in map(self._target, note.iter("a")) if target]
        return comment(" ".join([*(block.text_content() for block in note), *hidden]))

    def _target(self, element: Any) -> str:
        target = cited_address(element.get("href", "")) if element.tag == "a" else ""
        if not target or not self._address:
            return target
        try:
            target = urljoin(self._address, target)
        except ValueError:
            return target
        return "" if page_key(target) == page_key(self._address) else target


def _paragraph(runs: Iterator[_Run]) -> str:
    parts = []
    for target, same in groupby((run for run in runs if run.words), lambda run: run.target):
        words = "".join(run.words for run in same)
        parts.append(words if target is None else link(words, target))
    text = re.sub(" ?\n ?", "\n", re.sub(" {2,}", " ", "".join(parts)))
    return as_paragraph(re.sub(r"\n{3,}", "\n\n", text).strip())


def _indented(text: str, indent: str) -> str:
    return re.sub(r"\n(?=.)", f"\n{indent}", text)
