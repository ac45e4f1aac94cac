"""What the models came to on one claim, once code has tested their quotes and their sums."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from xval.core.cases import Claim
from xval.core.citing.citation_guard import citation_trips
from xval.core.citing.citations import Cite, cited_sources
from xval.core.evidence.guards import SourceFacts, Trip, holds_figure_or_quotation, tripped_guards
from xval.core.ledger.accounting import account_for
from xval.core.ledger.models import Figure
from xval.core.review import Review
from xval.core.source import Excerpt, Source, Span
from xval.core.verdicts import Reason, Status, Verdict


class Kind(Enum):
    """What may be set aside as no factual claim."""

    CLAIM = auto()  # never: someone asked for it to be checked
    SENTENCE = auto()  # if both checkers say so, and it holds no figure or quotation
    TABLE_HEADER = auto()  # unless a checker contradicts it


class Adjudication(NamedTuple):
    status: Status
    verdict: Verdict | None = None  # only with an agreement
    trips: tuple[Trip, ...] = ()
    figures: tuple[Figure, ...] = ()


class Adjudicator:
    """For claims that share their sources, and that together have these `cites`.

    With `heed_doubts`, a doubt stated with `supported` goes to a person.
    """

    def __init__(
        self, sources: Sequence[Source], facts: SourceFacts, cites: Iterable[Cite] = (), *, heed_doubts: bool
    ) -> None:
        self._sources, self._facts, self._heed_doubts = sources, facts, heed_doubts
        self._general = set(range(len(sources))).difference(cited_sources(cites))

    def adjudicate(
        self, claim: Claim, reviews: Sequence[Review], kind: Kind = Kind.CLAIM, cites: Sequence[Cite] = ()
    ) -> Adjudication:
        two_models = len({review.model for review in reviews}) > 1 and not _served_by_one_model(reviews)
        if _is_no_claim(claim.text, reviews, kind, two_models):
            return Adjudication(Status.SET_ASIDE)

        figures = self._ledger(claim, reviews)
        trips = self._trips(claim.text, reviews, figures, cites)
        if len(reviews) == 1:
            status = Status.SINGLE_CHECK if reviews[0].verdict else Status.HUMAN_REVIEW
            return Adjudication(status, None, (*trips, Trip(Reason.ONE_CHECKER)), figures)
        if not two_models:
            trips.append(Trip(Reason.SAME_MODEL))
        if trips:
            return Adjudication(Status.HUMAN_REVIEW, None, tuple(trips), figures)
        return Adjudication(Status.AGREEMENT, reviews[0].verdict, (), figures)

    def needs_second_reading(
        self, claim: str, first: Review, high_risk: bool, cites: Sequence[Cite] = ()
    ) -> bool:
        """In economy mode, whether a claim is risky enough for the second checker."""
        if high_risk or first.doubt or first.verdict != Verdict.SUPPORTED or holds_figure_or_quotation(claim):
            return True
        return bool(self._trips(claim, [first], (), cites))

    def _ledger(self, claim: Claim, reviews: Sequence[Review]) -> tuple[Figure, ...]:
        """Empty where no checker gave evidence, since there is then nothing to set a figure beside."""
        evidence = list(dict.fromkeys(span for review in reviews for span in review.spans))
        workings = list(dict.fromkeys(working for review in reviews for working in review.workings))
        return (
            tuple(account_for(claim.text, evidence, workings, self._sources, claim.context))
            if evidence
            else ()
        )

    def _trips(
        self, claim: str, reviews: Sequence[Review], figures: Sequence[Figure], cites: Sequence[Cite]
    ) -> list[Trip]:
        answered = [review for review in reviews if review.verdict]
        supporting = [review for review in answered if review.verdict == Verdict.SUPPORTED]
        found_nothing = [review for review in answered if review.verdict == Verdict.NOT_ENOUGH_INFORMATION]
        quotes = [review.evidence_quote for review in supporting if review.anchored]
        unaccounted = ", ".join(dict.fromkeys(figure.written for figure in figures if not figure.way))
        relied_on = [span for review in answered for span in review.spans]
        relied_on += [number.excerpt for figure in figures for number in figure.numbers]
        applies = {
            Trip(Reason.DISAGREEMENT): len({review.verdict for review in answered}) > 1,
            Trip(Reason.CHECKER_FAILED): len(answered) < len(reviews),
            Trip(Reason.QUOTE_NOT_FOUND): any(not review.quote_holds for review in answered),
            Trip(Reason.UNSURE): any(review.unsure for review in answered),
            Trip(Reason.DOUBT): self._heed_doubts and any(review.doubts_support for review in answered),
            Trip(Reason.SOURCES_CONFLICT): any(review.conflicting_quote for review in answered),
            Trip(Reason.EXCERPTS_ONLY): any(review.excerpts_only for review in found_nothing),
            Trip(Reason.UNREAD_PAGES): bool(found_nothing) and any(s.unread_pages for s in self._sources),
            # Recognition can also lose the very line that was the evidence.
            Trip(Reason.RECOGNISED_TEXT): self._any_within(relied_on, lambda source: source.recognised)
            or (bool(found_nothing) and any(source.recognised for source in self._sources)),
            Trip(Reason.UNSURE_TABLE): self._any_within(relied_on, lambda source: source.unsure_tables),
            Trip(Reason.FIGURE_MISSING, unaccounted): bool(quotes and unaccounted),
        }
        guards = tripped_guards(claim, quotes, self._facts) if quotes else []
        guards += citation_trips(claim, cites, answered, self._sources, self._general)
        return [trip for trip, holds in applies.items() if holds] + guards

    def _any_within(self, excerpts: Sequence[Excerpt], parts: Callable[[Source], Sequence[Span]]) -> bool:
        return any(e.span.overlaps(part) for e in excerpts for part in parts(self._sources[e.source]))


def details_of(trips: Sequence[Trip], reviews: Sequence[Review]) -> dict[Reason, str]:
    """A trip stores the words or figures that it is about. Failures and doubts are told from the reviews."""
    told = {
        Reason.CHECKER_FAILED: "; ".join(f"{r.checker}: {r.failure.words}" for r in reviews if r.failure),
        Reason.DOUBT: " ".join(dict.fromkeys(f"“{r.doubt}”" for r in reviews if r.doubts_support)),
    }
    details = {reason: told.get(reason, detail) for reason, detail in trips}
    return {reason: detail for reason, detail in details.items() if detail}


def _is_no_claim(claim: str, reviews: Sequence[Review], kind: Kind, two_models: bool) -> bool:
    if kind == Kind.CLAIM or any(review.verdict in (None, Verdict.CONTRADICTED) for review in reviews):
        return False
    if kind == Kind.TABLE_HEADER:
        return True
    return (
        two_models and not any(review.factual for review in reviews) and not holds_figure_or_quotation(claim)
    )


def _served_by_one_model(reviews: Sequence[Review]) -> bool:
    """Two ids at one provider may be aliases of one model."""
    return len({(review.checker, review.model_served or review.model) for review in reviews}) == 1
