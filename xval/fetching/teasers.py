"""Whether an article is cut off by a wall, and whether it may be."""

from xval.core.citing.addresses import SHORT_PAGE
from xval.core.citing.unavailable import Unavailable
from xval.fetching import wall_phrases as phrases
from xval.fetching.page_lines import Zone
from xval.fetching.page_outline import (
    A_PARAGRAPH,
    A_SENTENCE,
    A_TEASER,
    AN_ARTICLE,
    AN_OPENING,
    Outline,
    WallNotice,
    outline_of,
)

_IN_VIEW = (Zone.CONTENT, Zone.BESIDE, Zone.FURNITURE)
_BARRIER = "(//div | //section | //aside)[contains(@class, 'paywall') or contains(@id, 'paywall')]"
_MEANS_TO_WITHHOLD = "//script | //form | //button | //iframe | //a[@href]"


def may_be_cut_off(page: Outline) -> bool:
    """No wall is known for certain, so a page counts as whole only if it is long, or is a plain document."""
    cuts = [notice for notice in page.notices if notice.cause in phrases.CUTTING]
    has_a_barrier = any(notice.line.zone == Zone.CONTENT for notice in cuts) or page.tree.xpath(_BARRIER)
    if page.declared.is_paid or page.trails_off or has_a_barrier:
        return True
    if page.prose < AN_ARTICLE and (cuts or page.opening_notices or page.declared.is_unlisted):
        return True
    addresses_the_reader = any(map(phrases.TO_THE_READER.search, page.paragraphs[-1:]))
    is_short = page.prose - page.blurbs < SHORT_PAGE
    return is_short and (addresses_the_reader or bool(page.tree.xpath(_MEANS_TO_WITHHOLD)))


def cut_off(page: Outline) -> Unavailable | None:
    """A teaser. A site that declares a paywall, and still sends the whole article, is read."""
    if page.declared.is_free:
        return None
    is_short = page.prose < A_TEASER
    withheld = is_short and (_withholds_paid_part(page) or _shows_a_barrier(page))
    unfinished = withheld or (is_short and page.trails_off)
    cuts = {
        n.cause
        for n in page.notices
        if n.cause in phrases.CUTTING and (unfinished or _ends_the_prose(page, n))
    }
    if (
        withheld
        or (is_short and not cuts and _ends_in_a_price(page))
        or (not cuts and unfinished and page.has_banner(Unavailable.PAYWALL, Zone.CONTENT, Zone.BESIDE))
    ):
        return Unavailable.PAYWALL
    return min(cuts, key=phrases.CUTTING.index, default=None)


def _ends_in_a_price(page: Outline) -> bool:
    """The last thing in the article is a button with the price of a subscription."""
    last = [line for line in page.lines if line.zone == Zone.CONTENT][-1:]
    return any(line.is_control and phrases.A_RATE.search(line.text) and page.prose for line in last)


def _ends_the_prose(page: Outline, notice: WallNotice) -> bool:
    """What follows it may be the offer's terms, or other stories, but not the article."""
    if notice.line.zone == Zone.BESIDE:
        return notice.cause == Unavailable.PAYWALL and page.prose < A_TEASER  # and not just a sign-in box
    if notice.line.zone == Zone.FURNITURE:  # a footer, which may as well make its offer on every page
        is_own = notice.prose_before and phrases.THE_PAGE_ITSELF.search(notice.line.text)
        return bool(is_own) and page.prose < A_TEASER
    after = page.prose - notice.prose_before - page.blurbs
    if page.declared.is_an_article and page.says_more_than_its_notices and not notice.prose_before:
        return False  # nothing stands before it to be cut off
    if page.prose > AN_ARTICLE and not (page.trails_off or _withholds_paid_part(page)):
        return False
    return notice.line.zone == Zone.CONTENT and after < min(
        2 * A_PARAGRAPH, 2 * notice.prose_before + A_SENTENCE
    )


def _withholds_paid_part(page: Outline) -> bool:
    """Sites tell search engines that an article is paid for, and which part of the page is."""
    if not page.declared.is_paid:
        return False
    parts = [
        outline_of(part) for name in page.declared.paid_parts for part in page.tree.find_class(name)[:20]
    ]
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
