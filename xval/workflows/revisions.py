"""What a claim takes over from its draft's last version: decisions, and the count of rounds."""

from xval.core.adjudication import Adjudication
from xval.core.clock import now
from xval.core.decisions import Action, Decision, Judgement, Standing, standing_of
from xval.core.drafts import points_back
from xval.core.guards import Trip
from xval.core.result import ClaimResult, Review
from xval.core.runs import Run
from xval.core.verdicts import Reason, Verdict
from xval.store import cases, claims, decisions
from xval.store.database import Connection

ROUNDS_BEFORE_EXPERT = 3


def carry_over(
    db: Connection, run: Run, claim: ClaimResult, previous_id: int, outcome: Adjudication
) -> Adjudication:
    """The same words became a new case, since a source or a neighbour changed. Decisions follow where they hold."""
    for before in claims.by_ids(db, [previous_id]):
        if (
            before.claim != claim.claim
            or before.case_id == claim.case_id
            or decisions.history(db, claim.case_id)
        ):
            continue
        standing = standing_of(decisions.history(db, before.case_id))
        if not (standing.deciding or standing.waiver):
            unresolved = standing.disputed or standing.referral or standing.reopened
            return outcome.with_doubt(Trip(Reason.REOPENED)) if unresolved else outcome
        if _conflicts(standing, before, claim):
            return outcome.with_doubt(Trip(Reason.DECISION_CONFLICT))
        (old_case,) = cases.by_ids(db, [before.case_id])
        if _still_holds(standing, before, claim, old_case.source_hashes, run):
            judgements = [Judgement.of(review) for review in claim.reviews]
            for decision in filter(None, [standing.deciding, standing.waiver, standing.referral]):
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
        note = f"Still open after {earlier_rounds + 1} rounds."
        cases.record(
            db, claim.case_id, Decision(action=Action.REFER, person="", name="xval", at=now(), note=note)
        )


def _conflicts(standing: Standing, before: ClaimResult, claim: ClaimResult) -> bool:
    """A checker now says something against the decision that the person had not heard."""

    def said(review: Review) -> tuple[object, ...]:
        return review.verdict, *sorted({span.source_hash for span in review.spans + review.conflicting_spans})

    heard = {said(review) for review in before.reviews}
    news = [review for review in claim.reviews if review.anchored and said(review) not in heard]
    against = (
        {Verdict.CONTRADICTED}
        if standing.waiver
        else {Verdict.SUPPORTED, Verdict.CONTRADICTED} - {standing.label}
    )
    return any(review.verdict in against or review.conflicting_spans for review in news)


def _still_holds(
    standing: Standing, before: ClaimResult, claim: ClaimResult, old_sources: list[str], run: Run
) -> bool:
    if standing.waiver or not standing.deciding:
        return True
    marked = {mark.source_hash for mark in standing.deciding.marks}
    evidence_kept = set(marked or old_sources) <= set(run.source_hashes)
    same_meaning = before.context == claim.context or not points_back(claim.claim)
    all_read = all(review.verdict for review in claim.reviews) or not all(r.verdict for r in before.reviews)
    return evidence_kept and same_meaning and (all_read or standing.label != Verdict.SUPPORTED)
