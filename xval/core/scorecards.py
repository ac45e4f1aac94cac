"""All that the quality figures need from one case or claim, without its text.

Equal scorecards are spelled alike, so the database can count them instead of reading each row.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from xval.core.log import Action
from xval.core.review import Review
from xval.core.settlement import ClaimState
from xval.core.verdicts import Reason, Verdict


class CaseCard(NamedTuple):
    label: str | None
    verdicts: list[tuple[str, str | None]]  # by model
    spot_check: bool
    blind: bool
    first_two_votes: Sequence[str | None]
    doubted: bool  # every checker said supported, and one stated a doubt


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


def case_scorecard(state: ClaimState) -> str | None:
    """None where no person read this very case: bulk approvals, examples and copies show nothing."""
    read = [
        step
        for step in [*state.standing.votes.values(), state.standing.ruling]
        if step and step.case_id == state.case.id and step.action != Action.BULK and not step.carried_over
    ]
    if not read or state.case.example:
        return None
    reviews = reviews_behind_label(state)
    supported = all(review.verdict == Verdict.SUPPORTED for review in reviews)
    card = CaseCard(
        state.label,
        [(review.model or review.checker, review.verdict) for review in reviews],
        read[0].queued_for == Reason.SPOT_CHECK,
        read[0].blind,
        [step.verdict for step in read if not step.is_ruling][:2],
        supported and any(review.doubts_support for review in reviews),
    )
    return json.dumps(card, separators=(",", ":"))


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
