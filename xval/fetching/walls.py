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
    notice_in,
    outline_of,
)

_ALSO_BESIDE_A_PAGE = (Unavailable.NEEDS_JAVASCRIPT, Unavailable.COOKIE_WALL, Unavailable.SIGN_IN)
_TITLE_PARTS = re.compile(r"\s[-|–—·:»]+\s|\s?[|:]+\s")
_DECLARED_PAID = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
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


def wall_in(html: str, suspected: Unavailable | None = None) -> Wall | None:
    """None for a page that is what it seems. `suspected` is what the address that it came from suggests."""
    page = outline_of(parsed(html))
    if cause := _announced(page, suspected) or _in_its_place(page) or _cut_off(page):
        return Wall(cause)
    if page.prose < AN_OPENING and phrases.CHALLENGE_MARKUP.search(html):
        return Wall(Unavailable.BOT_CHECK)
    if page.prose < AN_OPENING and page.tree.xpath(_EMPTY_APP):
        return Wall(Unavailable.NEEDS_JAVASCRIPT)
    return _instead_of_text(page) if page.prose < A_FEW_WORDS else None


def _announced(page: Outline, suspected: Unavailable | None) -> Unavailable | None:
    """By its title, its main heading or its address. The more signs agree, the more other text it may have."""
    title = " ".join(page.tree.xpath("string(//title)").replace("’", "'").split())[:LONGEST_NOTICE]
    headings = [
        line.text for line in page.lines if line.tag == "h1" and line.zone in (Zone.CONTENT, Zone.FURNITURE)
    ]
    named = [_heading_cause(name) for name in (*_TITLE_PARTS.split(title), *headings[:2])]
    told = [notice.cause for notice in page.opening_notices]
    for cause in dict.fromkeys(filter(None, (*named, suspected))):
        signs = (cause in named) + (cause == suspected) + _is_borne_out(page, cause)
        alone = A_PARAGRAPH if cause == Unavailable.DEAD_LINK or cause == suspected else AN_OPENING
        if page.prose - page.blurbs < (AN_ARTICLE if signs > 1 else alone):
            is_vague = cause in (Unavailable.SITE_ERROR, Unavailable.SIGN_IN)
            return next((c for c in told if is_vague and c not in _ALSO_BESIDE_A_PAGE), cause)
    return None


def _heading_cause(heading: str) -> Unavailable | None:
    if len(heading) > LONGEST_NOTICE:
        return None
    whole = (cause for cause, pattern in phrases.HEADINGS.items() if pattern.fullmatch(heading))
    return next(whole, None) or notice_in(heading)


def _is_borne_out(page: Outline, cause: Unavailable) -> bool:
    if cause == Unavailable.SIGN_IN and page.tree.xpath(_PASSWORD):
        return True
    if cause in phrases.BANNERS and page.has_banner(cause, Zone.CONTENT):
        return True
    return any(notice.cause == cause and notice.line.tag != "h1" for notice in page.opening_notices)


def _in_its_place(page: Outline) -> Unavailable | None:
    """The content opens with a notice, and there is little else."""
    for notice in page.opening_notices:
        if notice.cause in _ALSO_BESIDE_A_PAGE or notice.line.tag == "h1":
            is_all = page.prose < A_SENTENCE
        else:
            is_all = page.prose - page.blurbs < A_PARAGRAPH and notice.prose_before < 2 * A_SENTENCE
        if is_all:
            return notice.cause
    return None


def _cut_off(page: Outline) -> Unavailable | None:
    """A teaser. A site that declares a paywall, and still sends the whole article, is read."""
    is_short = page.prose < A_TEASER
    withheld = is_short and _withholds_paid_part(page)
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
    return notice.line.zone == Zone.CONTENT and after < min(2 * A_PARAGRAPH, notice.prose_before + A_SENTENCE)


def _withholds_paid_part(page: Outline) -> bool:
    """Sites tell search engines that an article is paid for, and which part of the page is."""
    declared = " ".join(page.tree.xpath("//script[@type='application/ld+json']/text()"))
    locked = page.tree.xpath("//meta[@property='article:content_tier' and @content='locked']")
    if not locked and not _DECLARED_PAID.search(declared):
        return False
    names = re.findall(r'"cssSelector"\s*:\s*"\.([\w-]+)"', declared)[:3]
    parts = [outline_of(part) for name in names for part in page.tree.find_class(name)[:20]]
    return sum(part.prose for part in parts) < A_PARAGRAPH or page.trails_off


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
    if page.tree.xpath(_CAPTCHA):
        return Wall(Unavailable.BOT_CHECK)
    if words < A_PARAGRAPH and page.notices:
        return Wall(min(page.notices, key=lambda notice: notice.line.zone.value).cause)
    if page.has_banner(Unavailable.COOKIE_WALL, Zone.CONTENT, *([Zone.BESIDE] if words < AN_OPENING else [])):
        return Wall(Unavailable.COOKIE_WALL)
    is_shell = (
        not page.prose and words < AN_OPENING and page.tree.xpath("//script[not(contains(@type, 'ld+'))]")
    )
    return Wall(Unavailable.NEEDS_JAVASCRIPT) if is_shell else None


def _onward(page: Outline, scripts: str) -> str:
    refresh = page.tree.xpath("string(//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content)")
    moved = _REFRESH.match(refresh) or (
        _SCRIPTED_MOVE.search(scripts) if len(scripts) < A_PARAGRAPH else None
    )
    frames = page.tree.xpath("(//frame | //iframe[not(ancestor::noscript)])/@src")
    own_frames = [str(frame) for frame in frames if not re.match(r"//|\w+:|$", frame)]
    return moved[1] if moved else own_frames[0] if len(own_frames) == 1 else ""
