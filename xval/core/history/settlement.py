"""`settle`, the one function that derives a claim's state from stored facts. People outrank models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from xval.core.cases import Case, respaced, tidy
from xval.core.citing.citation_guard import cleared_with_other_citations
from xval.core.citing.citations import Cite
from xval.core.history.lapses import Lapse, evidence_of, lapse_of
from xval.core.history.log import EDITS, Action, ErrorKind, Step, not_undone
from xval.core.history.standing import Standing, standing_of
from xval.core.result import ClaimResult
from xval.core.source import Span
from xval.core.text.terms import overlap
from xval.core.translation import say, say_time
from xval.core.verdicts import Queue, Reason, Status, Verdict

ROUNDS_BEFORE_EXPERT = 3
_STILL_THE_SHARED_CLAIM = 0.5  # the share of a rewording's terms that the guest has been shown already
_FOR_EXPERTS = {Reason.DISPUTED, Reason.REFERRED, Reason.STILL_FAILING}
_NO_EXCUSE = {Reason.REJECTED_BEFORE, Reason.REOPENED, Reason.CITATION_CHANGED}


@dataclass(frozen=True)
class Facts:
    """All that is stored about one claim in one version. An imported case is in no version."""

    claim: ClaimResult  # as the models and the guards left it
    case: Case
    check_id: int | None
    version_id: int | None
    steps: Sequence[Step]  # on its case and on the cases that this one followed, oldest first
    elsewhere: Sequence[Sequence[Step]]  # the steps on each other case with the same words
    cases: Mapping[int | None, Case]  # by id, for all those steps
    origins: Mapping[str, set[str]] = field(default_factory=dict)  # by hash; versions of a source share one
    rewritten: bool = False  # its case followed one with other words
    rewritten_from: Sequence["Facts"] = ()  # the claim under its last three other wordings, if it had so many
    retired: bool = False  # no check's latest version holds its case
    sentence: "Facts | None" = None  # that it was added under
    since_version: int = 0  # from which on it has stood under that sentence
    successors: Sequence["Facts"] = ()  # of a retired case: later ones with its words, and steps of their own
    cited_at: Mapping[int, list[list[Cite]]] = field(
        default_factory=dict
    )  # by step: the citations on its screen

    def before(self, step: Step) -> "Facts":
        """With today's answers, but the log as it was then."""

        def earlier(steps: Sequence[Step]) -> list[Step]:
            return [each for each in steps if each.id < step.id]

        sentence = self.sentence and self.sentence.before(step)
        elsewhere = list(map(earlier, self.elsewhere))
        return replace(self, steps=earlier(self.steps), elsewhere=elsewhere, sentence=sentence)

    def disputed_by(self, step: Step) -> list[Span]:
        """The words that a verdict disputes, in this claim's text. None if that has changed since."""
        then = self.cases[step.case_id].claim.text
        same = bool(step.disputed) and tidy(then) == tidy(self.claim.claim)
        return respaced(step.disputed, then, self.claim.claim) if same else []


@dataclass(frozen=True)
class ClaimState:
    facts: Facts
    claim: ClaimResult  # with its final verdict and reasons
    standing: Standing
    rejected_elsewhere: list[Step]
    queue: Queue | None
    blind_for: Reason | None  # why it is queued for a decision without the verdicts in view

    @property
    def case(self) -> Case:
        return self.facts.case

    @property
    def history(self) -> list[Step]:
        """Its steps in all versions. Another check's waivers and edits are that check's affair."""
        local, ours = (Action.WAIVE, *EDITS), self.facts.check_id
        return [step for step in self.facts.steps if step.action not in local or step.check_id == ours]

    @property
    def bearing_steps(self) -> list[Step]:
        """All that bears on it: its history, and rejections of its words elsewhere."""
        return [*self.history, *self.rejected_elsewhere]

    @cached_property
    def revision(self) -> int:
        """Tells later whether anyone has acted since this was shown."""
        return max((step.id for step in self.bearing_steps), default=0)

    @property
    def shares(self) -> list[Step]:
        """A share ends when the case leaves its check, where nobody could stop it any more."""
        shares = self.standing.all(Action.SHARE)
        return [share for share in shares if not (self.facts.retired and share.version_id)]

    @property
    def notes(self) -> list[Step]:
        return self._on_these_words(Action.NOTE)

    @property
    def error_kind(self) -> ErrorKind | None:
        """The latest that anyone gave, while a rejection stands."""
        given = self._on_these_words(Action.CLASSIFY) if self.standing.rejections else []
        return given[-1].error_kind if given else None

    def _on_these_words(self, action: Action) -> list[Step]:
        """The steps in force here, or on the same words in a later version, oldest first."""
        standings = [self.standing, *map(_standing, self.facts.successors)]
        steps = {step.id: step for each in standings for step in each.all(action)}
        return [steps[id] for id in sorted(steps)]

    def step_in_words(self, step: Step) -> str:
        marks = {
            say("in an earlier version"): step.case_id != self.case.id or step.carried_over,
            say("blind"): step.blind,
            say("imported"): step.imported,
        }
        about = "".join(f" ({mark})" for mark, applies in marks.items() if applies)
        return f"{say_time(step.at)}: {step.in_words}{about}. {step.note}".strip()

    @cached_property
    def labels(self) -> list[Step]:
        """The verdict that labels this very case, followed by those that agree, here or in an earlier version."""
        standing = self.standing
        if not standing.deciding or any(
            _withdraws(later, standing.deciding) for later in self.facts.successors
        ):
            return []
        votes = standing.votes.values() if standing.ruling else []
        seconding = [
            vote for vote in votes if vote.verdict == standing.verdict and vote.action != Action.BULK
        ]
        steps = sorted([*standing.counted, *seconding], key=lambda step: step.case_id != self.case.id)
        return steps if steps[0].case_id == self.case.id else []

    def outcome_of(self, vote: Step) -> Verdict | None:
        """What people came to, in the last version in which this vote on the case still held."""
        held = [later for later in self.facts.successors if _holds_in(later, vote)]
        return _standing(max(held, key=lambda later: later.version_id or 0, default=self.facts)).verdict

    @property
    def label(self) -> Verdict | None:
        return self.labels[0].verdict if self.labels else None

    @property
    def urgency(self) -> int:
        """Lowest first. Blind claims share one rank, since their place must not give a verdict away."""
        if self.blind_for or not self.claim.reviews:
            return 3
        if any(review.verdict == Verdict.CONTRADICTED for review in self.claim.reviews):
            return 0
        return 1 if Reason.DISAGREEMENT in self.claim.reasons or self.claim.high_risk else 2

    @property
    def need(self) -> tuple[int, bool, int]:
        """Lowest first: of the claims that share a case, the one that most needs a person stands for it."""
        return [*Queue, None].index(self.queue), bool(self.blind_for), -(self.facts.version_id or 0)


def settle(facts: Facts) -> ClaimState:
    """Join what the models came to with what people did. It reads nothing but `facts`, and changes nothing."""
    standing = _standing(facts)
    elsewhere = _rejections_elsewhere(facts)
    verdict = standing.verdict or _agreed(facts.claim)
    clears = verdict == Verdict.SUPPORTED or (verdict is None and facts.claim.status == Status.SET_ASIDE)

    doubts = _doubts(facts, standing, elsewhere, clears)
    with_experts = bool(_FOR_EXPERTS & set(doubts)) or any(
        step.is_ruling and lapse != Lapse.REWORDED for step, lapse in _lapsed(facts, standing)
    )
    # A finding stays a finding while someone looks at it again, but nothing clears meanwhile.
    stays_a_finding = not clears and set(doubts) <= {Reason.REFERRED, Reason.STILL_FAILING, Reason.LAPSED}
    excusable = not with_experts and not _NO_EXCUSE & set(doubts)
    waiver = standing.waiver if excusable else None
    claim = facts.claim.model_copy(
        update={
            "reasons": [*facts.claim.reasons, *doubts],
            "disputed_spans": facts.disputed_by(standing.deciding) if standing.deciding else [],
            "high_risk": bool(standing.all(Action.HIGH_RISK)),
            "waived": bool(waiver and not waiver.how),
            "checked_elsewhere": waiver and waiver.how,
            "covered": _is_covered(facts, standing) and excusable and not elsewhere,
        }
    )
    if verdict and (not doubts or stays_a_finding):
        claim.final_verdict, claim.settled_by = verdict, _settled_by(standing)
    queue, blind_for = (Queue.EXPERT, None) if with_experts else _queue(facts, claim, standing, doubts)
    if facts.retired and not _taken_up_again(facts):
        queue, blind_for = Queue.DECIDED if standing.deciding or standing.waiver else None, None
    return ClaimState(facts, claim, standing, elsewhere, queue, blind_for)


def _standing(facts: Facts) -> Standing:
    def same_words(step: Step) -> bool:
        return facts.cases[step.case_id].words == facts.case.words

    def shares_another_text(step: Step) -> bool:
        shared = facts.cases[step.case_id].claim.text
        return step.action == Action.SHARE and overlap(facts.claim.claim, shared) < _STILL_THE_SHARED_CLAIM

    steps = [step for step in facts.steps if not shares_another_text(step)]
    return standing_of(steps, facts.check_id, lambda step: _lapse(facts, step), same_words)


def _lapse(facts: Facts, step: Step) -> Lapse | None:
    claim = facts.claim
    # A bulk approval only seconds the models, so it lapses when they no longer agree on it.
    if step.action == Action.BULK and facts.version_id and step.verdict != _agreed(claim):
        return Lapse.NEW_EVIDENCE
    return lapse_of(
        step, facts.cases[step.case_id], facts.case, claim.reviews, claim.status != Status.PENDING
    )


def _withdraws(later: Facts, label: Step) -> bool:
    """The verdict still held in a later version, and was corrected, reopened or contested there."""
    return _holds_in(later, label) and _standing(later).verdict != label.verdict


def _holds_in(later: Facts, vote: Step) -> bool:
    return vote.case_id in later.cases and not _lapse(later, vote)


def _agreed(claim: ClaimResult) -> Verdict | None:
    return claim.reviews[0].verdict if claim.status == Status.AGREEMENT else None


def _lapsed(facts: Facts, standing: Standing) -> list[tuple[Step, Lapse]]:
    """Until the checkers have answered, it is not known whether a decision has lapsed."""
    return standing.lapsed if facts.claim.status != Status.PENDING else []


def _rejections_elsewhere(facts: Facts) -> list[Step]:
    """Rejections of the same words in this check, or on sources that are all here, in this or another version."""
    here = {sign for hash in facts.case.source_hashes for sign in facts.origins.get(hash, ())}

    def applies(step: Step) -> bool:
        rested_on = evidence_of(step, facts.cases[step.case_id])
        in_this_check = step.check_id is not None and step.check_id == facts.check_id
        return in_this_check or all(here & facts.origins.get(hash, set()) for hash in rested_on)

    return [step for steps in facts.elsewhere for step in standing_of(steps).rejections if applies(step)]


def _doubts(facts: Facts, standing: Standing, elsewhere: list[Step], clears: bool) -> list[Reason]:
    """The reasons for a person to look that come from the log, and not from the models."""
    if not (facts.steps or elsewhere or facts.rewritten_from):
        return []
    reading, lapsed = standing.last_reading, _lapsed(facts, standing)
    overturned = any(why == Lapse.NEW_EVIDENCE and (step.rejects or not reading) for step, why in lapsed)
    ruling_lapsed = any(step.is_ruling and why != Lapse.REWORDED for step, why in lapsed)
    unanswered = any(not reading or not reading.knew_of(rejection) for rejection in elsewhere)
    applies = {
        Reason.DISPUTED: standing.disputed,
        Reason.REOPENED: standing.reopening is not None,
        Reason.HIGH_RISK: bool(standing.all(Action.HIGH_RISK)) and (not reading or reading.imported),
        Reason.REJECTED_BEFORE: unanswered and (clears or standing.waiver is not None),
        Reason.DECISION_CONFLICT: overturned,
        Reason.LAPSED: not overturned and (ruling_lapsed or (bool(lapsed) and not reading and not clears)),
        Reason.CITATION_CHANGED: bool(reading and reading.clears) and _cites_anew(facts),
        Reason.REFERRED: bool(standing.all(Action.REFER)),
        Reason.STILL_FAILING: _is_stuck(facts, standing),
    }
    return [reason for reason, holds in applies.items() if holds]


def _cites_anew(facts: Facts) -> bool:
    """A changed link leaves the case as it is, so the approval stays its label. But the sentence waits."""
    if not facts.claim.cites or facts.retired:
        return False
    seen = [cites for step in not_undone(facts.steps) for cites in facts.cited_at.get(step.id, ())]
    return cleared_with_other_citations(facts.claim, seen)


def _is_stuck(facts: Facts, standing: Standing) -> bool:
    """Each of its last rewrites failed, as did the wording before them, and no expert has looked since."""
    if not facts.rewritten_from or standing.ruling:
        return False
    reopened = (step for step in not_undone(facts.steps) if step.action == Action.REOPEN)
    if any(facts.cases[step.case_id].words == facts.case.words for step in reopened):
        return False
    still_fails = bool(standing.rejections) or _models_doubt(facts.claim)
    return still_fails and all(map(_failed_unruled, facts.rewritten_from))


def _failed_unruled(facts: Facts) -> bool:
    standing = _standing(facts)
    if standing.ruling or standing.waiver:
        return False
    return bool(standing.rejections) if standing.last_reading else _models_doubt(facts.claim)


def _models_doubt(claim: ClaimResult) -> bool:
    return claim.doubted and claim.status not in (Status.PENDING, Status.SET_ASIDE)


def _is_covered(facts: Facts, standing: Standing) -> bool:
    """A decision on a sentence covers the claims that stood under it then, unless one needs its own."""
    if not facts.sentence or standing.last_reading or standing.all(Action.HIGH_RISK):
        return False
    reading = _standing(facts.sentence).last_reading
    if not reading or reading.check_id != facts.check_id or (reading.version_id or 0) < facts.since_version:
        return False
    from_format_1 = reading.revision is None  # where it covered contradicted claims too
    return from_format_1 or all(review.verdict != Verdict.CONTRADICTED for review in facts.claim.reviews)


def _settled_by(standing: Standing) -> Literal["person", "bulk_approval", "agreement"]:
    if standing.read_by_a_person:
        return "person"
    return "bulk_approval" if standing.deciding else "agreement"


def _taken_up_again(facts: Facts) -> bool:
    """The last step on the case was taken outside any check: on the dataset, or by an import."""
    own = [step for step in facts.steps if step.case_id == facts.case.id]
    return bool(own) and own[-1].version_id is None


def _queue(
    facts: Facts, claim: ClaimResult, standing: Standing, doubts: list[Reason]
) -> tuple[Queue | None, Reason | None]:
    if claim.excused:
        return Queue.DECIDED if claim.vouched_for else None, None
    if doubts or (claim.final_verdict is None and claim.status != Status.PENDING):
        return Queue.WAITING, None
    if standing.deciding:
        return (Queue.WAITING, Reason.SECOND_OPINION) if standing.second_opinion else (Queue.DECIDED, None)
    if claim.final_verdict is None:
        return None, None
    if facts.case.spot_check:
        return Queue.WAITING, Reason.SPOT_CHECK
    return Queue.WAITING if claim.fails else Queue.AGREED, None
