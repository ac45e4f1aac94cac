"""A Word document's text as a draft is read from it, and the runs that hold each stretch of that text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from lxml import etree

from xval.core.source import Span
from xval.documents.readers.word.styles import Styles, value_of
from xval.documents.writers.package import Package

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


class _Piece(NamedTuple):
    span: Span
    element: Any  # a `w:t`, or else what stands in the body for text that cannot hold a comment


class WordText:
    """A text box follows its paragraph, and the notes follow the body in the order of their marks."""

    def __init__(self, package: Package) -> None:
        self.root = package.change(package.main)
        self.w = w = package.w
        styles = package.related("styles")
        self._styles = Styles(package.read(styles) if styles else etree.Element("none"))
        self._pieces: list[_Piece] = []
        self._parts: list[str] = []
        self._length = 0
        self._boxes: list[tuple[Any, Any]] = []
        self._marks: list[Any] = []
        self.commented: dict[str, list[int]] = {}  # by a comment's id, where its stretch starts and ends
        self._walk(self.root, None)
        parts = filter(None, (package.related(kind) for kind in ("footnotes", "endnotes")))
        notes = {
            (f"{note.tag}Reference", note.get(f"{w}id")): note for n in parts for note in package.read(n)
        }
        for mark, stand_in in list(self._marks):
            self._walk(notes.pop((mark.tag, mark.get(f"{w}id")), ()), stand_in)
        self.text = "".join(self._parts)

    def runs_of(self, spans: Iterable[Span], ids: Iterator[int]) -> dict[Span, tuple[Any, Any]]:
        """The first and the last run of each stretch. Runs are cut so that these hold no other words. Call it once."""
        found = {span: self._within(span) for span in spans}
        cuts: dict[_Piece, set[int]] = {}
        for span, (first, last) in found.items():
            cuts.setdefault(first, set()).add(max(span.start, first.span.start))
            cuts.setdefault(last, set()).add(min(span.end, last.span.end))
        starting, ending = {}, {}
        for piece, offsets in cuts.items():
            for part, element in self._cut(piece, offsets, ids):
                starting[part.start] = ending[part.end] = element.getparent()
        return {
            span: (starting[max(span.start, first.span.start)], ending[min(span.end, last.span.end)])
            for span, (first, last) in found.items()
        }

    def is_in_body(self, span: Span) -> bool:
        """Otherwise it is in a note or a text box."""
        return etree.QName(self._within(span)[0].element).localname in ("t", *_SIGNS)

    def _within(self, span: Span) -> tuple[_Piece, _Piece]:
        first = self._pieces[bisect_right(self._pieces, span.start, key=lambda piece: piece.span.end)]
        return first, self._pieces[
            bisect_left(self._pieces, span.end, key=lambda piece: piece.span.start) - 1
        ]

    def _cut(self, piece: _Piece, offsets: set[int], ids: Iterator[int]) -> Iterator[_Piece]:
        """Gives each part of the piece a run of its own, the last part first."""
        element, (start, end) = piece.element, piece.span
        self._split_before(element.getnext(), ids)
        self._split_before(element, ids)
        for offset in sorted((offset for offset in offsets if start < offset < end), reverse=True):
            tail = element
            if element.tag == f"{self.w}t":
                tail = element.makeelement(element.tag, {XML_SPACE: "preserve"})
                element.text, tail.text = element.text[: offset - start], element.text[offset - start :]
                element.set(XML_SPACE, "preserve")
                element.addnext(tail)
                self._split_before(tail, ids)
            yield _Piece(Span(offset, end), tail)
            end = offset
        yield _Piece(Span(start, end), element)

    def _split_before(self, child: Any, ids: Iterator[int]) -> None:
        """Moves a run's content from this child on into a second run with the same formatting."""
        if child is None or child.getprevious() is None or child.getprevious().tag == f"{self.w}rPr":
            return
        run = child.getparent()
        second = run.makeelement(run.tag, run.attrib)
        second.extend(map(deepcopy, run.iterchildren(f"{self.w}rPr")))
        for tracked in second.iter(f"{self.w}rPrChange"):
            tracked.set(f"{self.w}id", str(next(ids)))
        run.addnext(second)
        second.extend([child, *child.itersiblings()])

    def _walk(self, parent: Any, stand_in: Any) -> None:
        for child in parent:
            tag = child.tag.rpartition("}")[2] if isinstance(child.tag, str) else ""
            if self._is_left_out(child, tag):
                continue
            in_a_run = child if stand_in is None and parent.tag == f"{self.w}r" else stand_in
            if tag == "txbxContent":
                self._boxes.append((child, stand_in))
            elif tag in ("commentRangeStart", "commentRangeEnd"):
                self.commented.setdefault(child.get(f"{self.w}id"), []).append(self._length)
            elif tag in ("footnoteReference", "endnoteReference"):
                self._marks.append((child, in_a_run))
                self._add(" ", None)
            elif child.tag == f"{self.w}t" or tag in _SIGNS:
                self._add(_SIGNS.get(tag) or child.text or "", in_a_run)
            elif child.tag == f"{self.w}r":
                self._run(child, in_a_run)
            elif child.tag == f"{self.w}p":
                self._paragraph(child, in_a_run)
            else:
                self._walk(child, in_a_run)

    def _run(self, run: Any, stand_in: Any) -> None:
        paragraph = next(run.iterancestors(f"{self.w}p"), None)
        look = self._styles.look(run, value_of(paragraph, "pPr", "pStyle"))
        if not (look.is_hidden or look.is_struck):
            # Kept apart, or a raised note number would be one more digit of the year before it.
            gap = " " if look.is_raised else ""
            self._add(gap, None)
            self._walk(run, stand_in)
            self._add(gap, None)

    def _paragraph(self, paragraph: Any, stand_in: Any) -> None:
        self._walk(paragraph, stand_in)
        self._add("\n\n", None)
        boxes, self._boxes = self._boxes, []
        for box, holder in boxes:
            self._walk(box, holder)

    def _is_left_out(self, element: Any, tag: str) -> bool:
        if tag in ("Choice", "Fallback"):  # each is the same text box again, for other programs
            return any(other.find(".//{*}t") is not None for other in element.itersiblings(preceding=True))
        return tag in _UNSEEN or (tag == "tr" and element.find(f"{self.w}trPr/{self.w}del") is not None)

    def _add(self, text: str, element: Any) -> None:
        if text and element is not None:
            self._pieces.append(_Piece(Span(self._length, self._length + len(text)), element))
        self._parts.append(text)
        self._length += len(text)
