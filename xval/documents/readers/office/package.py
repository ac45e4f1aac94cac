"""The XML parts of an Office file, and the links between them."""

import io
import posixpath
import zipfile
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

_HOME = "http://schemas.openxmlformats.org"
A = f"{{{_HOME}/drawingml/2006/main}}"
R = f"{{{_HOME}/officeDocument/2006/relationships}}"
SHIFTS = {"superscript": "sup", "subscript": "sub"}
_ALTERNATIVES = f"{{{_HOME}/markup-compatibility/2006}}AlternateContent"
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
# Files saved as "Strict Open XML" differ only in their namespaces.
_STRICT = {
    f"http://purl.oclc.org/ooxml/{family}/{name}".encode(): f"{_HOME}/{family}/2006/{name}".encode()
    for family, name in (
        *((family, "main") for family in ("wordprocessingml", "drawingml")),
        *(("officeDocument", name) for name in ("relationships", "math")),
    )
}


class Link(NamedTuple):
    kind: str  # the last word of its type, such as "chart" or "hyperlink"
    target: str


class Part:
    """One file in the package. A part that is missing reads as empty."""

    def __init__(self, archive: zipfile.ZipFile, name: str, names: dict[str, str]) -> None:
        self._archive, self._names, self.name = archive, names, name

    @classmethod
    def of(cls, archive: zipfile.ZipFile, name: str) -> "Part":
        return cls(
            archive, name, {stored.lower().replace("\\", "/"): stored for stored in archive.namelist()}
        )

    @classmethod
    def main(cls, data: bytes, usual_name: str) -> "Part":
        """The document, presentation or workbook itself."""
        package = cls.of(zipfile.ZipFile(io.BytesIO(data)), "")
        main = next(iter(package.all("officeDocument")), package._part(usual_name))
        if not main.exists:
            raise ValueError("The package lacks its main part")
        return main

    @property
    def exists(self) -> bool:
        return self.name.lower() in self._names

    def read(self) -> bytes:
        xml = self._archive.read(self._names[self.name.lower()]) if self.exists else b"<none/>"
        if b"purl.oclc.org/ooxml" in xml[:5000]:
            for strict, usual in _STRICT.items():
                xml = xml.replace(strict, usual)
        return xml

    @cached_property
    def root(self) -> Any:
        """Where the part offers alternatives, with only one of them, so that nothing is read twice."""
        root = etree.fromstring(self.read(), _PARSER)
        for offer in list(root.iter(_ALTERNATIVES)):
            readable = (one for one in offer if next(one.iter("{*}t", "{*}graphicData"), None) is not None)
            chosen = next(readable, offer[-1] if len(offer) else ())
            offer[:] = list(chosen)
        etree.strip_tags(root, _ALTERNATIVES)
        return root

    @cached_property
    def links(self) -> dict[str, Link]:
        folder, name = posixpath.split(self.name)
        listed = self._part(posixpath.join(folder, "_rels", f"{name}.rels")).root
        return {
            link.get("Id"): Link(link.get("Type", "").split("/")[-1], link.get("Target", ""))
            for link in listed
        }

    def linked(self, link_id: str | None) -> "Part":
        target = self.links[link_id].target if link_id in self.links else "none"
        path = posixpath.join("/", posixpath.dirname(self.name), unquote(target))
        return self._part(posixpath.normpath(path).lstrip("/"))

    def all(self, kind: str) -> list["Part"]:
        return [self.linked(link_id) for link_id, link in self.links.items() if link.kind == kind]

    def first(self, kind: str) -> "Part":
        """Where no link names it, the part of the usual name beside this one."""
        return (self.all(kind) or [self._part(posixpath.join(posixpath.dirname(self.name), f"{kind}.xml"))])[
            0
        ]

    def _part(self, name: str) -> "Part":
        return Part(self._archive, name, self._names)


def tag_of(element: Any) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")
