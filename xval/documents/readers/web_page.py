"""Saved web pages, without the site's furniture.

Article extractors can drop paragraphs, and a lost paragraph may be the one that contradicts a claim.
So the page is read whole, less what is hidden or marked as furniture. The extractor only decides
about links and scraps.
"""

import re
from typing import Any

import lxml.html
import trafilatura

from xval.core.source import Source
from xval.documents.layout import Layout, clean
from xval.documents.readers import markup
from xval.documents.text import decode

_LEFT_OUT = re.compile(
    "head|title|script|style|template|noscript|svg|iframe|select|textarea|button|del|s|strike"
)
_STATEMENT = re.compile(r"\d|[.다][\"”’)]*$|.{80}")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"}
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|cookies?|consent|share|sharing|social"
    r"|related|newsletter|subscribe|ads?|advert\w*|comments?|disqus|skip|sr-only|visually-hidden|editsection"
    r"|gnb|lnb|sns)(?:$|[\s_-])",
    re.IGNORECASE,
)
_CONTENT = "//main | //*[@role='main'] | //article | //*[@itemprop='articleBody']"


def read(data: bytes) -> Source:
    page = _parsed(data)
    details = _details(page)
    layout = Layout()
    markup.write(layout, _cleaned(page))
    return layout.source(**details)


def tree(data: bytes) -> Any:
    """The page as its readers see it, without the site's furniture."""
    return _cleaned(_parsed(data))


def _parsed(data: bytes) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    return lxml.html.document_fromstring(clean(decode(data)).encode() + b"<p></p>", parser)


def _cleaned(page: Any) -> Any:
    for element in [element for element in page.iterdescendants("*") if _is_hidden(element)]:
        element.drop_tree()
    _drop_furniture(page)
    _drop_scraps(page)
    return page


def _is_hidden(element: Any) -> bool:
    hidden = element.get("hidden") not in (None, "until-found") or _HIDDEN_STYLE.search(
        element.get("style", "")
    )
    return bool(_LEFT_OUT.fullmatch(element.tag) or (hidden and element.tag != "body"))


def _drop_furniture(tree: Any) -> None:
    prose = _prose_length(tree)
    content = max(tree.xpath(_CONTENT), key=_prose_length, default=tree)
    content = content if _prose_length(content) * 3 > prose else tree
    inside = set(content.iter()) if content is not tree else set()
    protected = {content, *content.iterancestors()}
    for element in list(tree.iterdescendants("*")):
        if element in protected or not _is_furniture(element, element in inside, bool(inside)):
            continue
        # Pages put such names on their whole frame too: class="with-sidebar".
        if _prose_length(element) * 2 <= prose or "comment" in element.get("id", ""):
            element.drop_tree()


def _drop_scraps(tree: Any) -> None:
    """Links that the extractor leaves out, and labels such as "Print" before and after the article."""
    article = trafilatura.extract(tree, fast=True, favor_recall=True, include_comments=False) or ""
    kept = {_letters(line) for line in article.splitlines()} - {""}
    leaves = [
        block
        for block in tree.xpath("//p | //div | //li")
        if not any(map(markup.is_block, block.iterdescendants())) and not block.xpath("ancestor::table")
    ]
    inside = [index for index, block in enumerate(leaves) if _letters(block.text_content()) in kept]
    for index, block in enumerate(leaves if inside else []):
        text = " ".join(block.text_content().split())
        is_label = block.tag != "li" and not inside[0] < index < inside[-1] and not _STATEMENT.search(text)
        only_links = _prose_length(block) * 10 < len(text) and not text.endswith(".")
        if _letters(text) not in kept and (is_label or only_links) and not _in_list_of_prose(block):
            block.drop_tree()


def _in_list_of_prose(block: Any) -> bool:
    siblings = (block.getprevious(), block.getnext())
    return block.tag == "li" and any(item is not None and not _is_mostly_links(item) for item in siblings)


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _is_furniture(element: Any, in_content: bool, has_content: bool) -> bool:
    if element.tag in ("nav", "dialog") or element.get("role") in _ROLES:
        return True
    if element.tag in ("header", "footer", "aside"):
        if element.tag == "header" and element.find(".//h1") is not None and not has_content:
            return False
        # An article's own header, box or footer holds its date, figures and corrections.
        return not in_content or _is_mostly_links(element)
    if element.tag in ("div", "section", "ul", "ol", "form") or not in_content:
        names = f"{element.get('class', '')} {element.get('id', '')}"
        is_heading_anchor = element.tag == "section" and len(element) and element[0].tag in ("h1", "h2", "h3")
        if _FURNITURE.search(names) and not (in_content and is_heading_anchor):
            return not in_content or _is_mostly_links(element) or "comment" in names
    if element.tag == "a" and element.get("href", "").startswith("#"):
        return element.text_content().strip() in ("#", "¶", "↑", "↩")
    return has_content and not in_content and element.tag in ("ul", "div", "p") and _is_mostly_links(element)


def _is_mostly_links(element: Any) -> bool:
    return _prose_length(element) * 2 < _length(element)


def _prose_length(element: Any) -> int:
    return _length(element) - sum(_length(link) for link in element.iter("a") if link.get("href"))


def _length(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _details(tree: Any) -> dict[str, str]:
    """Only a date that the page declares is taken: checkers rely on it."""
    declared = tree.xpath(
        "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    )
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        declared += re.findall(r'"datePublished"\s*:\s*"([^"]*)', script)
    declared += tree.xpath(
        "//time[@itemprop='datePublished' or @pubdate]/@datetime | //article/header//time/@datetime"
    )
    dates = [date[:10] for date in declared if re.match(r"\d{4}-\d\d-\d\d", date)]
    urls = tree.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    details = {
        "title": tree.xpath("string(//meta[@property='og:title']/@content)")
        or tree.xpath("string(//head/title)"),
        "publisher": tree.xpath("string(//meta[@property='og:site_name']/@content)"),
        "date": next(iter(dates), ""),
        "url": next((url for url in urls if url.startswith(("http://", "https://"))), ""),
    }
    return {key: " ".join(value.split()) for key, value in details.items()}
