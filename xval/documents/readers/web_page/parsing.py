"""A page's tree, as a browser builds it."""

import re
from typing import Any

import lxml.html
from selectolax.lexbor import LexborHTMLParser

from xval.documents.layout import clean

# XHTML's <title/> or <a id="x"/> would stay open in HTML, and swallow what follows.
_SELF_CLOSED = re.compile(
    r"""<(?!(?:br|hr|img|input|col|meta|link)\b)([A-Za-z][\w:-]*+)([^<>]*+)(?<=[\w"'\s]/)>""", re.IGNORECASE
)
_ADDRESS_AT_END = re.compile(r"""=[^\s"']*/$""")  # <a href=/news/> is not closed


def parsed(html: str) -> Any:
    """Lexbor first mends the page by the HTML standard's rules.

    Alone, lxml loses what follows </html>, a body that has no <body>, and cells outside a row.
    """
    mended = LexborHTMLParser(_SELF_CLOSED.sub(_closed, clean(html))).html or ""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    return lxml.html.document_fromstring(clean(mended).encode(), parser)


def _closed(tag: re.Match[str]) -> str:
    return tag[0] if _ADDRESS_AT_END.search(tag[2][-500:]) else f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>"
