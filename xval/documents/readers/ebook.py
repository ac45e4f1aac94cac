"""EPUB books: their chapters in reading order."""

import io
import posixpath
import zipfile
from functools import cache, partial
from typing import Any
from urllib.parse import unquote

from lxml import etree

from xval.core.errors import InputError
from xval.core.source import LeftOut, Source
from xval.documents.layout import Layout, require_short_enough
from xval.documents.readers import markup
from xval.documents.readers.web_page import as_shown, parsed
from xval.documents.text import decoded


def read(data: bytes) -> Source:
    archive, layout = zipfile.ZipFile(io.BytesIO(data)), Layout()
    home = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = _xml(archive, home)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    locked = {
        unquote(each.get("URI", ""))
        for each in _xml(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
    }
    style_sheet = cache(partial(_style_sheet, archive))
    for id in dict.fromkeys(each.get("idref") for each in package.iterfind("{*}spine/{*}itemref")):
        path = _beside(home, items[id].get("href"))
        if path in locked:
            raise InputError(
                "The e-book is locked (DRM). Use a copy without the lock, or paste the passages."
            )
        if "html" not in items[id].get("media-type", "html"):
            layout.leave_out(LeftOut.PICTURES, posixpath.basename(path))
            continue
        page = _chapter(archive.read(path))
        links = page.xpath("//link[@rel='stylesheet']/@href")
        markup.write(
            layout, as_shown(page, [style_sheet(_beside(path, link)) for link in links], runs_scripts=False)
        )
    title, publisher, date = (
        " ".join(package.findtext(f"{{*}}metadata//{{*}}{name}", "").split())
        for name in ("title", "publisher", "date")
    )
    return layout.source(title=title, publisher=publisher, date=date[:10])


def _chapter(xhtml: bytes) -> Any:
    page = parsed(decoded(xhtml).text)
    require_short_enough(int(page.xpath("string-length(normalize-space(//body))")))  # before the slow part
    return page


def _xml(archive: zipfile.ZipFile, path: str) -> Any:
    xml = archive.read(path) if path in archive.NameToInfo else b"<none/>"
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _style_sheet(archive: zipfile.ZipFile, path: str) -> str:
    return archive.read(path).decode(errors="replace") if path in archive.NameToInfo else ""


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))
