"""Pictures of the original pages: beside the claim where its evidence may be misread, and whole on request."""

from base64 import b64encode
from collections.abc import Sequence

from xval.core.errors import XvalError
from xval.core.source import Excerpt, Span
from xval.core.text.markup import alert, escape
from xval.core.translation import say
from xval.ui import session
from xval.ui.desk.cards import colours_of
from xval.ui.desk.sitting import Sitting
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.originals import Highlight, Page, on_original_pages, original_pages, to_compare

_NEUTRAL = (220, 180, 0)
_MARKED = (40, 160, 80)


def highlights(desk: Desk) -> list[Highlight]:
    """What the source pane marks, as far as it has an original page. A blind reviewer sees no checker's colour."""
    reviews = desk.claim.reviews
    found = [
        (excerpt, _NEUTRAL if desk.blind else colour)
        for review, colour in zip(reviews, colours_of(reviews), strict=True)
        for excerpt in review.spans + review.conflicting_spans
    ]
    if not desk.blind:
        numbers = [number.excerpt for figure in desk.claim.figures for number in figure.numbers]
        nearest = [review.nearest for review in reviews if review.nearest]
        found += [(excerpt, _NEUTRAL) for excerpt in numbers + nearest if not _covered(excerpt, found)]
        if (deciding := desk.standing.deciding) and deciding.marked_by_person:
            found += [(mark, _MARKED) for mark in deciding.marks]
    return on_original_pages(desk, found)


def to_open(desk: Desk, selected: Sequence[Excerpt] = ()) -> list[Highlight]:
    """What the person has selected, or else the evidence, or else the start of each scan."""
    texts = list(desk.sources.values())
    starts = [
        Excerpt.of(texts, at, Span(part.start, part.start + 1))
        for at, source in enumerate(texts)
        for part in source.recognised[:1]
    ]
    return (
        on_original_pages(desk, [(excerpt, _MARKED) for excerpt in selected])
        or highlights(desk)
        or on_original_pages(desk, [(excerpt, _NEUTRAL) for excerpt in starts])
    )


def needs_pictures(desk: Desk) -> bool:
    return bool(to_compare(desk, highlights(desk)))


def close_ups(desk: Desk, sitting: Sitting) -> str:
    """Drawn once for a claim, and not at each key press."""
    wanted = to_compare(desk, highlights(desk))
    if not wanted:
        return ""
    if wanted != sitting.close_ups[0]:
        try:
            pages = original_pages(session.workspace(), desk, wanted)
        except XvalError as error:
            return alert(error)
        sitting.close_ups = wanted, "".join(_close_up(*each) for each in pages)
    return sitting.close_ups[1]


def whole_pages(desk: Desk, selected: Sequence[Excerpt]) -> str:
    return "".join(
        f"<h4>{_caption(label, page)}</h4>{_picture(label, page, page.close_up)}{_picture(label, page, page.whole)}"
        for label, page in original_pages(session.workspace(), desk, to_open(desk, selected))
    )


def _covered(excerpt: Excerpt, others: Sequence[Highlight]) -> bool:
    return any(
        other.source_hash == excerpt.source_hash and other.start <= excerpt.start and excerpt.end <= other.end
        for other, _ in others
    )


def _close_up(label: str, page: Page) -> str:
    hint = escape(say("Show the whole page (P)"))
    caption = escape(say("The original: {source}, page {number}", source=label, number=page.number))
    return (
        f'<figure data-do="pdf" title="{hint}">{_picture(label, page, page.close_up)}'
        f'<figcaption class="minor">{caption}</figcaption></figure>'
    )


def _caption(label: str, page: Page) -> str:
    return escape(say("{source}, page {number}", source=label, number=page.number))


def _picture(label: str, page: Page, png: bytes) -> str:
    """In the page itself, since Streamlit would serve a picture to whoever has its address."""
    return f'<img alt="{_caption(label, page)}" src="data:image/png;base64,{b64encode(png).decode()}">'
