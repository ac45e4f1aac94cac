"""What the models came to on one claim."""

from collections.abc import Sequence
from typing import NamedTuple

from xval.core.guards import SourceFacts, Trip, holds_figure_or_quotation, tripped_guards
from xval.core.review import Review
from xval.core.verdicts import Reason, Status, Verdict


class Adjudication(NamedTuple):
    status: Status
    verdict: Verdict | None = None  # only with an agreement
    trips: tuple[Trip, ...] = ()


def adjudicate(
    claim: str,
    reviews: Sequence[Review],
    sources: SourceFacts,
    *,
    may_set_aside: bool = False,
    unread_pages: bool = False,
) -> Adjudication:
    two_models = len({review.model for review in reviews}) > 1 and not _served_by_one_model(reviews)
    no_claim = all(
        not review.factual and review.verdict not in (None, Verdict.CONTRADICTED) for review in reviews
    )
    if may_set_aside and two_models and no_claim and not holds_figure_or_quotation(claim):
        return Adjudication(Status.SET_ASIDE)

    trips = _doubts(claim, reviews, sources, unread_pages)
    if len(reviews) == 1:
        status = Status.SINGLE_CHECK if reviews[0].verdict else Status.HUMAN_REVIEW
        return Adjudication(status, None, (*trips, Trip(Reason.ONE_CHECKER)))
    if not two_models:
        trips.append(Trip(Reason.SAME_MODEL))
    if trips:
        return Adjudication(Status.HUMAN_REVIEW, None, tuple(trips))
    return Adjudication(Status.AGREEMENT, reviews[0].verdict)


def needs_second_reading(claim: str, first: Review, high_risk: bool, sources: SourceFacts) -> bool:
    """In economy mode, whether a claim is risky enough for the second checker."""
    plainly_supported = first.verdict == Verdict.SUPPORTED and not _doubts(claim, [first], sources, False)
    return high_risk or holds_figure_or_quotation(claim) or bool(first.uncertainty) or not plainly_supported


def details_of(trips: Sequence[Trip], reviews: Sequence[Review]) -> dict[Reason, str]:
    """A trip stores the words or figures that it is about. A failure's cause is told from its code."""
    causes = "; ".join(f"{review.checker}: {review.failure.words}" for review in reviews if review.failure)
    details = {reason: causes if reason == Reason.CHECKER_FAILED else detail for reason, detail in trips}
    return {reason: detail for reason, detail in details.items() if detail}


def _served_by_one_model(reviews: Sequence[Review]) -> bool:
    """Two ids at one provider may be aliases of one model."""
    return len({(review.checker, review.model_served or review.model) for review in reviews}) == 1


def _doubts(claim: str, reviews: Sequence[Review], sources: SourceFacts, unread_pages: bool) -> list[Trip]:
    answered = [review for review in reviews if review.verdict]
    supporting = [r.evidence_quote for r in answered if r.verdict == Verdict.SUPPORTED and r.anchored]
    found_nothing = [review for review in answered if review.verdict == Verdict.NOT_ENOUGH_INFORMATION]
    applies = {
        Trip(Reason.DISAGREEMENT): len({review.verdict for review in answered}) > 1,
        Trip(Reason.CHECKER_FAILED): len(answered) < len(reviews),
        Trip(Reason.QUOTE_NOT_FOUND): any(not review.quote_holds for review in answered),
        Trip(Reason.UNSURE): any(review.unsure for review in answered),
        Trip(Reason.SOURCES_CONFLICT): any(review.conflicting_quote for review in answered),
        Trip(Reason.EXCERPTS_ONLY): any(review.excerpts_only for review in found_nothing),
        Trip(Reason.UNREAD_PAGES): unread_pages and bool(found_nothing),
    }
    guards = tripped_guards(claim, supporting, sources) if supporting else []
    return [trip for trip, holds in applies.items() if holds] + guards
