"""Puts a comment's marks into a document's body, where Word and LibreOffice can hold them."""

from typing import Any

Runs = tuple[Any, Any]  # the first and the last of a stretch

_ONE_VALUE = ("text", "date", "dropDownList", "comboBox", "citation", "dataBinding")


class Marks:
    """Make it once the runs are cut."""

    def __init__(self, root: Any, w: str) -> None:
        self._root, self._w = root, w
        self._fields = self._fields_by_run()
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
        elif free is not None and free is not paragraph:
            control = paragraph.getparent().getparent()
            control.addprevious(start)
            (paragraph if control in free.iterancestors() else control).addnext(end)
            self._put_first(free, holder)
        else:
            self._whole(runs[0])[0].addprevious(start)
            self._whole(runs[1])[1].addnext(end)
            # In a tracked insertion the mark would be part of it, and the comment would go if that were rejected.
            tracked = list(end.iterancestors(f"{w}ins", f"{w}moveTo"))
            (tracked[-1] if tracked else end).addnext(holder)

    def _opens_a_control(self, paragraph: Any) -> bool:
        """LibreOffice drops the words before a comment in such a paragraph, so the comment goes around it."""
        w, holder = self._w, paragraph.getparent()
        first = holder.tag == f"{w}sdtContent" and holder.find(f"{w}p") is paragraph
        return bool(first and holder.getparent().find(f"{w}sdtPr/{w}docPartObj") is None)

    def _put_first(self, paragraph: Any, *marks: Any) -> None:
        at = next((at for at, child in enumerate(paragraph) if not self._comes_first(child)), len(paragraph))
        paragraph[at:at] = marks

    def _whole(self, run: Any) -> Runs:
        """A field or a content control that shows one value is commented whole. A comment inside would corrupt it."""
        w, found = self._w, self._fields.get(run, (run, run))
        for holder in run.iterancestors():
            if holder.tag == f"{w}p":
                break
            is_field = holder.tag == f"{w}fldSimple" and not _is_link(holder.get(f"{w}instr", ""))
            if is_field or any(holder.find(f"{w}sdtPr/{w}{kind}") is not None for kind in _ONE_VALUE):
                found = holder, holder
        return found

    def _fields_by_run(self) -> dict[Any, Runs]:
        """For each run in a field that is no link, the ends of the outermost such field within its paragraph."""
        w = self._w
        found: dict[Any, Runs] = {}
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
                            found |= dict.fromkeys(field, (field[0], run))
        return found

    def _comes_first(self, child: Any) -> bool:
        """Whether it belongs before a new comment at the top: the paragraph's settings, and earlier such comments."""
        w = self._w
        if child.tag == f"{w}r":
            return [each.tag for each in child] == [f"{w}commentReference"]
        return child.tag in (f"{w}pPr", f"{w}commentRangeStart", f"{w}commentRangeEnd")


def _is_link(instruction: str) -> bool:
    return instruction.lstrip().upper().startswith("HYPERLINK")
