"""What a person does with a case. Each step is one more row, and nothing is ever overwritten."""

from dataclasses import dataclass, field, replace

from xval.core.clock import now
from xval.core.decisions import WAIVERS, Action, Decision, Judgement, Mark, in_force, standing_of
from xval.core.errors import InputError, NotAllowedError
from xval.core.limits import require_within
from xval.core.people import Person, Role
from xval.core.settlement import Lane, Queue
from xval.core.verdicts import Verdict
from xval.store import cases, decisions, queue
from xval.store.database import Connection
from xval.workflows.reviewing.desk import Desk, Filter, desk_of
from xval.workflows.workspace import Workspace

NOTE_CHARACTERS = 4_000
_BULK_STEP = 200  # cases to a transaction, so that colleagues' decisions get in between
_NEEDS_A_NOTE = {
    Action.WAIVE: "Give the reason for the waiver in the note.",
    Action.REMOVE: "Give the reason for the removal in the note.",
    Action.REFER: "Say in the note what the expert should look at.",
}


@dataclass(frozen=True)
class Receipt:
    message: str
    saved: list[tuple[int, int]] = field(default_factory=list)  # (case, decision), for `undo`
    attention: bool = False  # the person should look at this case again before moving on


def decide(
    workspace: Workspace,
    seen: Desk,
    verdict: Verdict,
    note: str = "",
    marks: tuple[Mark, ...] = (),
    *,
    ruling: bool = False,
) -> Receipt:
    """`seen` is the desk that was on the person's screen. A verdict from a stale one is kept beside the others."""
    person = workspace.person
    if ruling:
        person.require(Role.EXPERT, "rule on a case")
    if any(
        not (m.source_hash in seen.sources and 0 <= m.start < m.end <= len(seen.sources[m.source_hash].text))
        for m in marks
    ):
        raise InputError("Nothing was saved: the marked evidence is not in this claim's sources.")
    by_proposal = (
        Action.APPROVE if verdict == seen.proposal else Action.OVERRIDE if seen.proposal else Action.CHOOSE
    )
    decision = _verdict(person, seen, Action.RULE if ruling else by_proposal, verdict, note)
    if marks:
        decision.marks, decision.marked_by_person = list(marks), True

    with workspace.database.write() as db:
        news = _news(db, workspace, seen)
        if ruling and news:
            return _refusal(news)
        decision.blind = seen.blind and not decisions.has_seen_verdicts(db, seen.case.id, person.id)
        saved = [(seen.case.id, cases.record(db, seen.case.id, decision))]
        decisions.note_cases_seen(db, [seen.case.id], person.id)
        standing = standing_of(decisions.history(db, seen.case.id))
    outvoted = standing.ruling and standing.label != verdict
    remarks = {
        f"While this was on your screen, {news}. Nothing was overwritten.": news,
        "Reviewers differ, so the case is disputed until an expert rules.": standing.disputed,
        "The expert's ruling stands. Reopen the case to change it.": outvoted,
    }
    said = [remark for remark, applies in remarks.items() if applies]
    return Receipt(" ".join([f"Saved: {verdict.words}.", *said]), saved, standing.disputed or bool(outvoted))


def act(workspace: Workspace, seen: Desk, action: Action, note: str = "", share_with: str = "") -> Receipt:
    """Waive, remove, refer, ask for a second opinion, or reopen."""
    if action in _NEEDS_A_NOTE and not note.strip():
        raise InputError(f"Nothing was saved. {_NEEDS_A_NOTE[action]}")
    if action in WAIVERS and (seen.standing.referral or seen.standing.disputed):
        raise NotAllowedError(
            "Nothing was saved. This claim is with the experts: it can be waived once they rule."
        )
    rejection = seen.standing.deciding if seen.standing.label == Verdict.CONTRADICTED else None
    words_stay = action == Action.WAIVE or (action == Action.REMOVE and seen.claim.is_sentence)
    if words_stay and rejection and rejection.person != workspace.person.id:
        raise NotAllowedError(
            f"Nothing was saved. {rejection.name} found this contradicted. Ask an expert, or reopen it."
        )
    if share_with.strip() and "@" in workspace.person.id and "@" not in share_with:
        raise InputError("Nothing was saved. Give the address with which that person signs in.")
    passes_on = action in (Action.REFER, Action.SECOND_OPINION)
    if passes_on and seen.case.confidential and not share_with.strip():
        raise InputError("Nothing was saved. This claim is confidential: name the person who may see it.")
    decision = _decision(workspace.person, action, note)
    decision.scope = seen.claim.scope if action == Action.REMOVE else ""
    with workspace.database.write() as db:
        if news := _news(db, workspace, seen):
            return _refusal(news)
        if passes_on and share_with.strip():
            cases.let_see(db, seen.case.id, Person.named(share_with).id)
        return Receipt(
            f"Saved: you {action.words}.", [(seen.case.id, cases.record(db, seen.case.id, decision))]
        )


def undo(workspace: Workspace, saved: list[tuple[int, int]]) -> Receipt:
    person = workspace.person
    with workspace.database.write() as db:
        for case_id, decision_id in saved:
            if not any(
                d.id == decision_id and d.person == person.id
                for d in in_force(decisions.history(db, case_id))
            ):
                raise NotAllowedError("Only your own steps can be undone, and each only once.")
            cases.record(
                db, case_id, _decision(person, Action.UNDO).model_copy(update={"undoes": decision_id})
            )
    return Receipt("Undone. The history keeps both steps.")


def mark_high_risk(workspace: Workspace, seen: Desk, high_risk: bool) -> Receipt:
    with workspace.database.write() as db:
        cases.set_high_risk(db, seen.case.id, high_risk)
    return Receipt(
        "Marked high-risk: it clears only once a person has read it." if high_risk else "No longer high-risk."
    )


def agreed_cases(workspace: Workspace, wanted: Filter) -> list[int]:
    """What "Approve all agreed" would approve. Spot checks and high-risk claims are never in this lane."""
    with workspace.database.read() as db:
        return queue.matching(db, workspace.person, replace(wanted, lane=Lane.AGREED), -1)


def approve_in_bulk(workspace: Workspace, case_ids: list[int]) -> Receipt:
    saved = []
    for at in range(0, len(case_ids), _BULK_STEP):
        with workspace.database.write() as db:
            for case in cases.by_ids(db, case_ids[at : at + _BULK_STEP], workspace.person):
                desk = desk_of(db, workspace, case.id)
                if case.queue == Queue.AGREED and desk.claim.final_verdict:
                    decision = _verdict(workspace.person, desk, Action.BULK, desk.claim.final_verdict, "")
                    saved.append((case.id, cases.record(db, case.id, decision)))
    return Receipt(f"Saved: {len(saved):,} approved in bulk.", saved)


def _decision(person: Person, action: Action, note: str = "") -> Decision:
    person.require_name()
    require_within("The note", len(note), NOTE_CHARACTERS, "characters")
    return Decision(action=action, person=person.id, name=person.name, at=now(), note=note.strip())


def _verdict(person: Person, seen: Desk, action: Action, verdict: Verdict, note: str) -> Decision:
    reviews, decision = seen.claim.reviews, _decision(person, action, note)
    quoted = [span for review in reviews if review.verdict == verdict for span in review.spans]
    decision.verdict = verdict
    decision.marks = list(
        dict.fromkeys(Mark(source_hash=s.source_hash, start=s.start, end=s.end) for s in quoted)
    )
    decision.judgements = [Judgement.of(review) for review in reviews]
    plain = seen.case.queue in (Queue.REVIEW, Queue.NONE)
    decision.queued_for = " ".join(seen.claim.reasons) if plain else seen.case.queue
    return decision


def _news(db: Connection, workspace: Workspace, seen: Desk) -> str:
    """What has been done to the case since the person saw it. It also fails if they may see it no longer."""
    history = desk_of(db, workspace, seen.case.id).history
    return "; ".join(decision.in_words for decision in history if decision.id > seen.revision)


def _refusal(news: str) -> Receipt:
    return Receipt(
        f"Not saved. While this was on your screen, {news}. Look again, then decide.", attention=True
    )
