"""The parts of an OpenDocument file, and its styles."""

import io
import zipfile
from functools import cache
from typing import Any, NamedTuple

from lxml import etree

from xval.core.errors import InputError
from xval.documents.formats import PASSWORD
from xval.documents.layout import require_short_enough

_OASIS = "urn:oasis:names:tc:opendocument:xmlns:"
_NAMESPACES = {
    **{
        prefix: f"{_OASIS}{prefix}:1.0"
        for prefix in ("office", "text", "table", "style", "form", "presentation")
    },
    "draw": f"{_OASIS}drawing:1.0",
    "svg": f"{_OASIS}svg-compatible:1.0",
    "xlink": "http://www.w3.org/1999/xlink",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "math": "http://www.w3.org/1998/Math/MathML",
    "loext": "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0",
    "field": "urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0",
}
_PREFIXES = {f"{{{address}": prefix for prefix, address in _NAMESPACES.items()}
_LONGEST_LINEAGE = 30


@cache
def named(name: str) -> str:
    """ "text:p" as lxml names it."""
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


def tag_of(element: Any) -> str:
    """Such as "text:p"."""
    address, _, local = str(element.tag).partition("}")
    return f"{_PREFIXES.get(address)}:{local}"


def attribute(element: Any, name: str, default: str = "") -> str:
    return str(element.get(named(name), default))


def count(element: Any, name: str, default: int = 1) -> int:
    value = attribute(element, name)
    return int(value[:12]) if value.isdecimal() else default


class Look(NamedTuple):
    hidden: bool = False
    struck: bool = False
    shift: str = ""
    font: str = ""


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = set(self._archive.namelist())
        if "META-INF/manifest.xml" in self._names and b"encryption-data" in self._archive.read(
            "META-INF/manifest.xml"
        ):
            raise InputError(PASSWORD)
        content, self.styles = self.part("content.xml"), self.part("styles.xml")
        self.body = content.find(named("office:body"))[0]
        require_short_enough(int(self.body.xpath("string-length(normalize-space())")))  # before the slow part
        kinds = map(named, ("style:style", "text:list-style", "style:font-face"))
        self._definitions = {
            (attribute(each, "style:family") or tag_of(each), attribute(each, "style:name")): each
            for kind in kinds
            for root in (self.styles, content)
            for each in root.iter(kind)
        }
        self._settings: dict[tuple[str, str], dict[str, str]] = {}

    def part(self, name: str) -> Any:
        xml = self._archive.read(name) if name in self._names else b"<none/>"
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))

    def definition(self, family: str, name: str) -> Any:
        return self._definitions.get((family, name))

    def setting(self, family: str, name: str, setting: str) -> str | None:
        """One attribute of a style or of its properties, which it may inherit."""
        if (family, name) not in self._settings:
            found: dict[str, str] = {}
            style = self.definition(family, name)
            for _ in range(_LONGEST_LINEAGE):
                if style is None:
                    break
                found = {key: value for each in (style, *style) for key, value in each.attrib.items()} | found
                style = self.definition(family, attribute(style, "style:parent-style-name"))
            self._settings[family, name] = found
        return self._settings[family, name].get(named(setting))

    def look(self, outer: Look, family: str, name: str) -> Look:
        """How text in this style looks, within text that looks like `outer`."""
        display, line, position, font = (
            self.setting(family, name, setting)
            for setting in (
                "text:display",
                "style:text-line-through-style",
                "style:text-position",
                "style:font-name",
            )
        )
        line = line or self.setting(family, name, "style:text-line-through-type")
        face = self.definition("style:font-face", font or "")
        return Look(
            outer.hidden if display is None else display == "none",
            outer.struck if line is None else line != "none",
            outer.shift if position is None else _shift(position),
            (font or outer.font) if face is None else attribute(face, "svg:font-family").strip("'\""),
        )


def _shift(position: str) -> str:
    return "" if position.startswith("0") else "sub" if position.startswith(("sub", "-")) else "sup"
