"""The comments that xval wrote: how one is made, told from the writer's, and taken out again."""

import re
import zlib
from collections.abc import Collection, Sequence
from typing import Any

from lxml import etree

from xval.documents.writers.package import Package
from xval.documents.writers.word_text import XML_SPACE

AUTHOR = "xval"

_NUMBER = re.compile(r"\A(\D*+)\d+")  # the first, in any language
_SEAL = re.compile("xv[0-9a-f]{4}")
_RECORDS = ("commentsExtended", "commentsIds", "commentsExtensible")


class OwnComments:
    def __init__(self, package: Package) -> None:
        self._package, self._w, self._name = package, package.w, package.related("comments")
        self.all = list(package.read(self._name).iter(f"{self._w}comment")) if self._name else []
        self.own = [comment for comment in self.all if comment.get(f"{self._w}author") == AUTHOR]

    def answered(self) -> list[Any]:
        """Those with a reply, and those that someone has typed in."""
        threads = self._package.related("commentsExtended")
        parents = set(
            self._package.read(threads).xpath("*/@*[local-name()='paraIdParent']") if threads else ()
        )
        return [each for each in self.own if parents & _keys(each, "paraId") or self._is_edited(each)]

    def says(self, comment: Any, lines: Sequence[str]) -> bool:
        """Whether it holds these lines, under any number."""
        return _gist(lines) in _gist(self._lines(comment))

    def renumber(self, comment: Any, lines: Sequence[str]) -> None:
        first, number = next(comment.iter(f"{self._w}t")), _NUMBER.match(lines[0])
        if number and self._name:
            self._package.change(self._name)
            first.text = re.sub(rf"\A{re.escape(number[1])}\d+", lambda _: number[0], first.text or "")

    def add(self, id: int, lines: Sequence[str], date: str) -> None:
        w = self._w
        if not self._name:
            kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
            root = etree.Element(f"{w}comments", nsmap={"w": w[1:-1]})
            self._name = self._package.add("comments", kind, root)
        about = {f"{w}id": str(id), f"{w}author": AUTHOR, f"{w}date": date, f"{w}initials": _seal(lines)}
        comment = etree.SubElement(self._package.change(self._name), f"{w}comment", about)
        for line in lines:
            paragraph = etree.SubElement(comment, f"{w}p")
            if len(comment) == 1:
                etree.SubElement(etree.SubElement(paragraph, f"{w}r"), f"{w}annotationRef")
            etree.SubElement(
                etree.SubElement(paragraph, f"{w}r"), f"{w}t", {XML_SPACE: "preserve"}
            ).text = line

    def remove(self, comments: Collection[Any]) -> None:
        """With their marks in the text, and the records that newer versions of Word keep of them."""
        if not comments or not self._name:
            return
        w, ids = self._w, {comment.get(f"{self._w}id") for comment in comments}
        marks = (f"{w}commentRangeStart", f"{w}commentRangeEnd", f"{w}commentReference")
        for mark in [
            m for m in self._package.change(self._package.main).iter(*marks) if m.get(f"{w}id") in ids
        ]:
            holder = mark.getparent()
            holder.remove(mark)
            if holder.tag == f"{w}r" and all(child.tag == f"{w}rPr" for child in holder):
                holder.getparent().remove(holder)
        self._package.change(self._name)
        for comment in comments:
            comment.getparent().remove(comment)
        keys = {key for comment in comments for key in _keys(comment, "paraId")}
        for name in filter(None, (self._package.related(kind) for kind in _RECORDS)):
            key = "durableId" if self._package.read(name).tag.endswith("Extensible") else "paraId"
            for record in [each for each in self._package.read(name) if keys & _keys(each, key)]:
                keys |= _keys(record, "durableId")
                self._package.change(name).remove(record)

    def _lines(self, comment: Any) -> list[str]:
        return ["".join(p.itertext(f"{self._w}t")) for p in comment.iter(f"{self._w}p")]

    def _is_edited(self, comment: Any) -> bool:
        seal = comment.get(f"{self._w}initials", "")
        return bool(_SEAL.fullmatch(seal)) and seal != _seal(self._lines(comment))


def without_own_comments(data: bytes) -> bytes:
    """For reading a file that comes back: the sources that a query names are not the writer's citations."""
    package = Package(data)
    if not package.related("comments") or not (comments := OwnComments(package)).own:
        return data
    comments.remove(comments.own)
    return package.saved()


def _gist(lines: Sequence[str]) -> str:
    return "".join(_NUMBER.sub(r"\1", " ".join(lines)).split())


def _seal(lines: Sequence[str]) -> str:
    """Stands as the initials, which Word and LibreOffice keep, and shows later whether the words were changed."""
    return f"xv{zlib.crc32(_gist(lines).encode()) & 0xFFFF:04x}"


def _keys(element: Any, name: str) -> set[str]:
    return set(map(str, element.xpath("descendant-or-self::*/@*[local-name()=$name]", name=name)))
