"""Finds the notes in an HTML tree, however the program that wrote it ties them to their marks."""

import re
from typing import Any
from urllib.parse import unquote

from xval.documents.readers import markup

_SIGN = r"(?:(?:note |주 ?)?\d{1,3}|[ivxl]{1,6}|[a-z]|[*†‡]{1,3})"
_MARK = re.compile(rf"(\[)?\^?{_SIGN}[\])]?")
_OWN_LABEL = re.compile(rf"\s*(?:\[{_SIGN}\]|[\^↑])\s*")
_NAMES_A_NOTE = re.compile("fn|ftn|note|edn|cite|bib", re.IGNORECASE)
_HOLDS_NO_NOTE = re.compile("h[1-6]|body|html|table|figure")


class Footnotes:
    """The ways back from the notes to their marks are taken out of the tree."""

    def __init__(self, root: Any) -> None:
        self.numbers: dict[Any, int] = {}  # by note
        self.marks: dict[Any, Any] = {}  # each mark's note or comment
        order = {element: at for at, element in enumerate(root.iter("*"))}
        targets = {name: e for e in order for name in (e.get("name"), e.get("id")) if name}
        ways_back = []
        for anchor in root.iter("a"):
            # A browser writes the page's own address before each "#" when it copies.
            name = unquote(anchor.get("href", "").partition("#")[2])
            if (target := targets.get(name)) is None:
                continue
            if order[target] < order[anchor] and self._leads_back(anchor, target):
                ways_back.append(anchor)
            elif _is_mark(anchor, name) and (note := _note_at(target, anchor)) is not None:
                self.marks[anchor] = note
                if note.get("role") != "comment":
                    self.numbers.setdefault(note, len(self.numbers) + 1)
        for anchor in ways_back:
            anchor.drop_tree()
        for note in self.numbers:
            _drop_label(note)

    def _leads_back(self, anchor: Any, target: Any) -> bool:
        beside = (target, target.getnext(), *target.iterdescendants("a"))
        in_a_note = any(holder in self.numbers for holder in anchor.iterancestors())
        return in_a_note and any(element in self.marks for element in beside)


def _is_mark(anchor: Any, name: str) -> bool:
    if anchor.get("role") == "doc-noteref":
        return True
    mark = _MARK.fullmatch(anchor.text_content().strip())
    return bool(mark and (mark[1] or anchor.xpath("ancestor::sup | .//sup") or _NAMES_A_NOTE.search(name)))


def _note_at(target: Any, anchor: Any) -> Any:
    note = next((each for each in (target, *target.iterancestors()) if markup.is_block(each)), None)
    if note is None or _HOLDS_NO_NOTE.fullmatch(note.tag) or note in anchor.iterancestors():
        return None
    return note


def _drop_label(note: Any) -> None:
    for first in note.xpath("(.//text()[normalize-space()])[1]"):
        if label := _OWN_LABEL.match(first):
            setattr(first.getparent(), "tail" if first.is_tail else "text", first[label.end() :])
