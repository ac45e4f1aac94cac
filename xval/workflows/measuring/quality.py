"""How well the models, their agreements and the reviewers are doing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from xval.core.metrics import Rate
from xval.core.scorecards import CaseCard, ClaimCard, ReviewCard
from xval.core.verdicts import Verdict
from xval.store import labels, spending
from xval.workflows.workspace import Workspace

Confusions = defaultdict[str, Counter[tuple[str, str]]]


@dataclass
class Quality:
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
        for card, number in labels.case_scorecards(db, workspace.person):
            _count_cases(quality, CaseCard(*card), number)
        for card, number in labels.claim_scorecards(db, workspace.person):
            _count_claims(quality, ClaimCard(*card), number)
    return quality


def _count_cases(quality: Quality, card: CaseCard, number: int) -> None:
    if len(card.first_two_votes) == 2:
        first, second = card.first_two_votes
        quality.reviewers[str(first), str(second)] += number
    if not card.label:
        return
    for model, verdict in card.verdicts:
        if verdict:
            quality.confusion[model][card.label, verdict] += number
    if card.doubted:
        quality.doubts_upheld = quality.doubts_upheld.plus(card.label != Verdict.SUPPORTED, number)
    if card.spot_check and card.verdicts:
        agreed = card.verdicts[0][1]
        wrong = agreed != card.label
        quality.wrong_agreements = quality.wrong_agreements.plus(wrong, number)
        quality.wrong_agreements_blind = quality.wrong_agreements_blind.plus(wrong, number * card.blind)
        quality.wrongly_cleared = quality.wrongly_cleared.plus(wrong, number * (agreed == Verdict.SUPPORTED))


def _count_claims(quality: Quality, card: ClaimCard, number: int) -> None:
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
