"""The claim at the top of the desk, with where it stands and why, and its history."""

from collections.abc import Iterator

from xval.core.clock import readable
from xval.core.log import Action, Step
from xval.core.markup import escape, marked_claim
from xval.core.states import state_of
from xval.core.verdicts import Reason, Status
from xval.ui.desk.cards import name_of
from xval.ui.desk.citations import citations
from xval.workflows.reviewing.desk import Desk

# Each of these is told by a line that names the person.
_TOLD_BY_A_STEP = (
    Reason.LAPSED,
    Reason.DECISION_CONFLICT,
    Reason.REFERRED,
    Reason.REOPENED,
    Reason.HIGH_RISK,
)
_CONVERSATION = (Action.REFER, Action.ASK_BACK, Action.SHARE, Action.NOTE)


def heading(desk: Desk, in_version: bool) -> str:
    claim = desk.claim
    # Beside the story, what comes before the sentence is in view anyway.
    context = (
        f'<p class="minor">Read after: {escape(claim.context)}</p>'
        if claim.context and not in_version
        else ""
    )
    text = escape(claim.claim) if desk.blind else marked_claim(claim, claim.claim)
    words = f'{context}<p class="claim">{text}</p>{citations(desk)}'
    link = f'<a href="/review?case={desk.case.id}" target="_blank" class="minor">Link</a>'
    if desk.blind and desk.state.blind_for:
        label = f'<span class="xval-state open">{desk.state.blind_for.words}</span>'
        task = "Read the evidence and decide. The verdicts show afterwards."
        return f'<p class="status">{label} {task} {link}</p>{words}'

    if desk.version and not in_version:
        link += (
            f'<a href="/?run={desk.version.id}&claim={claim.id}" target="_blank" class="minor">Its check</a>'
        )
    by_models = claim.status == Status.AGREEMENT and claim.settled_by != "person"
    marks = {
        claim.status.words: by_models,
        "no person has read this": claim.settled_by in ("agreement", "bulk_approval") and not claim.waived,
        "confidential": desk.confidential and not in_version,
    }
    state = state_of(claim)
    badge = f'<span class="xval-state {state}">{state.sign} {state.words}</span>'
    status = f'<p class="status">{badge} {" · ".join(mark for mark in marks if marks[mark])} {link}</p>'
    lines = "".join(f"<li>{escape(line)}</li>" for line in _lines(desk))
    doubts = "".join(
        f'<p class="doubt">⚠ {name_of(review.checker)} says supported, but has a doubt: {escape(review.doubt)}</p>'
        for review in claim.reviews
        if review.doubts_support
    )
    return f"{status}{words}<ul>{lines}</ul>{doubts}"


def history(desk: Desk) -> str:
    if desk.blind:
        return ""
    steps = list(map(desk.state.step_in_words, desk.state.history))
    attempts = [
        f"{readable(attempt.at)}: {attempt.model_served or attempt.model}, prompt {review.prompt_version}, "
        f"{attempt.error.words if attempt.error else 'answered'}. {attempt.error_detail} {attempt.request_id}"
        for review in desk.claim.reviews
        for attempt in review.attempts
    ]
    models = [
        f"{name_of(review.checker)}: {review.model_served or review.model}"
        + (", from the cache" if review.cached else "")
        + (", read excerpts" if review.excerpts_only else "")
        for review in desk.claim.reviews
    ]
    items = "".join(f"<li>{escape(line)}</li>" for line in [*steps, *models, *attempts])
    return f'<details class="minor"><summary>History ({len(steps)}) and models</summary><ul>{items}</ul></details>'


def _lines(desk: Desk) -> Iterator[str]:
    claim, standing = desk.claim, desk.standing
    for reason, words in zip(claim.reasons, claim.reasons_in_words, strict=True):
        answered = claim.settled_by == "person" and reason in desk.state.facts.claim.reasons
        told = reason in _TOLD_BY_A_STEP and (reason != Reason.DECISION_CONFLICT or desk.lapsed)
        shown_apart = reason == Reason.DOUBT or (reason == Reason.FIGURE_MISSING and claim.figures)
        if not (answered or told or shown_apart):
            yield words
    if Reason.REJECTED_BEFORE in claim.reasons:
        yield from (f"Elsewhere, {_with_note(step)}" for step in desk.rejected_elsewhere)
    for step, why in desk.lapsed:
        lapsed = f"{step.name}'s {_kind(step)} no longer holds: {why.words}."
        yield f"{lapsed} The note was: “{step.note}”" if step.note else lapsed
    steps = [*standing.counted, standing.waiver, standing.reopening, *standing.all(Action.HIGH_RISK)[-1:]]
    steps += [step for step in standing.others if step.action in _CONVERSATION]
    # A check elsewhere is told by its waiver, and not again by the label that goes with it.
    told_twice = Action.ELSEWHERE if claim.checked_elsewhere else None
    yield from (_with_note(step) for step in steps if step and step.action != told_twice)


def _kind(step: Step) -> str:
    if step.is_ruling:
        return "ruling"
    if step.rejects:
        return "verdict of no evidence"
    return "approval" if step.verdict else "waiver"


def _with_note(step: Step) -> str:
    return f"{step.in_words}: “{step.note}”" if step.note else step.in_words
