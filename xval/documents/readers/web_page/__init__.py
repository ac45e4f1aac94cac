"""Saved web pages, as their readers see them and without the site's furniture."""

from collections.abc import Sequence
from typing import Any

from xval.core.source import Source
from xval.documents.layout import Layout
from xval.documents.readers import markup
from xval.documents.readers.web_page.details import details_of
from xval.documents.readers.web_page.furniture import drop_furniture
from xval.documents.readers.web_page.parsing import parsed
from xval.documents.readers.web_page.showing import as_shown

__all__ = ["as_shown", "parsed", "read", "tree"]


def read(data: bytes, style_sheets: Sequence[str] = ()) -> Source:
    """The page is in UTF-8. `style_sheets` are those that were saved beside it."""
    page = parsed(data.decode())
    details = details_of(page)
    layout = Layout()
    markup.write(layout, drop_furniture(as_shown(page, style_sheets)))
    return layout.source(**details)


def tree(data: bytes) -> Any:
    """The tree that `read` takes its text from."""
    return drop_furniture(as_shown(parsed(data.decode())))
