"""All that the quality figures need from one case or claim, without its text.

Equal scorecards are spelled alike, so the database can count them instead of reading each row.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from xval.core.decisions import Action, Judgement, Standing
from xval.core.result import ClaimResult, Review
from xval.core.settlement import Queue


class CaseCard(NamedTuple):
    label: str | None
    verdicts: list[tuple[str, str | None]]  # by model
    spot_check: bool
    blind: bool
    first_two_votes: Sequence[str | None]


class ReviewCard(NamedTuple):
    model: str
    anchored: bool | None  # None without a quote
    errors: list[str | None]  # one for each attempt


class ClaimCard(NamedTuple):
    day: str
    disagreed: bool | None  # None without two verdicts
    reviews: list[ReviewCard]


def judgements_of(standing: Standing, claim: ClaimResult | None) -> list[Judgement]:
    """What the checkers had said when the label was given, or else what they said since."""
    at_the_time = standing.deciding.judgements if standing.deciding else []
    return at_the_time or [Judgement.of(review) for review in (claim.reviews if claim else [])]


def case_scorecard(standing: Standing, claim: ClaimResult | None) -> str | None:
    """None where no person read this very case: bulk approvals and carried-over decisions show nothing."""
    read = [
        decision
        for decision in [*standing.counted, standing.ruling]
        if decision and decision.action != Action.BULK and not decision.carried_over
    ]
    if not read:
        return None
    card = CaseCard(
        standing.label,
        [
            (judgement.model or judgement.checker, judgement.verdict)
            for judgement in judgements_of(standing, claim)
        ],
        read[0].queued_for == Queue.SPOT_CHECK,
        read[0].blind,
        [decision.verdict for decision in read if decision is not standing.ruling][:2],
    )
    return json.dumps(card, separators=(",", ":"))


def claim_scorecard(day: str, reviews: Sequence[Review]) -> str | None:
    """None for a repeat that came from the cache, which would count the same answers twice."""
    fresh = [
        ReviewCard(
            review.model,
            review.anchored if review.evidence_quote else None,
            [attempt.error for attempt in review.attempts] or [review.failure],
        )
        for review in reviews
        if not review.cached
    ]
    verdicts = [review.verdict for review in reviews if review.verdict]
    card = ClaimCard(day, verdicts[0] != verdicts[1] if len(verdicts) == 2 else None, fresh)
    return json.dumps(card, separators=(",", ":")) if fresh else None
