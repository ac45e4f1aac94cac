"""What a claim takes over from its draft's last version: decisions, and the count of rounds."""

import re

from xval.core.adjudication import Adjudication
from xval.core.clock import now
from xval.core.decisions import Action, Decision, Judgement, Standing, standing_of
from xval.core.drafts import points_back
from xval.core.guards import Trip
from xval.core.result import ClaimResult, Review
from xval.core.runs import Run
from xval.core.verdicts import Reason, Status, Verdict
from xval.store import cases, claims, decisions
from xval.store.database import Connection

ROUNDS_BEFORE_EXPERT = 3


def carry_over(
    db: Connection, run: Run, claim: ClaimResult, previous_id: int, outcome: Adjudication
) -> Adjudication:
    """The same words became a new case, since a source or a neighbour changed.

    A decision follows where it still holds. One against the claim is never just dropped: it reopens the case.
    """
    before = _last_checked(db, previous_id)
    if (
        not before
        or before.claim != claim.claim
        or before.case_id == claim.case_id
        or decisions.history(db, claim.case_id)
    ):
        return outcome
    standing = standing_of(decisions.history(db, before.case_id))
    label = standing.deciding if standing.read_by_a_person else None
    waiver = standing.waiver or standing.removals.get(before.scope)
    if (label or waiver) and _conflicts(label, bool(waiver), before, claim):
        _note(db, claim, Action.REOPEN, Reason.DECISION_CONFLICT.words)
        return outcome.with_doubt(Trip(Reason.DECISION_CONFLICT))
    label = label if label and _still_holds(db, label, before, claim, run) else None
    if not label and not waiver and ((before.fails and standing.read_by_a_person) or _unresolved(standing)):
        _note(db, claim, Action.REOPEN, "It was rejected or in doubt in the last version.")
    judgements = [Judgement.of(review) for review in claim.reviews]
    for decision in filter(None, [label, waiver, standing.referral]):
        marks = [mark for mark in decision.marks if mark.source_hash in run.source_hashes]
        changes = {"carried_over": True, "judgements": judgements, "marks": marks}
        cases.record(db, claim.case_id, decision.model_copy(update=changes))
    return outcome


def refer_if_stuck(db: Connection, claim_id: int, earlier_rounds: int) -> None:
    if earlier_rounds + 1 < ROUNDS_BEFORE_EXPERT:
        return
    (claim,) = claims.by_ids(db, [claim_id])
    standing = standing_of(decisions.history(db, claim.case_id))
    if claim.is_finding and not (standing.referral or standing.ruling):
        _note(db, claim, Action.REFER, f"Still open after {earlier_rounds + 1} rounds.")


def _note(db: Connection, claim: ClaimResult, action: Action, note: str) -> None:
    cases.record(db, claim.case_id, Decision(action=action, person="", name="xval", at=now(), note=note))


def _last_checked(db: Connection, claim_id: int) -> ClaimResult | None:
    """A version that was replaced before it was checked has taken nothing over, so the one before it counts."""
    for claim in claims.by_ids(db, [claim_id]):
        earlier = claims.handling(db, [claim_id])[claim_id].previous_id
        skipped = claim.status == Status.PENDING and not decisions.history(db, claim.case_id)
        return _last_checked(db, earlier) if skipped and earlier else claim
    return None


def _unresolved(standing: Standing) -> bool:
    return standing.disputed or (standing.reopened and not standing.deciding)


def _conflicts(label: Decision | None, waived: bool, before: ClaimResult, claim: ClaimResult) -> bool:
    """A checker now says something against the decision that the person had not heard."""

    def said(review: Review) -> tuple[object, ...]:
        return review.verdict, *sorted({span.source_hash for span in review.spans + review.conflicting_spans})

    heard = {said(review) for review in before.reviews}
    news = [review for review in claim.reviews if review.anchored and said(review) not in heard]
    accepted = label.verdict if label and not waived else Verdict.SUPPORTED
    against = {Verdict.SUPPORTED, Verdict.CONTRADICTED} - {accepted}
    return any(review.verdict in against or review.conflicting_spans for review in news)


def _still_holds(db: Connection, label: Decision, before: ClaimResult, claim: ClaimResult, run: Run) -> bool:
    marked = {mark.source_hash for mark in label.marks}
    if label.verdict != Verdict.SUPPORTED:
        return marked <= set(run.source_hashes) and (
            before.context == claim.context or not points_back(claim.claim)
        )
    evidence_kept = set(marked or cases.by_ids(db, [before.case_id])[0].source_hashes) <= set(
        run.source_hashes
    )
    all_read = all(review.verdict for review in claim.reviews) or not all(r.verdict for r in before.reviews)
    return evidence_kept and all_read and _means_the_same(before, claim)


def _means_the_same(before: ClaimResult, claim: ClaimResult) -> bool:
    """An approval outlives a change next door only where nothing suggests that it changed the subject."""
    if before.context == claim.context:
        return True
    verdicts = [review.verdict for review in claim.reviews]
    if (
        points_back(claim.claim)
        or "|" in claim.claim
        or verdicts != [review.verdict for review in before.reviews]
    ):
        return False
    only_figures = re.sub(r"[\d.,]+", "", before.context) == re.sub(r"[\d.,]+", "", claim.context)
    return only_figures or set(verdicts) == {Verdict.SUPPORTED}
