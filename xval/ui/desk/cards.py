"""The checkers' verdict cards."""

from collections.abc import Mapping, Sequence

from xval.core.markup import by_source, differences, escape, quote_in_context
from xval.core.places import place_of
from xval.core.review import Review
from xval.core.source import Excerpt, Source
from xval.core.verdicts import Reason, Status, Verdict
from xval.workflows.reviewing.desk import Desk

# Each checker keeps its colour everywhere: in cards, in the source, and on PDF pages.
COLOURS = {
    "gemini": (50, 130, 245),
    "claude": (235, 130, 40),
    "openai": (20, 165, 140),
    "local-multilingual": (155, 95, 230),
    "local-english": (150, 165, 20),
}
_SECOND_OF_A_KIND = (225, 80, 160)
_NAMES = {
    "openai": "OpenAI",
    "local-english": "On-device English",
    "local-multilingual": "On-device multilingual",
}
SIGNS = {Verdict.SUPPORTED: "✓", Verdict.CONTRADICTED: "✕", Verdict.NOT_ENOUGH_INFORMATION: "∅"}


def name_of(checker: str) -> str:
    return _NAMES.get(checker, checker.capitalize())


def colours_of(reviews: Sequence[Review]) -> list[tuple[int, int, int]]:
    names = [review.checker for review in reviews]
    return [_SECOND_OF_A_KIND if name in names[:seat] else COLOURS[name] for seat, name in enumerate(names)]


def cards(desk: Desk) -> str:
    reviews = desk.claim.reviews
    if desk.blind:
        passages = sorted({_passage(r.spans, desk.sources, "evidence") for r in reviews if r.spans})
        shown = "".join(passages) or "<p>None. Look through the source.</p>"
        return f'<div class="card"><h4>Passages to start from</h4>{shown}</div>'
    made = [_card(review, f"seat{seat}", desk.sources) for seat, review in enumerate(reviews)]
    if desk.claim.status == Status.PENDING:
        why = "Waiting for an answer…" if desk.being_checked else "No model here has read this."
        made.append(f'<div class="card"><p>{why}</p></div>')
    elif Reason.ONE_CHECKER in desk.claim.reasons:
        made.append('<div class="card"><p>No second checker read this claim.</p></div>')
    return "".join(made)


def _card(review: Review, seat: str, sources: Mapping[str, Source]) -> str:
    if review.verdict:
        words = f"{SIGNS[review.verdict]} {review.outcome_in_words.capitalize()}"
        verdict = f'<span class="xval-state {review.verdict}">{words}</span>'
        body = _evidence(review, seat, sources)
    else:
        verdict = '<span class="xval-state failed">No verdict</span>'
        body = f"<p>{escape(review.failure.words if review.failure else '')}. {escape(review.failure_detail)}</p>"
    figures = ", ".join(review.foreign_figures)
    remarks = {
        "explanation": review.explanation,
        "alert": figures
        and f"⚠ This explanation brings a figure that is in neither claim nor source: {figures}",
        # A doubt about support stands under the claim.
        "minor": f"Its doubt: {review.doubt}" if review.doubt and not review.doubts_support else "",
    }
    lines = "".join(f'<p class="{kind}">{escape(remark)}</p>' for kind, remark in remarks.items() if remark)
    served = review.model_served or review.model
    marks = {served: True, "from the cache": review.cached, "read excerpts": review.excerpts_only}
    about = " · ".join(filter(marks.get, marks))
    title = f"<h4>{name_of(review.checker)} {verdict}</h4>"
    return f'<div class="card {seat}">{title}{body}{lines}<p class="minor model">{escape(about)}</p></div>'


def _evidence(review: Review, seat: str, sources: Mapping[str, Source]) -> str:
    found = review.quote_in_words.capitalize() if review.anchored else ""
    shown = _passage(review.spans, sources, seat, found)
    for number, quote in enumerate(review.not_found):
        near = None if number else review.nearest
        real = sources[near.source_hash].text[near.start : near.end] if near else ""
        shown += f'<p class="alert">⚠ {review.quote_in_words.capitalize()}</p>'
        shown += f"<blockquote>{differences(quote, real) if real else escape(quote)}</blockquote>"
        if real:
            shown += '<p class="minor">The nearest real passage:</p>'
            shown += f"<blockquote>{differences(real, quote)}</blockquote>"
    if not review.evidence:
        shown = (
            "<p>No evidence in the source.</p>"
            if review.quote_holds
            else '<p class="alert">⚠ It gave no quote.</p>'
        )
    if review.conflicting_spans:
        shown += '<p class="alert">⚠ Another passage conflicts:</p>' + _passage(
            review.conflicting_spans, sources, seat
        )
    return shown


def _passage(spans: Sequence[Excerpt], sources: Mapping[str, Source], css_class: str, lead: str = "") -> str:
    """One block for each source that is quoted."""
    blocks: list[str] = []
    for hash, excerpts in by_source(spans).items():
        source = sources[hash]
        named = source.description if len(sources) > 1 or source.name or source.title else ""
        place = " · ".join(filter(None, ["" if blocks else lead, named, place_of(source, excerpts[0].start)]))
        quote = quote_in_context(excerpts, source, css_class)
        jump = f"""[data-source='{hash}'] mark.{css_class}"""
        blocks.append(
            f'<blockquote data-jump="{jump}">{quote}</blockquote><p class="minor">{escape(place)}</p>'
        )
    return "".join(blocks)
