"""A draft in HTML: a file that a writer saved, a page of a site, or rich text on the clipboard."""

import re
from typing import Any

import lxml.html

from xval.documents.drafts.writing import as_markdown
from xval.documents.layout import clean
from xval.documents.readers import web_page

_SITE = "//nav | //*[@role='navigation' or @role='banner'] | //body[.//script and .//header and .//footer]"
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)


def page_as_markdown(html: str, address: str) -> str:
    """Only a site has furniture. In a writer's own file, a list of bare links is the list of references."""
    root = _parsed(html)
    address = root.xpath("string(//base/@href)") or address
    return as_markdown(web_page.tree(html.encode()) if root.xpath(_SITE) else _as_seen(root), address)


def clipboard_as_markdown(html: str) -> str:
    """All that was selected counts."""
    return as_markdown(_as_seen(_parsed(html)))


def _parsed(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    return lxml.html.document_fromstring(clean(html).encode() + b"<p></p>", parser)


def _as_seen(root: Any) -> Any:
    """Google Docs says with styles what others say with tags."""
    for element in list(root.iterdescendants("*")):
        if web_page._is_hidden(element) or _STRUCK.search(element.get("style", "")):
            element.drop_tree()
        elif element.tag == "span" and _RAISED.search(element.get("style", "")):
            element.tag = "sup"
    for numbered in root.iter("ol"):
        start = numbered.get("start", "1")
        for number, item in enumerate(numbered.iterchildren("li"), int(start) if start.isdecimal() else 1):
            item.set("data-label", f"{number}.")
    return root
