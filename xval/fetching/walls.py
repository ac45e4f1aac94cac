"""Tells a page from what a site shows in its place: a "not found" notice, a paywall, a bot check.

Words alone do not decide, since articles mention these things and stand amid sign-in boxes. What decides is how
much prose the page has of its own, and whether a notice stands in its place or cuts it off.
"""

import re
from typing import NamedTuple

from xval.core.citing.unavailable import Unavailable
from xval.core.text.language import language_of
from xval.fetching import wall_phrases as phrases
from xval.fetching.page_lines import Zone, parsed
from xval.fetching.page_outline import (
    A_FEW_WORDS,
    A_PARAGRAPH,
    A_SENTENCE,
    A_TEASER,
    AN_ARTICLE,
    AN_OPENING,
    LONGEST_NOTICE,
    Outline,
    is_small_print,
    notice_in,
    outline_of,
)
from xval.fetching.teasers import cut_off, may_be_cut_off

_ALSO_BESIDE_A_PAGE = (Unavailable.NEEDS_JAVASCRIPT, Unavailable.COOKIE_WALL, Unavailable.SIGN_IN)
_TITLE_PARTS = re.compile(r"\s[-|–—·:»]+\s|\s?\|\s?")
_ALERT = re.compile(r"""alert\(\s*["']([^"'\n]{4,200})""")
_REFRESH = re.compile(r"""\s*\d\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_SCRIPTED_MOVE = re.compile(r"""location(?:\.href\s*=|\s*=|\.replace\()\s*["']([^"'\s]+)["']\s*(?:[;)]|$)""")
_EMPTY_APP = (
    "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root][not(normalize-space())]"
)
_CAPTCHA = "//*[contains(@class, 'captcha') or contains(@id, 'captcha') or contains(@class, 'cf-turnstile')]"
_PASSWORD = "//input[@type='password'][not(ancestor::header | ancestor::nav | ancestor::aside)]"


class Wall(NamedTuple):
    cause: Unavailable
    onward: str = ""  # where the page sends a browser at once, or the frame that holds its text


def examine(html: str, suspected: Unavailable | None = None) -> tuple[Wall | None, bool]:
    """The wall that it is, if any, and whether it may be less than the whole page.

    `suspected` is what the address that it came from suggests.
    """
    page = outline_of(parsed(html))
    wall = _wall_in(page, html, suspected)
    return wall, bool(wall or suspected) or may_be_cut_off(page)


def _wall_in(page: Outline, html: str, suspected: Unavailable | None) -> Wall | None:
    challenge = phrases.CHALLENGE_MARKUP.search(html) if page.prose < A_TEASER else None
    if challenge and not any(challenge[0] in line.text for line in page.lines):
        return Wall(Unavailable.BOT_CHECK)
    if page.declared.is_gone and page.prose - page.blurbs < A_TEASER:
        return Wall(Unavailable.DEAD_LINK)
    if cause := _announced(page, suspected) or _in_its_place(page) or cut_off(page) or _asks_instead(page):
        return Wall(cause)
    if page.prose < AN_OPENING and page.tree.xpath(_EMPTY_APP):
        return Wall(Unavailable.NEEDS_JAVASCRIPT)
    if page.prose < AN_OPENING and not _has_a_headline(page) and page.tree.xpath(_CAPTCHA):
        return Wall(Unavailable.SIGN_IN if page.tree.xpath(_PASSWORD) else Unavailable.BOT_CHECK)
    wall = _instead_of_text(page) if page.prose < A_FEW_WORDS else None
    return wall or (Wall(Unavailable.NOTICE) if _is_only_a_notice(page) else None)


def _announced(page: Outline, suspected: Unavailable | None) -> Unavailable | None:
    """By its title, its main heading or its address. The more signs agree, the more other text it may have."""
    in_view = [line for line in page.lines if line.zone in (Zone.CONTENT, Zone.FURNITURE)]
    headings = [line.text for line in in_view if line.tag == "h1"][:2]
    headings = (
        headings or [line.text for line in in_view if line.tag == "h2" and line.zone == Zone.CONTENT][:1]
    )
    names = [name for name in (*_TITLE_PARTS.split(page.title), *headings) if len(name) <= LONGEST_NOTICE]
    stock = [cause for cause, pattern in phrases.HEADINGS.items() if any(map(pattern.fullmatch, names))]
    named = [*stock, *map(notice_in, names)]
    if page.opens_with_a_report:  # but so does a teaser
        named = [cause for cause in named if cause in phrases.CUTTING]
    for cause in dict.fromkeys(filter(None, (*named, suspected))):
        signs = (cause in named) + (cause == suspected) + _is_borne_out(page, cause)
        is_telling = cause == suspected or (cause == Unavailable.DEAD_LINK and cause in stock)
        is_telling |= cause not in stock and not page.declared.is_an_article  # the heading is a whole notice
        if signs == 1 and not is_telling and not _speaks_only_to_the_reader(page):
            continue  # an article may be called "Maintenance"
        if page.prose - page.blurbs < (AN_ARTICLE if signs > 1 else A_PARAGRAPH):
            # "Error" and "Sign in" may say less than the notice under them.
            told = (
                notice.cause for notice in page.opening_notices if notice.cause not in _ALSO_BESIDE_A_PAGE
            )
            return next(told, cause) if cause in (Unavailable.SITE_ERROR, Unavailable.SIGN_IN) else cause
    return None


def _is_borne_out(page: Outline, cause: Unavailable) -> bool:
    if cause == Unavailable.SIGN_IN and page.tree.xpath(_PASSWORD):
        return True
    if cause in phrases.BANNERS and page.has_banner(cause, Zone.CONTENT):
        return True
    return any(notice.cause == cause and notice.line.tag != "h1" for notice in page.opening_notices)


def _in_its_place(page: Outline) -> Unavailable | None:
    """The content opens with a notice, and there is little else."""
    declared = page.declared
    if (
        declared.is_an_article
        and _has_a_headline(page, 0)
        and (declared.is_free or page.says_more_than_its_notices)
    ):
        return None
    little = A_TEASER if declared.is_unlisted else AN_OPENING if _has_a_headline(page) else A_PARAGRAPH
    for notice in page.opening_notices:
        if notice.cause in _ALSO_BESIDE_A_PAGE or notice.line.tag == "h1":
            is_all = page.prose < A_SENTENCE
        else:
            is_all = page.prose - page.blurbs < little and notice.prose_before < 2 * A_SENTENCE
        if is_all:
            return notice.cause
    return None


def _has_a_headline(page: Outline, letters: int = A_FEW_WORDS) -> bool:
    title = page.title
    return any(line.tag == "h1" and len(line.text) > letters and line.text in title for line in page.lines)


def _asks_instead(page: Outline) -> Unavailable | None:
    """A form or a button is all that the page is there for."""
    if page.declared.is_an_article or page.prose > 2 * A_TEASER:
        return None
    if page.prose < AN_OPENING and page.tree.xpath(_PASSWORD) and _speaks_only_to_the_reader(page):
        return Unavailable.SIGN_IN
    buttons = (line.text for line in page.lines if line.is_control and line.zone == Zone.CONTENT)
    others = [text for text in page.paragraphs if not phrases.OF_CONSENT.search(text)]
    is_about_consent = len(others) < len(page.paragraphs) and sum(map(len, others)) < 2 * A_SENTENCE
    return Unavailable.COOKIE_WALL if is_about_consent and any(map(phrases.ACCEPTS.search, buttons)) else None


def _is_only_a_notice(page: Outline) -> bool:
    """Whatever its cause: a few words to the visitor that give no figure, on a page that is no article."""
    words = " ".join(page.paragraphs)
    if page.declared.is_an_article or not 0 < len(words) < A_PARAGRAPH or phrases.FIGURE.search(words):
        return False
    is_headed = any(line.tag in ("h1", "h2") and line.zone == Zone.CONTENT for line in page.lines)
    return is_headed and _speaks_only_to_the_reader(page)


def _speaks_only_to_the_reader(page: Outline) -> bool:
    """In a language whose words are not known here, it at least gives no figure."""
    return all(
        phrases.TO_THE_READER.search(text)
        or (language_of(text) == "other" and not phrases.FIGURE.search(text))
        for text in page.paragraphs
    )


def _instead_of_text(page: Outline) -> Wall | None:
    """What a page without prose has, if it is more than a list of links or a few words."""
    scripts = " ".join(page.tree.xpath("//script/text()"))
    alerts = _ALERT.findall(scripts) if len(scripts) < A_TEASER else []
    if cause := notice_in(" ".join(alerts).replace("\\n", " ")):
        return Wall(cause)
    words = sum(len(line.text) for line in page.lines if line.zone == Zone.CONTENT and line.tag != "h1")
    if words > 2 * A_TEASER:
        return None  # such as a list of links, or the site's own terms
    if words < A_PARAGRAPH and not alerts and (onward := _onward(page, scripts)):
        return Wall(Unavailable.NEEDS_JAVASCRIPT, onward)
    if page.tree.xpath(_PASSWORD):
        return Wall(Unavailable.SIGN_IN)
    blocks = ("p", "li", "dd", "div") if page.tree.xpath("//main//h1") else ("p", "li", "dd")
    told = {notice.line for notice in page.notices}
    paragraphs = (line for line in page.lines if line.zone == Zone.CONTENT and line.tag in blocks)
    is_bare = words < A_PARAGRAPH and all(
        line.is_control or is_small_print(line) or line in told for line in paragraphs
    )
    if is_bare and page.notices:
        return Wall(min(page.notices, key=lambda notice: notice.line.zone.value).cause)
    if page.has_banner(Unavailable.COOKIE_WALL, Zone.CONTENT, *([Zone.BESIDE] if is_bare else [])):
        return Wall(Unavailable.COOKIE_WALL)
    is_shell = is_bare and not page.prose and page.tree.xpath("//script[not(contains(@type, 'ld+'))]")
    return Wall(Unavailable.NEEDS_JAVASCRIPT) if is_shell else None


def _onward(page: Outline, scripts: str) -> str:
    refresh = page.tree.xpath("string(//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content)")
    moved = _REFRESH.match(refresh) or (
        _SCRIPTED_MOVE.search(scripts) if len(scripts) < A_PARAGRAPH else None
    )
    frames = page.tree.xpath("(//frame | //iframe[not(ancestor::noscript)])/@src")
    own_frames = [str(frame) for frame in frames if not re.match(r"//|\w+:|$", frame)]
    return moved[1] if moved else own_frames[0] if len(own_frames) == 1 else ""
