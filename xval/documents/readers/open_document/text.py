"""OpenDocument texts (.odt)."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from xval.core.source import Source
from xval.documents.layout import Layout
from xval.documents.readers import markup, trees
from xval.documents.readers.open_document.content import Content, Place
from xval.documents.readers.open_document.package import Package, attribute, named, tag_of


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes) -> Any:
    package, root = Package(data), trees.new_tree()
    content = Content(package)
    content.write(package.body, Place(root))
    root.extend(list(content.notes))
    for margin in _margins(package):
        content.write(margin, Place(trees.add(root, "header" if "header" in tag_of(margin) else "footer")))
    trees.drop_repeated_margins(root)
    return root


def _margins(package: Package) -> Iterator[Any]:
    """The page headers and footers of the page styles that are in use."""
    pages = {attribute(page, "style:name"): page for page in package.styles.iter(named("style:master-page"))}
    styles = {
        attribute(each, "text:style-name") for each in package.body.iter(named("text:p"), named("text:h"))
    }
    used = {"Standard", *(package.setting("paragraph", style, "style:master-page-name") for style in styles)}
    used |= {attribute(page, "style:next-style-name") for name, page in pages.items() if name in used}
    for margin in (margin for name, page in pages.items() if name in used for margin in page):
        if re.search(":(?:header|footer)", tag_of(margin)) and attribute(margin, "style:display") != "false":
            etree.strip_elements(margin, named("text:page-number"), named("text:page-count"), with_tail=False)
            yield margin
