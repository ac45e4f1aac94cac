"""The checkers' verdicts, side by side. What they quote is in evidence.py."""

from collections.abc import Mapping, Sequence

from xval.checkers import ondevice
from xval.checkers.providers import PROVIDERS
from xval.core.review import Review
from xval.core.source import Source
from xval.core.text.markup import alert, badge, differences, escape, line
from xval.core.translation import say
from xval.core.verdicts import Reason, Status, Verdict
from xval.ui.desk.buttons import button
from xval.workflows.reviewing.desk import Desk

# Each checker keeps its colour everywhere. All lie between cyan and magenta: states have the warm ones, and green.
COLOURS = {
    "gemini": (45, 125, 245),
    "claude": (165, 85, 230),
    "openai": (0, 175, 215),
    "local-multilingual": (205, 80, 205),
    "local-english": (90, 105, 235),
}
_SECOND_OF_A_KIND = (235, 120, 220)
SIGNS = {Verdict.SUPPORTED: "✓", Verdict.CONTRADICTED: "✕", Verdict.NOT_ENOUGH_INFORMATION: "∅"}
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.NOT_ENOUGH_INFORMATION, Verdict.SUPPORTED)


def name_of(checker: str) -> str:
    if checker in PROVIDERS:
        return PROVIDERS[checker].label
    if checker in ondevice.MODELS:
        return (
            say("On-device multilingual")
            if ondevice.MODELS[checker].multilingual
            else say("On-device English")
        )
    return checker


def colours_of(reviews: Sequence[Review]) -> list[tuple[int, int, int]]:
    names = [review.checker for review in reviews]
    return [_SECOND_OF_A_KIND if name in names[:seat] else COLOURS[name] for seat, name in enumerate(names)]


def cards(desk: Desk) -> str:
    if desk.blind:
        return ""
    reviews = desk.claim.reviews
    explaining = (r for verdict in _WORST_FIRST for r in reviews if r.verdict == verdict and r.explanation)
    with_key = next(explaining, None)
    made = [_card(desk, review, seat, review is with_key) for seat, review in enumerate(reviews)]
    if desk.claim.status == Status.PENDING:
        made.append(f'<div class="card">{line(_why_unanswered(desk))}</div>')
    elif Reason.ONE_CHECKER in desk.claim.reasons:
        alone = line(say("No second checker read this claim."))
        made.append(f'<div class="card">{alone}</div>')
    return "".join(made)


def _why_unanswered(desk: Desk) -> str:
    if desk.being_checked:
        return say("Waiting for an answer…")
    return (
        say("The check stopped before this answer came.")
        if desk.claim.id
        else say("No model here has read this.")
    )


def _card(desk: Desk, review: Review, seat: int, has_key: bool) -> str:
    if review.verdict:
        verdict = badge(review.verdict, f"{SIGNS[review.verdict]} {review.outcome_in_words.capitalize()}")
        body = _faulty_quotes(review, desk.sources)
    else:
        verdict = badge("failed", say("No verdict"))
        body = line(f"{review.failure.words if review.failure else ''}. {review.failure_detail}")
    if review.explanation:
        body += f'<p><span class="explanation">{escape(review.explanation_in_words)}</span>'
        if not desk.claim.cleared:
            body += " " + button("adopt", say("Use as my note"), "M" if has_key else "", seat=str(seat))
        body += "</p>"
    if figures := ", ".join(review.foreign_figures):
        body += alert(
            say(
                "This explanation brings a figure that is in neither claim nor source: {figures}",
                figures=figures,
            )
        )
    if review.doubt and not review.doubts_support:  # a doubt about support stands under the claim
        body += line(say("Its doubt: {doubt}", doubt=review.doubt_in_words), "minor")
    return f'<div class="card seat{seat}"><h4>{escape(name_of(review.checker))} {verdict}</h4>{body}</div>'


def _faulty_quotes(review: Review, sources: Mapping[str, Source]) -> str:
    if not review.evidence:
        return "" if review.quote_holds else alert(say("It gave no quote."))
    shown = ""
    for number, quote in enumerate(review.not_found):
        near = None if number else review.nearest
        real = sources[near.source_hash].text[near.start : near.end] if near else ""
        shown += alert(review.quote_in_words.capitalize())
        shown += f"<blockquote>{differences(quote, real) if real else escape(quote)}</blockquote>"
        if real:
            shown += line(say("The nearest real passage:"), "minor")
            shown += f"<blockquote>{differences(real, quote)}</blockquote>"
    return shown
