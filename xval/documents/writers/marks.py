"""Puts a comment's marks into a document's body, where Word and LibreOffice can hold them."""

from itertools import takewhile
from typing import Any

Runs = tuple[Any, Any]  # the first and the last of a stretch


class Marks:
    """Make it once the runs are cut."""

    def __init__(self, root: Any, w: str) -> None:
        self._root, self._w = root, w
        self._field_ends = self._ends_of_fields()
        self._paragraphs = root.xpath("//w:p[not(ancestor::w:txbxContent)]", namespaces={"w": w[1:-1]})
        # For each paragraph, the nearest from there on that can hold a comment's mark
        self._free: dict[Any, Any] = {}
        free = None
        for paragraph in reversed(self._paragraphs):
            free = self._free[paragraph] = free if self._opens_a_control(paragraph) else paragraph

    def place(self, id: int, runs: Runs | None) -> None:
        """Without runs, it stands at the top of the file."""
        w = self._w
        start, end, reference = (
            self._root.makeelement(f"{w}comment{name}", {f"{w}id": str(id)})
            for name in ("RangeStart", "RangeEnd", "Reference")
        )
        holder = self._root.makeelement(f"{w}r")
        holder.append(reference)
        paragraph = next(runs[1].iterancestors(f"{w}p")) if runs else self._paragraphs[0]
        free = self._free[paragraph]
        if not runs:
            self._put_first(paragraph if free is None else free, start, end, holder)
            return
        runs[0].addprevious(start)
        runs[1].addnext(end)
        if free is not None and free is not paragraph:
            self._put_first(free, holder)
        else:
            self._outermost(runs[1], end).addnext(holder)

    def _opens_a_control(self, paragraph: Any) -> bool:
        """LibreOffice drops the words before a comment in such a paragraph, so its mark stands in the next."""
        w, holder = self._w, paragraph.getparent()
        first = holder.tag == f"{w}sdtContent" and holder.find(f"{w}p") is paragraph
        return bool(first and holder.getparent().find(f"{w}sdtPr/{w}docPartObj") is None)

    def _put_first(self, paragraph: Any, *marks: Any) -> None:
        at = next((at for at, child in enumerate(paragraph) if not self._comes_first(child)), len(paragraph))
        paragraph[at:at] = marks

    def _outermost(self, run: Any, end: Any) -> Any:
        """What the comment's own mark follows, though its stretch ends at `end`.

        Inside a field or a content control, LibreOffice takes the comment for a part of the value. Inside a
        tracked insertion, it would go if that were rejected.
        """
        w, last = self._w, self._field_ends.get(run, end)
        around = list(takewhile(lambda holder: holder.tag != f"{w}p", last.iterancestors()))
        closed = [
            each for each in around if each.tag in (f"{w}fldSimple", f"{w}sdt", f"{w}ins", f"{w}moveTo")
        ]
        closed = [each for each in closed if not _is_link(each.get(f"{w}instr", ""))]
        return closed[-1] if closed else last

    def _ends_of_fields(self) -> dict[Any, Any]:
        """For each run in a field that is no link, the last run of the outermost such field within its paragraph."""
        w = self._w
        found: dict[Any, Any] = {}
        for paragraph in dict.fromkeys(
            next(mark.iterancestors(f"{w}p")) for mark in self._root.iter(f"{w}fldChar")
        ):
            runs, begun = list(paragraph.iter(f"{w}r")), []
            for at, run in enumerate(runs):
                for kind in (mark.get(f"{w}fldCharType") for mark in run.iterchildren(f"{w}fldChar")):
                    if kind == "begin":
                        begun.append(at)
                    elif kind == "end" and begun:
                        field = runs[begun.pop() : at + 1]
                        if not _is_link("".join(each.findtext(f"{w}instrText", "") for each in field)):
                            found |= dict.fromkeys(field, run)
        return found

    def _comes_first(self, child: Any) -> bool:
        """Whether it belongs before a new comment at the top: the paragraph's settings, and earlier such comments."""
        w = self._w
        if child.tag == f"{w}r":
            return [each.tag for each in child] == [f"{w}commentReference"]
        return child.tag in (f"{w}pPr", f"{w}commentRangeStart", f"{w}commentRangeEnd")


def _is_link(instruction: str) -> bool:
    return instruction.lstrip().upper().startswith("HYPERLINK")
