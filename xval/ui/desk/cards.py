"""The claim, and the checkers' verdict cards."""

from collections.abc import Mapping, Sequence

from xval.core.clock import readable
from xval.core.markup import differences, escape, quote_in_context
from xval.core.places import place_of
from xval.core.result import EvidenceSpan, Review
from xval.core.source import Source
from xval.core.states import State, state_of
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


def badge(state: State) -> str:
    return f'<span class="xval-state {state}">{state.sign} {state.words}</span>'


def heading(desk: Desk) -> str:
    claim, standing = desk.claim, desk.standing
    context = f'<p class="minor">Read after: {escape(claim.context)}</p>' if claim.context else ""
    words = f'{context}<p class="claim">{escape(claim.claim)}</p>'
    link = f'<a href="/review?case={desk.case.id}" target="_blank" class="minor">Link</a>'
    if desk.blind:
        label = f'<span class="xval-state open">{desk.case.queue.words}</span>'
        task = "Read the evidence and decide. The verdicts show afterwards."
        return f'<p class="status">{label} {task} {link}</p>{words}'

    removal = standing.removals.get(claim.scope)
    settled = [step for step in (standing.deciding, standing.waiver, removal, standing.referral) if step]
    steps = standing.counted if standing.disputed else []
    lines = [f"{step.in_words}{step.note and f': “{step.note}”'}" for step in [*steps, *settled]]
    reasons = [] if claim.settled_by == "person" else claim.reasons_in_words
    by_models = claim.status.words if claim.status in (Status.AGREEMENT, Status.SET_ASIDE) else ""
    unread = "no person has read this" if claim.settled_by in ("agreement", "bulk_approval") else ""
    marks = [by_models, unread, "confidential" * desk.case.confidential, "high-risk" * claim.high_risk]
    status = f'<p class="status">{badge(state_of(claim))} {" · ".join(filter(None, marks))} {link}</p>'
    return (
        status + words + "<ul>" + "".join(f"<li>{escape(line)}</li>" for line in [*reasons, *lines]) + "</ul>"
    )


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


def history(desk: Desk) -> str:
    if desk.blind:
        return ""
    steps = [
        " ".join(
            [
                f"{readable(step.at)}: {step.in_words}.",
                step.note,
                "(blind)" * step.blind,
                "(carried over)" * step.carried_over,
                "(imported)" * step.imported,
            ]
        )
        for step in desk.history
    ]
    attempts = [
        f"{readable(attempt.at)}: {attempt.model_served or attempt.model}, prompt {review.prompt_version}, "
        f"{attempt.error.words if attempt.error else 'answered'}. {attempt.error_detail} {attempt.request_id}"
        for review in desk.claim.reviews
        for attempt in review.attempts
    ]
    items = "".join(f"<li>{escape(line)}</li>" for line in [*attempts, *steps])
    return f'<details class="minor"><summary>History ({len(steps)})</summary><ol>{items}</ol></details>'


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
        "minor": review.uncertainty and f"Uncertainty: {review.uncertainty}",
    }
    lines = "".join(f'<p class="{kind}">{escape(remark)}</p>' for kind, remark in remarks.items() if remark)
    served = review.model_served or review.model
    about = " · ".join(
        filter(None, [served, "from the cache" * review.cached, "read excerpts" * review.excerpts_only])
    )
    title = f"<h4>{name_of(review.checker)} {verdict}</h4>"
    return f'<div class="card {seat}">{title}{body}{lines}<p class="minor model">{escape(about)}</p></div>'


def _evidence(review: Review, seat: str, sources: Mapping[str, Source]) -> str:
    if review.anchored:
        shown = _passage(review.spans, sources, seat, f"{review.quote_in_words.capitalize()}")
    elif review.evidence_quote:
        near = review.nearest
        real = sources[near.source_hash].text[near.start : near.end] if near else ""
        quote = differences(review.evidence_quote, real) if real else escape(review.evidence_quote)
        shown = f'<p class="alert">⚠ {review.quote_in_words.capitalize()}</p><blockquote>{quote}</blockquote>'
        if real:
            shown += '<p class="minor">The nearest real passage:</p>'
            shown += f"<blockquote>{differences(real, review.evidence_quote)}</blockquote>"
    else:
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


def _passage(
    spans: Sequence[EvidenceSpan], sources: Mapping[str, Source], css_class: str, lead: str = ""
) -> str:
    source = sources[spans[0].source_hash]
    named = source.description if len(sources) > 1 or source.name or source.title else ""
    place = " · ".join(filter(None, [lead, named, place_of(source, spans[0].start)]))
    quote = quote_in_context(spans, sources, css_class)
    return f'<blockquote data-jump="{css_class}">{quote}</blockquote><p class="minor">{escape(place)}</p>'
