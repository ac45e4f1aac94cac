"""A draft in HTML: a file that a writer saved, a page of a site, or rich text on the clipboard."""

from xval.documents.drafts.writing import as_markdown
from xval.documents.readers import web_page

_SITE = "//nav | //*[@role='navigation' or @role='banner'] | //body[.//script and .//header and .//footer]"


def page_as_markdown(html: str, address: str) -> str:
    """Only a site has furniture. In a writer's own file, a list of bare links is the list of references."""
    root = web_page.parsed(html)
    address = root.xpath("string(//base/@href)") or address
    return as_markdown(
        web_page.tree(html.encode()) if root.xpath(_SITE) else web_page.as_shown(root), address
    )


def clipboard_as_markdown(html: str) -> str:
    """All that was selected counts."""
    return as_markdown(web_page.as_shown(web_page.parsed(html)))
