"""A draft in HTML: a file that a writer saved, a page of a site, or rich text on the clipboard."""

from copy import deepcopy
from typing import Any

from xval.documents.drafts.footnotes import Footnotes
from xval.documents.drafts.writing import as_markdown
from xval.documents.readers import web_page
from xval.documents.readers.web_page.furniture import drop_furniture

_SITE = (
    "(//nav | //*[@role='navigation' or @role='banner'] | //body[.//script and .//footer]//header)"
    "//a[not(starts-with(@href, '#'))]"
)


def page_as_markdown(html: str, address: str) -> str:
    """Only a site has furniture. In a writer's own file, a list of bare links is the list of references."""
    root = web_page.parsed(html)
    address = root.xpath("string(//base/@href)") or address
    if root.xpath(_SITE):
        return as_markdown(_without_furniture(web_page.as_shown(root)), address)
    for contents in root.xpath("//nav"):
        contents.drop_tree()
    return as_markdown(web_page.as_shown(root), address)


def clipboard_as_markdown(html: str) -> str:
    """All that was selected counts."""
    return as_markdown(web_page.as_shown(web_page.parsed(html)))


def _without_furniture(root: Any) -> Any:
    """A footnote that is only a link looks like furniture, so it is put back if its mark is still there."""
    marks = Footnotes(root).marks
    copies = {note: deepcopy(note) for note in dict.fromkeys(marks.values())}
    root = drop_furniture(root)
    left = set(root.iter())
    for note in dict.fromkeys(note for mark, note in marks.items() if mark in left and note not in left):
        copies[note].tail = None
        root.append(copies[note])
    return root
