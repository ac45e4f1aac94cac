"""A Word file as its parts. Those that are not changed are written back byte for byte."""

import io
import posixpath
import zipfile
from copy import copy
from functools import cached_property
from typing import Any

from lxml import etree

from xval.documents.readers.office.package import Part, R

_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_STRICT_KINDS = "http://purl.oclc.org/ooxml/officeDocument/relationships"


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self._archive.namelist()}
        self._document = Part.main(data, "word/document.xml")
        self.main = self._names[self._document.name.lower()]
        self._parsed: dict[str, Any] = {}
        self._changed: set[str] = set()

    @cached_property
    def w(self) -> str:
        """What Word's tags start with here. Files saved as "Strict Open XML" have a namespace of their own."""
        return f"{{{etree.QName(self.read(self.main)).namespace}}}"

    def read(self, name: str) -> Any:
        """The part's root element."""
        if name not in self._parsed:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
            self._parsed[name] = etree.fromstring(self._archive.read(name), parser)
        return self._parsed[name]

    def change(self, name: str) -> Any:
        """Like `read`, and what is done to the element is saved."""
        self._changed.add(name)
        return self.read(name)

    def related(self, kind: str) -> str | None:
        """The name of the document's part of this kind, such as "comments"."""
        return self._names.get(self._document.first(kind).name.lower())

    def add(self, kind: str, content_type: str, root: Any) -> str:
        """A new part of the document, in place of any that it leads to but the file lacks. Returns its name."""
        folder, file = posixpath.split(self._document.name)
        number = 0
        while (name := posixpath.join(folder, f"{kind}{number or ''}.xml")).lower() in self._names:
            number += 1
        self._create(name, root)
        types = self.change(self._names["[content_types].xml"])
        types[:] = [entry for entry in types if entry.get("PartName", "").lower() != f"/{name}".lower()]
        _append(types, "Override", PartName=f"/{name}", ContentType=content_type)

        if (listing := posixpath.join(folder, "_rels", f"{file}.rels")).lower() not in self._names:
            self._create(listing, etree.Element(f"{{{_LINKS}}}Relationships", nsmap={None: _LINKS}))
        links = self.change(self._names[listing.lower()])
        links[:] = [link for link in links if not link.get("Type", "").endswith(f"/{kind}")]
        taken = {link.get("Id") for link in links}
        free = next(id for number in range(len(taken) + 1) if (id := f"rId{number + 1}") not in taken)
        family = _STRICT_KINDS if "purl.oclc.org" in self.w else R[1:-1]
        _append(links, "Relationship", Id=free, Type=f"{family}/{kind}", Target=posixpath.basename(name))
        return name

    def saved(self) -> bytes:
        buffer = io.BytesIO()
        entries = {entry.filename: entry for entry in self._archive.infolist()}
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in dict.fromkeys([*entries, *self._names.values()]):
                if name in self._changed:
                    tree = self._parsed[name].getroottree()
                    data = etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
                else:
                    data = self._archive.read(name)
                archive.writestr(copy(entries.get(name, name)), data)
        return buffer.getvalue()

    def _create(self, name: str, root: Any) -> None:
        self._names[name.lower()], self._parsed[name] = name, root
        self._changed.add(name)


def _append(parent: Any, tag: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
