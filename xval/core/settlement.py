"""Joins what the models came to with what people decided. People outrank models."""

from xval.core.decisions import Standing
from xval.core.result import ClaimResult
from xval.core.verdicts import Reason, Status, Verdict, Worded


class Queue(Worded):
    """Where a case waits, or why it does not."""

    NONE = "none", "Not in a queue"
    REVIEW = "review", "Needs a person"
    SPOT_CHECK = "spot_check", "Spot check"
    SECOND_OPINION = "second_opinion", "Second opinion"
    EXPERT = "expert", "With the experts"
    AGREED = "agreed", "Agreed by the models"
    DECIDED = "decided", "Decided"

    @property
    def blind(self) -> bool:
        return self in (Queue.SPOT_CHECK, Queue.SECOND_OPINION)


class Lane(Worded):
    """The queues as a reviewer chooses between them."""

    WAITING = "waiting", "To review"
    EXPERT = "expert", "For experts"
    AGREED = "agreed", "Agreed"
    DECIDED = "decided", "Decided"


def lane_of(queue: Queue) -> str:
    return Lane.WAITING if queue == Queue.REVIEW or queue.blind else queue


def settle(claim: ClaimResult, standing: Standing, sentence_decided: bool, rejected_before: bool) -> None:
    """Fill in the claim's final verdict, and the reasons for which it still waits.

    `sentence_decided` says that a person decided or waived the sentence that it is a part of.
    `rejected_before` says
    that a person rejected the same words, against the same sources, in another context.
    """
    agreed = claim.reviews[0].verdict if claim.status == Status.AGREEMENT else None
    # A bulk approval only seconds the models, so it lapses when they no longer agree on it.
    label = standing.label if standing.read_by_a_person or standing.label == agreed or not claim.id else None
    verdict = label or agreed
    would_clear = verdict == Verdict.SUPPORTED or (verdict is None and claim.status == Status.SET_ASIDE)
    holds = {
        Reason.DISPUTED: standing.disputed,
        Reason.REOPENED: standing.reopened and not standing.deciding and not standing.disputed,
        Reason.HIGH_RISK: claim.high_risk and not standing.read_by_a_person and not standing.disputed,
        Reason.REJECTED_BEFORE: rejected_before and would_clear and not standing.read_by_a_person,
        # A finding stays a finding while an expert looks at it, but nothing clears meanwhile.
        Reason.REFERRED: standing.referral is not None and (would_clear or verdict is None),
    }
    unsettling = [reason for reason, applies in holds.items() if applies]
    claim.reasons = [*claim.reasons, *unsettling]
    claim.waived = bool(standing.waiver or claim.scope in standing.removals) and not standing.referral
    if verdict and not unsettling:
        claim.final_verdict = verdict
        claim.settled_by = (
            "person" if standing.read_by_a_person else "bulk_approval" if label else "agreement"
        )
    claim.covered = sentence_decided and not (
        standing.read_by_a_person or standing.disputed or standing.referral
    )


def queue_of(claim: ClaimResult | None, standing: Standing, spot_check: bool, retired: bool) -> Queue:
    """`claim` is the case's latest checked claim, settled. None if no current run holds the case."""
    if claim is None and retired:
        return Queue.DECIDED if standing.deciding or standing.waiver else Queue.NONE
    if standing.referral or (standing.disputed and not standing.waiver):
        return Queue.EXPERT
    if standing.second_opinion and standing.deciding:
        return Queue.SECOND_OPINION
    if standing.waiver or (standing.deciding and (claim is None or claim.final_verdict)):
        return Queue.DECIDED
    if claim is None:
        return Queue.REVIEW if standing.reopened else Queue.NONE
    if claim.excused:
        return Queue.DECIDED if claim.waived else Queue.NONE
    if claim.final_verdict is None:
        return Queue.REVIEW
    return Queue.SPOT_CHECK if spot_check else Queue.AGREED


def urgency(claim: ClaimResult | None, queue: Queue) -> int:
    """Lowest first. Blind cases share one rank, since their place must not give a verdict away."""
    if claim is None or queue.blind:
        return 3
    if any(review.verdict == Verdict.CONTRADICTED for review in claim.reviews):
        return 0
    return 1 if Reason.DISAGREEMENT in claim.reasons or claim.high_risk else 2
