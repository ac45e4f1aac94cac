"""How well the models, their agreements and the reviewers are doing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from xval.core.measuring.metrics import Rate
from xval.core.measuring.scorecards import CaseCard, ClaimCard, ReviewCard, SpotCard
from xval.core.verdicts import Reason, Verdict
from xval.store import labels, spending
from xval.workflows.workspace import Workspace

Confusions = defaultdict[str, Counter[tuple[str, str]]]


@dataclass
class Outcomes:
    """What people made of some claims. The rates are among those that a person has labelled."""

    claims: int = 0
    overturned: Rate = field(default_factory=Rate)  # the label is a verdict that neither model gave
    rejected: Rate = field(default_factory=Rate)

    def add(self, card: CaseCard, number: int) -> None:
        self.claims += number
        if card.label:
            self.rejected = self.rejected.plus(card.label != Verdict.SUPPORTED, number)
            if said := {verdict for _, verdict in card.verdicts if verdict}:
                self.overturned = self.overturned.plus(card.label not in said, number)


@dataclass
class Quality:
    """A claim counts once, however many versions it lived through. A spot check counts where it was made."""

    needed_a_person: Rate = field(default_factory=Rate)
    by_reason: defaultdict[Reason, Outcomes] = field(default_factory=lambda: defaultdict(Outcomes))
    agreed_errors: Outcomes = field(default_factory=Outcomes)  # that both models found
    open_spot_checks: int = 0
    cleared_and_rejected: int = 0  # outside the spot checks
    confusion: Confusions = field(
        default_factory=lambda: defaultdict(Counter)
    )  # by model: (people's, model's)
    reviewers: Counter[tuple[str, str]] = field(default_factory=Counter)  # (first vote, second vote)
    wrong_agreements: Rate = field(default_factory=Rate)  # among spot checks
    wrong_agreements_blind: Rate = field(default_factory=Rate)
    wrongly_cleared: Rate = field(default_factory=Rate)  # among spot checks of "supported"
    doubts_upheld: Rate = field(default_factory=Rate)  # rejected, among claims supported with a doubt
    disagreement: Rate = field(default_factory=Rate)
    disagreement_by_week: defaultdict[date, Rate] = field(default_factory=lambda: defaultdict(Rate))
    anchoring: defaultdict[str, Rate] = field(default_factory=lambda: defaultdict(Rate))
    # By (model, kind, the attempt that mended it or None).
    failures: Counter[tuple[str, str, int | None]] = field(default_factory=Counter)
    costs: list[spending.ModelMonth] = field(default_factory=list)


def measure(workspace: Workspace) -> Quality:
    with workspace.database.read() as db:
        quality = Quality(costs=spending.by_month(db))
        for values, repeats, number in labels.case_scorecards(db, workspace.person):
            card = CaseCard(*values)
            _count_readings(quality, card, number)
            if not repeats:
                _count_outcomes(quality, card, number)
        for card, number in labels.claim_scorecards(db, workspace.person):
            _count_answers(quality, ClaimCard(*card), number)
    return quality


def _count_readings(quality: Quality, card: CaseCard, number: int) -> None:
    if len(card.first_two_votes) == 2:
        first, second = card.first_two_votes
        quality.reviewers[str(first), str(second)] += number
    if not card.spot_check:
        return
    agreed, outcome, blind = SpotCard(*card.spot_check)
    if not outcome:
        quality.open_spot_checks += number
        return
    wrong = agreed != outcome
    quality.wrong_agreements = quality.wrong_agreements.plus(wrong, number)
    quality.wrong_agreements_blind = quality.wrong_agreements_blind.plus(wrong, number * blind)
    quality.wrongly_cleared = quality.wrongly_cleared.plus(wrong, number * (agreed == Verdict.SUPPORTED))


def _count_outcomes(quality: Quality, card: CaseCard, number: int) -> None:
    if card.reasons is not None:
        quality.needed_a_person = quality.needed_a_person.plus(bool(card.reasons), number)
        for reason in card.reasons:
            quality.by_reason[Reason(reason)].add(card, number)
    if card.agreed not in (None, Verdict.SUPPORTED):
        quality.agreed_errors.add(card, number)
    if not card.label:
        return
    rejected = card.label != Verdict.SUPPORTED
    if rejected and card.agreed == Verdict.SUPPORTED and not card.spot_check:
        quality.cleared_and_rejected += number
    if card.doubted:
        quality.doubts_upheld = quality.doubts_upheld.plus(rejected, number)
    for model, verdict in card.verdicts:
        if verdict:
            quality.confusion[model][card.label, verdict] += number


def _count_answers(quality: Quality, card: ClaimCard, number: int) -> None:
    if card.disagreed is not None:
        day = date.fromisoformat(card.day)
        week = day - timedelta(days=day.weekday())
        quality.disagreement = quality.disagreement.plus(card.disagreed, number)
        quality.disagreement_by_week[week] = quality.disagreement_by_week[week].plus(card.disagreed, number)
    for model, anchored, errors in (ReviewCard(*review) for review in card.reviews):
        if anchored is not None:
            quality.anchoring[model] = quality.anchoring[model].plus(anchored, number)
        for kind in set(filter(None, errors)):
            quality.failures[model, kind, None if errors[-1] else len(errors)] += number
