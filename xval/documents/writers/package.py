"""A Word file as its parts. Those that are not changed are written back byte for byte."""

import io
import posixpath
import zipfile
from copy import copy
from typing import Any
from urllib.parse import unquote

from lxml import etree

_TYPES = "[Content_Types].xml"


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._parsed: dict[str, Any] = {}
        self._changed: set[str] = set()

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

    def related(self, owner: str, kind: str) -> str | None:
        """The name of the part of this kind, such as "comments", that `owner` leads to. The file itself is ""."""
        links = self._names.get(_links_of(owner).lower())
        for link in self.read(links) if links else ():
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(owner), unquote(link.get("Target", "")))
                return self._names.get(posixpath.normpath(path).lstrip("/").lower())
        return None

    def add(self, owner: str, kind: str, content_type: str, root: Any) -> str:
        """A new part beside `owner`, in place of any that `owner` leads to but the file lacks. Returns its name."""
        stem, number = posixpath.join(posixpath.dirname(owner), kind), 0
        while (name := f"{stem}{number or ''}.xml").lower() in self._names:
            number += 1
        self._create(name, root)
        types = self.change(self._names[_TYPES.lower()])
        types[:] = [entry for entry in types if entry.get("PartName", "").lower() != f"/{name}".lower()]
        _append(types, "Override", PartName=f"/{name}", ContentType=content_type)

        top = self.read(self._names[_links_of("").lower()])
        if _links_of(owner).lower() not in self._names:
            self._create(_links_of(owner), etree.Element(top.tag, nsmap=top.nsmap))
        links = self.change(self._names[_links_of(owner).lower()])
        links[:] = [link for link in links if not link.get("Type", "").endswith(f"/{kind}")]
        # Strict and transitional files name the kinds differently.
        family = next(link.get("Type") for link in top if link.get("Type", "").endswith("/officeDocument"))
        taken = {link.get("Id") for link in links}
        free = next(id for number in range(len(taken) + 1) if (id := f"rId{number + 1}") not in taken)
        kind_name = family.removesuffix("officeDocument") + kind
        _append(links, "Relationship", Id=free, Type=kind_name, Target=posixpath.basename(name))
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


def _links_of(owner: str) -> str:
    folder, name = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _append(parent: Any, tag: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
