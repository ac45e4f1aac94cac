"""The claim at the top of the desk, with where it stands and why, and its history."""

from collections.abc import Iterable, Iterator

from xval.core.history.log import Action, Step
from xval.core.history.states import state_of
from xval.core.review import Review
from xval.core.text.markup import alert, badge, escape, line, marked_claim
from xval.core.translation import say, say_time, to_say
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
    text = escape(claim.claim) if desk.blind else marked_claim(claim, claim.claim)
    words = f'<p class="claim">{text}</p>{citations(desk)}'
    if claim.context and not in_version:  # beside the story, what comes before is in view anyway
        words = line(say("Read after: {context}", context=claim.context), "minor") + words
    links = _link(f"/review?case={desk.case.id}", say("Link"))
    if desk.blind and desk.state.blind_for:
        task = escape(say("Read the evidence and decide. The verdicts show afterwards."))
        return f'<p class="status">{badge("open", desk.state.blind_for.words)} {task} {links}</p>{words}'

    if desk.version and not in_version:
        links += _link(f"/?run={desk.version.id}&claim={claim.id}", desk.version.title)
    marks = {
        claim.status.words: claim.status == Status.AGREEMENT and claim.settled_by != "person",
        say("no person has read this"): claim.settled_by in ("agreement", "bulk_approval")
        and not claim.waived,
        say("confidential"): desk.confidential and not in_version,
    }
    state, about = state_of(claim), escape(" · ".join(mark for mark in marks if marks[mark]))
    status = f'<p class="status">{badge(state, f"{state.sign} {state.words}")} {about} {links}</p>'
    doubt = to_say("{checker} says supported, but has a doubt: {doubt}")
    doubts = (
        say(doubt, checker=name_of(r.checker), doubt=r.doubt_in_words)
        for r in claim.reviews
        if r.doubts_support
    )
    return status + words + _items(_lines(desk)) + "".join(alert(each, "doubt") for each in doubts)


def history(desk: Desk) -> str:
    if desk.blind:
        return ""
    steps, reviews = list(map(desk.state.step_in_words, desk.state.history)), desk.claim.reviews
    items = _items(
        [*steps, *map(_model, reviews), *(each for review in reviews for each in _attempts(review))]
    )
    title = escape(say("History ({count:,}) and models", count=len(steps)))
    return f'<details class="minor"><summary>{title}</summary>{items}</details>'


def _link(address: str, label: str) -> str:
    return f'<a href="{address}" target="_blank" class="minor">{escape(label)}</a>'


def _items(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in lines)}</ul>"


def _model(review: Review) -> str:
    facts = [f"{name_of(review.checker)}: {review.model_served or review.model}"]
    facts += [say("from the cache")] if review.cached else []
    facts += [say("read excerpts")] if review.excerpts_only else []
    return ", ".join(facts)


def _attempts(review: Review) -> Iterator[str]:
    for attempt in review.attempts:
        told = say(
            "{time}: {model}, prompt {version}, {outcome}.",
            time=say_time(attempt.at),
            model=attempt.model_served or attempt.model,
            version=review.prompt_version,
            outcome=attempt.error.words if attempt.error else say("answered"),
        )
        yield f"{told} {attempt.error_detail} {attempt.request_id}"


def _lines(desk: Desk) -> Iterator[str]:
    claim, standing = desk.claim, desk.standing
    for reason, words in zip(claim.reasons, claim.reasons_in_words, strict=True):
        answered = claim.settled_by == "person" and reason in desk.state.facts.claim.reasons
        told = reason in _TOLD_BY_A_STEP and (reason != Reason.DECISION_CONFLICT or desk.lapsed)
        shown_apart = reason == Reason.DOUBT or (reason == Reason.FIGURE_MISSING and claim.figures)
        if not (answered or told or shown_apart):
            yield words
    if Reason.REJECTED_BEFORE in claim.reasons:
        yield from (say("Elsewhere, {step}", step=with_note(step)) for step in desk.rejected_elsewhere)
    for step, why in desk.lapsed:
        lapsed = say(_lapse_message(step), name=step.name, why=why.words)
        yield lapsed + " " + say("The note was: “{note}”", note=step.note) if step.note else lapsed
    steps = [*standing.counted, standing.waiver, standing.reopening, *standing.all(Action.HIGH_RISK)[-1:]]
    steps += [step for step in standing.others if step.action in _CONVERSATION]
    # A check elsewhere is told by its waiver, and not again by the label that goes with it.
    elsewhere = claim.checked_elsewhere or any(step.how for step, _ in desk.lapsed)
    told_twice = Action.ELSEWHERE if elsewhere else None
    yield from (with_note(step) for step in steps if step and step.action != told_twice)


def _lapse_message(step: Step) -> str:
    if step.is_ruling:
        return to_say("{name}'s ruling no longer holds: {why}.")
    if step.rejects:
        return to_say("{name}'s verdict of no evidence no longer holds: {why}.")
    if step.verdict:
        return to_say("{name}'s approval no longer holds: {why}.")
    if step.how:
        return to_say("{name}'s check elsewhere no longer holds: {why}.")
    return to_say("{name}'s waiver no longer holds: {why}.")


def with_note(step: Step) -> str:
    return f"{step.in_words}: “{step.note}”" if step.note else step.in_words
