"""Tells a page from what a site shows in its place: a "not found" notice, a paywall, a bot check.

Words alone do not decide, since articles mention these things and stand amid sign-in boxes. What decides is how
much prose the page has of its own, and whether a notice stands in its place or cuts it off.
"""

import re
from typing import NamedTuple

from xval.core.unavailable import Unavailable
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
    WallNotice,
    is_small_print,
    notice_in,
    outline_of,
)

_ALSO_BESIDE_A_PAGE = (Unavailable.NEEDS_JAVASCRIPT, Unavailable.COOKIE_WALL, Unavailable.SIGN_IN)
_IN_VIEW = (Zone.CONTENT, Zone.BESIDE, Zone.FURNITURE)
_TITLE_PARTS = re.compile(r"\s[-|–—·:»]+\s|\s?\|\s?")
_DECLARED_PAID = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_ALERT = re.compile(r"""alert\(\s*["']([^"'\n]{4,200})""")
_REFRESH = re.compile(r"""\s*\d\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_SCRIPTED_MOVE = re.compile(r"""location(?:\.href\s*=|\s*=|\.replace\()\s*["']([^"'\s]+)["']\s*(?:[;)]|$)""")
_EMPTY_APP = (
    "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root][not(normalize-space())]"
)
_CAPTCHA = "//*[contains(@class, 'captcha') or contains(@id, 'captcha') or contains(@class, 'cf-turnstile')]"
_BARRIER = "(//div | //section | //aside)[contains(@class, 'paywall') or contains(@id, 'paywall')]"
_PASSWORD = "//input[@type='password'][not(ancestor::header | ancestor::nav | ancestor::aside)]"


class Wall(NamedTuple):
    cause: Unavailable
    onward: str = ""  # where the page sends a browser at once, or the frame that holds its text


def wall_in(html: str, suspected: Unavailable | None = None) -> Wall | None:
    """None for a page that is what it seems. `suspected` is what the address that it came from suggests."""
    page = outline_of(parsed(html))
    challenge = phrases.CHALLENGE_MARKUP.search(html) if page.prose < A_TEASER else None
    if challenge and not any(challenge[0] in line.text for line in page.lines):
        return Wall(Unavailable.BOT_CHECK)
    if cause := _announced(page, suspected) or _in_its_place(page) or _cut_off(page):
        return Wall(cause)
    if page.prose < AN_OPENING and page.tree.xpath(_EMPTY_APP):
        return Wall(Unavailable.NEEDS_JAVASCRIPT)
    if page.prose < AN_OPENING and not _has_a_headline(page) and page.tree.xpath(_CAPTCHA):
        return Wall(Unavailable.SIGN_IN if page.tree.xpath(_PASSWORD) else Unavailable.BOT_CHECK)
    return _instead_of_text(page) if page.prose < A_FEW_WORDS else None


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
        if page.prose - page.blurbs < (
            AN_ARTICLE if signs > 1 else A_PARAGRAPH if is_telling else AN_OPENING
        ):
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
    little = AN_OPENING if _has_a_headline(page) else A_PARAGRAPH
    for notice in page.opening_notices:
        if notice.cause in _ALSO_BESIDE_A_PAGE or notice.line.tag == "h1":
            is_all = page.prose < A_SENTENCE
        else:
            is_all = page.prose - page.blurbs < little and notice.prose_before < 2 * A_SENTENCE
        if is_all:
            return notice.cause
    return None


def _has_a_headline(page: Outline) -> bool:
    title = page.title
    return any(
        line.tag == "h1" and len(line.text) > A_FEW_WORDS and line.text in title for line in page.lines
    )


def _cut_off(page: Outline) -> Unavailable | None:
    """A teaser. A site that declares a paywall, and still sends the whole article, is read."""
    is_short = page.prose < A_TEASER
    withheld = is_short and (_withholds_paid_part(page) or _shows_a_barrier(page))
    unfinished = withheld or (is_short and page.trails_off)
    cuts = {
        n.cause
        for n in page.notices
        if n.cause in phrases.CUTTING and (unfinished or _ends_the_prose(page, n))
    }
    if withheld or (
        not cuts and unfinished and page.has_banner(Unavailable.PAYWALL, Zone.CONTENT, Zone.BESIDE)
    ):
        return Unavailable.PAYWALL
    return min(cuts, key=phrases.CUTTING.index, default=None)


def _ends_the_prose(page: Outline, notice: WallNotice) -> bool:
    """What follows it may be the offer's terms, or other stories, but not the article."""
    if notice.line.zone == Zone.BESIDE:
        return notice.cause == Unavailable.PAYWALL and page.prose < A_TEASER  # and not just a sign-in box
    after = page.prose - notice.prose_before - page.blurbs
    if page.prose > AN_ARTICLE and not (page.trails_off or _withholds_paid_part(page)):
        return False
    return notice.line.zone == Zone.CONTENT and after < min(
        2 * A_PARAGRAPH, 2 * notice.prose_before + A_SENTENCE
    )


def _withholds_paid_part(page: Outline) -> bool:
    """Sites tell search engines that an article is paid for, and which part of the page is."""
    declared = " ".join(page.tree.xpath("//script[@type='application/ld+json']/text()"))
    locked = page.tree.xpath("//meta[@property='article:content_tier' and @content='locked']")
    if not locked and not _DECLARED_PAID.search(declared):
        return False
    names = re.findall(r'"cssSelector"\s*:\s*"\.([\w-]+)"', declared)[:3]
    parts = [outline_of(part) for name in names for part in page.tree.find_class(name)[:20]]
    return sum(part.prose for part in parts) < A_PARAGRAPH or page.trails_off


def _shows_a_barrier(page: Outline) -> bool:
    """An element that is named as a paywall, and holds an offer. Sites also give that name to the paid text."""
    named = (outline_of(element) for element in page.tree.xpath(_BARRIER)[:5])
    return any(
        part.prose < AN_OPENING
        and (
            part.has_banner(Unavailable.PAYWALL, *_IN_VIEW)
            or any(n.cause == Unavailable.PAYWALL and n.line.zone in _IN_VIEW for n in part.notices)
        )
        for part in named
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
    told = {notice.line for notice in page.notices}
    paragraphs = (line for line in page.lines if line.zone == Zone.CONTENT and line.tag in ("p", "li", "dd"))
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
