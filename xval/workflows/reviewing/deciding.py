"""What a person does with a claim. Each action appends to the log, and nothing is ever overwritten.

`seen` is the desk that was on the person's screen, which tells what they did not know when they acted.
"""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.access.people import Person, Role, role_of
from xval.core.cases import respaced
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import DECISIONS, Action, Step, not_undone
from xval.core.history.permissions import refusal
from xval.core.history.settlement import ClaimState
from xval.core.source import Excerpt, Span, merged
from xval.core.translation import say, to_say
from xval.core.verdicts import Queue, Reason, Verdict
from xval.settings import team
from xval.store import cases, facts, index, queue
from xval.store import seen as shown
from xval.store.database import Connection
from xval.workflows.reviewing.desk import Desk, Filter, desk_now, desk_of, require_still_visible
from xval.workflows.reviewing.steps import Receipt, StaleError, deeds, new_step, require_note, step_on
from xval.workflows.workspace import Workspace

Planned = Sequence[tuple[Desk, Sequence[Step]]]

_PASSES_ON = (Action.REFER, Action.SECOND_OPINION, Action.SHARE)


def decide(
    workspace: Workspace,
    seen: Desk,
    verdict: Verdict,
    note: str = "",
    marks: Sequence[Excerpt] = (),
    *,
    disputed: Sequence[Span] = (),
    as_expert: bool = False,
) -> Receipt:
    """Give a verdict. One from a stale screen is kept beside the others; a stale ruling is not saved.

    An expert's verdict on a disputed, referred or ruled claim is a ruling. If they are a party to it,
    it is one only with `as_expert`. `marks` and `disputed`, the words of the claim that fail, default to
    the person's own earlier ones, and then to those of the checkers that gave this verdict.
    """
    if as_expert:
        workspace.person.require(Role.EXPERT, to_say("Only an expert can rule on a claim."))
    ruling = seen.rules or (as_expert and seen.may_rule)
    step = _verdict(seen, _how(seen, verdict, ruling), verdict, note, marks)
    if step.rejects:
        step.disputed = _disputed(seen, verdict, disputed)
    with workspace.database.write() as db:
        require_still_visible(db, seen)
        if ruling and (news := _news(db, seen, now := desk_now(db, seen), step)):
            return _stale(news, now).receipt
        step.blind = seen.blind and not shown.has_seen_case(db, seen.case.id, step.person)
        if seen.blind:
            shown.note_cases(db, [seen.case.id], step.person)
        now = _among(index.record(db, [step]), seen) or desk_now(db, seen)
        news = _news(db, seen, now, step)

    saved = to_say("Saved: {verdict}, as a ruling.") if ruling else to_say("Saved: {verdict}.")
    remarks = [say(saved, verdict=verdict.words)]
    if news:
        remarks.append(say("While this was on your screen, {news}. Nothing was overwritten.", news=news))
    if now.version and now.version.superseded:
        remarks.append(
            say("A newer version exists. Your verdict counts there too, if this claim still stands.")
        )
    outvoted = now.standing.ruling is not None and now.standing.verdict != verdict
    unanswered = bool(news) and Reason.REJECTED_BEFORE in now.claim.reasons
    if outvoted:
        remarks.append(say("The expert's ruling stands. Only an expert can change it."))
    elif now.standing.disputed:
        remarks.append(say("Reviewers differ, so the claim is disputed until an expert rules."))
    elif now.state.queue == Queue.EXPERT:
        remarks.append(say("It is kept as your view: this claim clears only when an expert rules."))
    return Receipt(" ".join(remarks), attention=outvoted or unanswered or now.state.queue == Queue.EXPERT)


def renew(workspace: Workspace, seen: Desk, note: str = "") -> Receipt:
    """Give a lapsed approval or waiver again, under this person's name, with its note and its evidence."""
    if not (lapsed := seen.renewable):
        raise InputError("Nothing was saved: there is no approval or waiver to renew here.")
    if lapsed.action == Action.WAIVE:
        return take_together(
            workspace, [(seen, [step_on(seen, Action.WAIVE, note or lapsed.note, lapsed.how)])]
        )
    return decide(workspace, seen, Verdict.SUPPORTED, note or lapsed.note, _marked_evidence(seen, lapsed))


def act(workspace: Workspace, seen: Desk, action: Action, note: str = "", share_with: str = "") -> Receipt:
    """Any other step on a claim: waive, refer, ask for a second opinion, reopen, note, mark or share.

    `share_with` names the expert of a referral, and who may see a confidential claim that is passed on.
    With `UNSHARE`, it names who may no longer.
    """
    require_note(action, note)
    step = step_on(seen, action, note)
    if action == Action.REFER and share_with.strip():
        step.shared_with = _colleague(seen, action, share_with)
    if action == Action.UNSHARE:
        step.shared_with = share_with
    shares = seen.confidential and action in _PASSES_ON
    return take_together(workspace, [(seen, _with_sharing(seen, step, share_with) if shares else [step])])


def take_together(workspace: Workspace, planned: Planned) -> Receipt:
    """Steps on one claim or several. All are saved or none, and one Undo takes them back."""
    try:
        with workspace.database.write() as db:
            record_together(db, workspace.person, planned)
    except StaleError as error:
        return error.receipt
    return receipt_for(planned)


def record_together(db: Connection, person: Person, planned: Planned) -> None:
    """Raises `StaleError` if one of the claims has been decided since its screen was drawn."""
    steps = [step for _, own in planned for step in own]
    if not steps:
        raise InputError("Nothing was saved: no claim is selected.")
    for seen, own in planned:
        now = desk_now(db, seen)
        if own[0].action in DECISIONS and (news := _news(db, seen, now, own[0])):
            raise _stale(news, now)
        for step in own:
            if why := refusal(person, now.state, step.action):
                which = f"“{seen.claim.claim[:80]}”: " if len(planned) > 1 else ""
                raise NotAllowedError("Nothing was saved. {why}", why=f"{which}{why}")
            step.gesture, step.lifts = steps[0].gesture, [lifted.id for lifted in _lifted(seen, step)]
    index.record(db, steps)


def receipt_for(planned: Planned) -> Receipt:
    return Receipt(say("Saved: you {deed}.", deed=deeds([step for _, own in planned for step in own])))


def agreed_cases(workspace: Workspace, wanted: Filter) -> list[int]:
    """What "Approve all agreed" would approve. Spot checks and high-risk claims are never in this queue."""
    with workspace.database.read() as db:
        return queue.matching(db, workspace.person, replace(wanted, queue=Queue.AGREED), -1)


def approve_in_bulk(workspace: Workspace, case_ids: list[int]) -> Receipt:
    """One Undo takes all of it back."""
    gesture, waiting, approved = new_step(workspace.person, Action.BULK).gesture, case_ids[::-1], []

    def approve_one(db: Connection) -> bool:
        for case_id in cases.visible_among(db, waiting[-1:], workspace.person):
            desk = desk_of(db, workspace.person, case_id)
            if desk.state.queue == Queue.AGREED and desk.claim.final_verdict:
                step = _verdict(desk, Action.BULK, desk.claim.final_verdict, "", ())
                index.record(db, [step.model_copy(update={"gesture": gesture})])
                approved.append(case_id)
        del waiting[-1:]
        return bool(waiting)

    workspace.database.write_in_turns(approve_one)
    return Receipt(say("Saved: {count:,} approved in bulk.", count=len(approved)), saved=bool(approved))


def _among(states: Sequence[ClaimState], seen: Desk) -> Desk | None:
    """The desk with its claim's new state, if that is one of these, and so in its check's latest version."""
    place = seen.state.facts.version_id, seen.claim.id
    found = (state for state in states if (state.facts.version_id, state.claim.id) == place)
    return next((replace(seen, state=state) for state in found if not state.facts.retired), None)


def _how(seen: Desk, verdict: Verdict, ruling: bool) -> Action:
    if ruling:
        return Action.RULE
    if not seen.proposal:
        return Action.CHOOSE
    return Action.APPROVE if verdict == seen.proposal else Action.OVERRIDE


def _verdict(seen: Desk, action: Action, verdict: Verdict, note: str, marks: Sequence[Excerpt]) -> Step:
    for mark in marks:
        source = seen.sources.get(mark.source_hash)
        if not source or not 0 <= mark.start < mark.end <= len(source.text):
            raise InputError("Nothing was saved: the marked evidence is not in this claim's sources.")
    if action != Action.BULK and (earlier := seen.last_own_verdict):
        note, marks = note.strip() or earlier.note, marks or _marked_evidence(seen, earlier)
    reviews, step = seen.claim.reviews, step_on(seen, action, note)
    step.verdict, step.marked_by_person = verdict, bool(marks)
    quoted = [span for review in reviews if review.verdict == verdict for span in review.spans]
    step.marks = list(dict.fromkeys(marks or quoted))
    plain = seen.state.queue in (Queue.WAITING, None)
    step.queued_for = seen.state.blind_for or (
        " ".join(seen.claim.reasons) if plain else str(seen.state.queue)
    )
    step.lifts = [lifted.id for lifted in _lifted(seen, step)]
    return step


def _disputed(seen: Desk, verdict: Verdict, marked: Sequence[Span]) -> list[Span]:
    claim, earlier = seen.claim, seen.last_own_verdict
    if not all(0 <= start < end <= len(claim.claim) for start, end in marked):
        raise InputError("Nothing was saved: the marked words are not in this claim.")
    agreeing = [
        span for review in claim.reviews if review.verdict == verdict for span in review.disputed_spans
    ]
    unaccounted = [Span(figure.start, figure.end) for figure in claim.figures if not figure.way]
    spans = marked or (earlier and seen.state.facts.disputed_by(earlier)) or agreeing or unaccounted
    return respaced(merged(spans), claim.claim, seen.case.claim.text)


def _marked_evidence(seen: Desk, step: Step) -> list[Excerpt]:
    return [mark for mark in step.marks if step.marked_by_person and mark.source_hash in seen.sources]


def _lifted(seen: Desk, step: Step) -> list[Step]:
    """The steps on the screen that this one sets aside. What the person had not seen stays."""
    standing = seen.standing
    match step.action:
        case Action.RULE:
            return standing.all(Action.REFER)
        case Action.APPROVE | Action.CHOOSE | Action.OVERRIDE:
            return [vote for vote in seen.own_verdicts if not vote.is_ruling]
        case Action.REOPEN:
            return [earlier for earlier in not_undone(seen.state.history) if earlier.action in DECISIONS]
        case Action.NOT_HIGH_RISK:
            return standing.all(Action.HIGH_RISK)
        case Action.UNSHARE:
            return [share for share in seen.state.shares if share.recipient == step.recipient]
    return []


def _with_sharing(seen: Desk, step: Step, name: str) -> list[Step]:
    """A confidential claim is passed on only to someone who may see it. One Undo takes both back."""
    if not name.strip():
        if step.action != Action.SHARE and seen.state.shares:
            return [step]
        raise InputError("Nothing was saved. This claim is confidential: name the person who may see it.")
    other = _colleague(seen, step.action, name)
    share = step.model_copy(update={"action": Action.SHARE, "shared_with": other})
    return [share] if step.action == Action.SHARE else [step, share.model_copy(update={"note": ""})]


def _colleague(seen: Desk, action: Action, name: str) -> str:
    other = Person.named(name)
    if seen.person.signed_in:
        role = role_of(other.id, team())
        if not role:
            raise InputError("Nothing was saved. Give the address with which someone on this team signs in.")
        if action == Action.REFER and role < Role.EXPERT:
            raise InputError("Nothing was saved. That person is no expert, and could not rule on it.")
    return other.name


def _news(db: Connection, seen: Desk, now: Desk, own: Step) -> str:
    """What has been decided on these words that the screen did not show: here, in a newer version or elsewhere."""
    states = [now.state]
    if now.version and now.version.superseded:
        latest = facts.of_version(db, now.version.latest_id, [seen.claim.id])
        states += [state for state in latest if state.case.words == seen.case.words]
    shown = {step.id for step in seen.state.bearing_steps}
    steps = {
        step.id: step
        for state in states
        for step in state.bearing_steps
        if step.id not in shown and step.gesture != own.gesture and step.action in (*DECISIONS, Action.UNDO)
    }
    if not steps:
        return ""
    visible = cases.visible_among(db, (step.case_id for step in steps.values()), seen.person)
    return "; ".join(
        step.in_words if step.case_id in visible else say("a colleague decided on these words")
        for _, step in sorted(steps.items())
    )


def _stale(news: str, now: Desk) -> StaleError:
    if now.version and now.version.superseded:
        message = to_say(
            "Not saved. While this was on your screen, {news}. Open the latest version, then decide."
        )
    else:
        message = to_say("Not saved. While this was on your screen, {news}. Look again, then decide.")
    return StaleError(message, news=news)
