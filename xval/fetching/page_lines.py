"""A web page as its lines of text, each with where it stands. That is all that it takes to tell a wall."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import lxml.etree
import lxml.html


class Zone(Enum):
    CONTENT = auto()
    BESIDE = auto()  # a dialog, a box or a form
    FURNITURE = auto()  # menus, banners and lists of other pages
    UNSEEN = auto()  # hidden, or for browsers without JavaScript


class Line(NamedTuple):
    text: str
    zone: Zone
    tag: str
    is_control: bool  # mostly links or buttons
    is_quoted: bool


class _Setting(NamedTuple):
    zone: Zone = Zone.CONTENT
    tag: str = ""
    is_control: bool = False
    is_quoted: bool = False


_NO_TEXT = {"title", "script", "style", "template", "svg", "select", "textarea", "iframe"}
_INLINE = re.compile("a|abbr|b|cite|code|em|font|i|kbd|mark|q|s|samp|small|span|strong|sub|sup|time|u|td|th")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|gnb|lnb|foot(?:er)?|contentinfo|sidebar|related|popular|trending|ranking"
    r"|recommend\w*|most-read|comments?|newsletter)(?:$|[\s_-])",
    re.IGNORECASE,
)
_A_FEATURE = re.compile(r"(?<!\S)(?:has|with|no|tag|category)-\S+")  # as in class="post has-comments"
_BOX = re.compile(
    r"(?:^|[\s_-])(?:cookies?|consent|cmp|onetrust|gdpr|dialog|modal|overlay|popup|banner|login|signin)(?:$|[\s_-])",
    re.IGNORECASE,
)


def parsed(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    return lxml.html.document_fromstring(html.encode(errors="replace") + b"<p></p>", parser)


def lines_of(tree: Any) -> Iterator[Line]:
    # Pages put names such as "with-sidebar" on their whole frame too.
    hearts = tree.xpath("(//main | //*[@role='main'] | //*[@itemprop='articleBody'])[1] | (//h1)[1] | //body")
    frame = {around for heart in hearts for around in (heart, *heart.iterancestors())}
    settings = [_Setting()]
    pieces: list[tuple[str, _Setting]] = []
    walk = lxml.etree.iterwalk(tree, ("start", "end"))
    for event, element in walk:
        if pieces and not _INLINE.fullmatch(element.tag):
            yield _line(pieces)
            pieces = []
        if event == "end":
            settings.pop()
            text = element.tail
        elif element.tag in _NO_TEXT:
            settings.append(settings[-1])
            walk.skip_subtree()
            continue
        else:
            settings.append(_setting(element, settings[-1], element in frame))
            text = f" {element.text or ''}" if element.tag in ("td", "th") else element.text
        if text and (pieces or text.strip()):
            pieces.append((text, settings[-1]))
    if pieces:
        yield _line(pieces)


def _setting(element: Any, around: _Setting, is_frame: bool) -> _Setting:
    tag, names = element.tag, " ".join(element.get(name, "") for name in ("class", "id", "role"))
    zone = around.zone
    if tag == "noscript" or "hidden" in element.attrib or _HIDDEN_STYLE.search(element.get("style", "")):
        zone = zone if tag in ("html", "body") else Zone.UNSEEN
    elif zone in (Zone.CONTENT, Zone.BESIDE) and not is_frame:
        if tag in ("nav", "header", "footer") or _FURNITURE.search(_A_FEATURE.sub("", names)):
            zone = Zone.FURNITURE
        elif tag in ("aside", "dialog") or _BOX.search(names):
            zone = Zone.BESIDE
    return _Setting(
        zone,
        around.tag if _INLINE.fullmatch(tag) else tag,
        around.is_control or tag in ("button", "label") or (tag == "a" and "href" in element.attrib),
        around.is_quoted or tag in ("blockquote", "q", "pre", "code", "samp", "figcaption"),
    )


def _line(pieces: list[tuple[str, _Setting]]) -> Line:
    text, first = " ".join("".join(words for words, _ in pieces).split()), pieces[0][1]
    in_controls = sum(len(words.strip()) for words, setting in pieces if setting.is_control)
    return Line(
        text.replace("’", "'"), first.zone, first.tag, in_controls * 3 > len(text) * 2, first.is_quoted
    )
