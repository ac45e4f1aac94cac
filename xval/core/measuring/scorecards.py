"""All that the quality figures need from one case or claim, without its text.

Equal scorecards are spelled alike, so the database can count them instead of reading each row.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from xval.core.history.log import Action, Step, not_undone
from xval.core.history.settlement import ClaimState
from xval.core.review import Review
from xval.core.verdicts import Queue, Reason, Status, Verdict

# A claim is looked at for these, but does not wait for them.
_SAMPLED = {Reason.SPOT_CHECK, Reason.SECOND_OPINION}


class SpotCard(NamedTuple):
    agreed: str | None
    outcome: str | None  # what people came to, if they have
    blind: bool


class CaseCard(NamedTuple):
    label: str | None  # only from a person who read it
    verdicts: list[tuple[str, str | None]]  # by model, where it has such a label
    doubted: bool  # every checker said supported, and one stated a doubt
    first_two_votes: Sequence[str | None]
    reasons: list[str] | None  # why it needs or needed a person; None if no model has read it as a claim
    agreed: str | None
    spot_check: SpotCard | None


class ReviewCard(NamedTuple):
    model: str
    anchored: bool | None  # None without a quote
    errors: list[str | None]  # one for each attempt


class ClaimCard(NamedTuple):
    day: str
    disagreed: bool | None  # None without two verdicts
    reviews: list[ReviewCard]


def reviews_behind_label(state: ClaimState) -> list[Review]:
    """What the checkers had said when the label was given, or else what they said since."""
    return (state.labels[0].reviews if state.labels else []) or state.claim.reviews


def is_read(state: ClaimState) -> bool:
    """Whether its label comes from a person who read this very case."""
    return any(_is_reading(state, step) for step in state.labels)


def case_scorecard(state: ClaimState) -> str | None:
    """None for the examples, which show nothing about the desk's work."""
    if state.case.example:
        return None
    reviews = reviews_behind_label(state) if is_read(state) else []
    supported = all(review.verdict == Verdict.SUPPORTED for review in reviews)
    agreed = state.claim.reviews[0].verdict if state.claim.status == Status.AGREEMENT else None
    card = CaseCard(
        state.label if is_read(state) else None,
        [(review.model or review.checker, review.verdict) for review in reviews],
        supported and any(review.doubts_support for review in reviews),
        [vote.verdict for vote in state.standing.votes.values() if _is_reading(state, vote)][:2],
        _reasons(state),
        agreed,
        _spot_check(state, agreed),
    )
    return json.dumps(card, separators=(",", ":"))


def _is_reading(state: ClaimState, step: Step) -> bool:
    copied = step.action == Action.BULK or step.carried_over
    return bool(step.verdict) and step.case_id == state.case.id and not copied


def _reasons(state: ClaimState) -> list[str] | None:
    """Those of today, and those that a decision has ended."""
    if state.claim.status == Status.PENDING or state.claim.set_aside:
        return None
    own = [s for s in not_undone(state.facts.steps) if s.case_id == state.case.id and not s.imported]
    ended = {
        Reason.REFERRED: any(step.action == Action.REFER for step in own),
        Reason.DISPUTED: len({v.verdict for v in state.standing.votes.values() if v.action != Action.BULK})
        > 1,
        Reason.HIGH_RISK: state.claim.high_risk,
    }
    codes = {*state.claim.reasons, *filter(ended.get, ended), *" ".join(s.queued_for for s in own).split()}
    return [reason for reason in Reason if reason in codes and reason not in _SAMPLED]


def _spot_check(state: ClaimState, agreed: Verdict | None) -> SpotCard | None:
    """It stays one whatever follows: a second look after the reveal, a referral, a dispute or a ruling."""
    votes = [step for step in not_undone(state.facts.steps) if step.verdict]
    own = [vote for vote in votes if _is_reading(state, vote)]
    if asked := [vote for vote in own if vote.queued_for == Reason.SPOT_CHECK and vote.reviews]:
        return SpotCard(asked[0].reviews[0].verdict, state.outcome_of(asked[0]), asked[0].blind)
    if not (state.case.spot_check and agreed):
        return None
    if own and own[0] is votes[0]:
        return SpotCard(agreed, state.outcome_of(own[0]), False)
    waits = state.blind_for == Reason.SPOT_CHECK or (
        not votes and state.queue in (Queue.WAITING, Queue.EXPERT)
    )
    return SpotCard(agreed, None, False) if waits else None


def claim_scorecard(day: str, reviews: Sequence[Review]) -> str | None:
    """None for a repeat that came from the cache, which would count the same answers twice."""
    fresh = [
        ReviewCard(
            review.model,
            review.anchored if review.evidence else None,
            [attempt.error for attempt in review.attempts] or [review.failure],
        )
        for review in reviews
        if not review.cached
    ]
    verdicts = [review.verdict for review in reviews if review.verdict]
    card = ClaimCard(day, verdicts[0] != verdicts[1] if len(verdicts) == 2 else None, fresh)
    return json.dumps(card, separators=(",", ":")) if fresh else None
