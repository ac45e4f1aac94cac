"""Removes a site's furniture: menus, banners and lists of links.

A lost paragraph may be the one that contradicts a claim, and "related-party" or "share-capital" are good
names for a company's own words. So a name only casts suspicion: a block goes for what it holds.
"""

import re
from enum import Enum, auto
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers import markup, trees

_CONTENT = "//main | //*[@role='main'] | //article | //*[@itemprop='articleBody']"
_MENU_ROLES = {"navigation", "search", "menu", "menubar"}
_MARGIN_ROLES = {"banner", "contentinfo", "complementary", "dialog", "alertdialog"}
_MARGIN_TAGS = ("header", "footer", "aside", "dialog")
_SUSPECT_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|cookies?|consent|share|sharing|social"
    r"|related|newsletter|subscribe|ads?|advert\w*|skip|sr-only|visually-hidden|editsection|gnb|lnb|sns)(?:$|[\s_-])",
    re.IGNORECASE,
)
_COMMENTS_NAME = re.compile(
    r"(?:^|\s)(?:comments(?:[_-]?(?:area|section))?|comment[_-]?list|disqus_thread)(?:$|\s)", re.I
)
_COMMENT_SIGNS = ".//*[contains(@class, 'author') or contains(@class, 'reply') or @itemprop='comment']"
_NOTICE = re.compile(
    r"©|ⓒ|copyright \W*\d|all rights reserved|creative commons|무단 ?(?:전재|복제)"
    r"|\b(?:we|site|website) uses? cookies|쿠키를? 사용"
    r"|^(?:subscribe(?! for)|sign up|follow us|share (?:this|on)|skip to)\b|\baccept (?:all )?cookies",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 400
_BUTTON = re.compile(
    r"\W*(?:print(?: this page)?|share|tweet|e-?mail|menu|back to top|advertisement"
    r"|인쇄|프린트|공유|스크랩|목록|글자 ?크기)(?:하기)?\W*",
    re.IGNORECASE,
)
_SAYS_SOMETHING = re.compile(r"[\d☐☒]|[.!?。다함음임됨][\"”’)]*$|\w: ?\w|\S+ \S+ \S+ \S")
_LINKS_IN_A_MENU = 3
_LONGEST_MENU_ENTRY = 30


class _Place(Enum):
    """Where an element stands in relation to what the page marks as its content."""

    INSIDE = auto()
    OUTSIDE = auto()
    UNKNOWN = auto()


def drop_furniture(page: Any) -> Any:
    """Changes the tree in place."""
    prose = _prose_length(page)
    content = max(page.xpath(_CONTENT), key=_prose_length, default=page)
    is_marked = content is not page and _prose_length(content) * 3 > prose
    frame = {page, *page.iterchildren("body"), *((content, *content.iterancestors()) if is_marked else ())}
    waiting = [(page, _Place.OUTSIDE if is_marked else _Place.UNKNOWN)]
    while waiting:
        element, place = waiting.pop()
        if is_marked and element is content:
            place = _Place.INSIDE
        if element not in frame and _tidy(element, place, prose):
            continue
        if element.tag != "table" or not markup.holds_data(element):  # a cell may well say "Print"
            waiting += [(child, place) for child in element.iterchildren("*")]
    return page


def _tidy(element: Any, place: _Place, prose: int) -> bool:
    """Removes the element, or the furniture in it. False where it is no furniture itself."""
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if _COMMENTS_NAME.search(names) and (place is _Place.OUTSIDE or element.xpath(_COMMENT_SIGNS)):
        has_words = bool(element.text_content().strip())
        element.clear(keep_tail=True)
        if has_words:
            trees.leave_out(element, LeftOut.COMMENTS)
        return True
    if _is_button(element) or _is_list_of_links(element, place):
        element.clear(keep_tail=True)
        return True
    is_menu = element.tag == "nav" or element.get("role") in _MENU_ROLES
    is_margin = place is not _Place.INSIDE and (
        element.tag in _MARGIN_TAGS or element.get("role") in _MARGIN_ROLES
    )
    is_suspect = markup.is_block(element) and bool(_SUSPECT_NAME.search(names))
    is_aside = element.tag in _MARGIN_TAGS and _is_links(element)
    # Pages put such names on their whole frame too: class="with-sidebar".
    if not (is_menu or is_margin or is_suspect or is_aside) or _prose_length(element) * 2 > prose:
        return False
    blocks = [block for block in element.iter("*") if _is_leaf(block) and not block.xpath("ancestor::table")]
    dropped = [block for block in blocks if _is_links(block) or _is_notice(block)]
    if place is _Place.UNKNOWN:  # a headline may link to its own page
        dropped = [block for block in dropped if block.tag != "h1"]
    holders = ".//self::*[p or div or nav or ul][not(text()[normalize-space()] or ancestor-or-self::table)]"
    dropped += element.xpath(f"{holders}/a[@href]")  # links that stand alone between blocks
    for block in dropped:
        block.clear(keep_tail=True)
    has_only_a_name = not dropped and not is_margin and place is not _Place.OUTSIDE
    if is_menu or not (has_only_a_name or _says_something(element)):
        element.clear(keep_tail=True)
    return True


def _says_something(element: Any) -> bool:
    if element.xpath(".//h1[normalize-space()]"):
        return True
    words = (" ".join(text.split()) for text in element.xpath(".//text()[not(ancestor::a[@href])]"))
    return any(map(_SAYS_SOMETHING.search, words))


def _is_button(element: Any) -> bool:
    if element.tag == "a" and element.get("href", "").startswith("#"):
        return element.text_content().strip() in ("#", "¶", "↑", "↩")
    if element.tag == "span":
        return "editsection" in element.get("class", "") and _is_links(element)
    return (
        element.tag in ("p", "div")
        and _is_leaf(element)
        and bool(_BUTTON.fullmatch(element.text_content()[:80]))
    )


def _is_list_of_links(element: Any, place: _Place) -> bool:
    """Within the content, links are its references."""
    if place is _Place.INSIDE or element.tag not in ("ul", "div", "p"):
        return False
    if not (element.tag == "ul" or _is_leaf(element)) or not _is_links(element):
        return False
    links = len(element.findall(".//a[@href]"))
    return place is _Place.OUTSIDE or (
        links >= _LINKS_IN_A_MENU and _length(element) <= links * _LONGEST_MENU_ENTRY
    )


def _is_leaf(element: Any) -> bool:
    inner = filter(markup.is_block, element.iterdescendants())
    return markup.is_block(element) and not any(len(block) or block.text for block in inner)


def _is_notice(block: Any) -> bool:
    return _length(block) < _LONGEST_NOTICE and bool(_NOTICE.search(" ".join(block.text_content().split())))


def _is_links(element: Any) -> bool:
    """Whether it is links, and no sentence that merely has one."""
    if _prose_length(element) * 2 >= _length(element):
        return False
    return not element.text_content().rstrip().endswith(".")


def _prose_length(element: Any) -> int:
    return _length(element) - sum(_length(link) for link in element.iter("a") if link.get("href"))


def _length(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))
