"""Where people's steps leave a claim, before the models' answers are taken into account."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from xval.core.history.lapses import Lapse
from xval.core.history.log import DECISIONS, Action, Step, in_force
from xval.core.verdicts import Verdict

# These belong to the claim whatever it is changed to. All other steps are about its words.
_FOLLOW_REWORDING = (Action.REFER, Action.HIGH_RISK, Action.SHARE)


@dataclass
class Standing:
    votes: dict[str, Step] = field(default_factory=dict)  # each person's, oldest first
    ruling: Step | None = None
    waiver: Step | None = None
    second_opinion: Step | None = None
    reopening: Step | None = None  # that nobody has answered yet
    lapsed: list[tuple[Step, Lapse]] = field(default_factory=list)  # that no decision has replaced
    others: list[Step] = field(default_factory=list)  # referrals, marks, shares and notes in force

    def all(self, action: Action) -> list[Step]:
        return [step for step in self.others if step.action == action]

    @property
    def counted(self) -> list[Step]:
        """The verdicts that count, oldest first: a ruling alone, and bulk approvals only if nobody has read it."""
        if self.ruling or not self.votes:
            return [self.ruling] if self.ruling else []
        votes = list(self.votes.values())
        return votes if len(votes) == 1 else [vote for vote in votes if vote.action != Action.BULK] or votes

    @property
    def voters(self) -> set[str]:
        return {*self.votes, *(vote.person for vote in self.counted)}

    @property
    def disputed(self) -> bool:
        return len(self.votes) > 1 and len({vote.verdict for vote in self.counted}) > 1

    @property
    def deciding(self) -> Step | None:
        return self.ruling or (self.counted[0] if self.votes and not self.disputed else None)

    @property
    def verdict(self) -> Verdict | None:
        return deciding.verdict if (deciding := self.deciding) else None

    @property
    def read_by_a_person(self) -> bool:
        return self.deciding is not None and self.deciding.action != Action.BULK

    @property
    def rejections(self) -> list[Step]:
        return [vote for vote in self.counted if vote.rejects]

    @property
    def last_reading(self) -> Step | None:
        """The latest verdict or waiver by someone who read the claim. A file's counts only if there is no other."""
        steps = [step for step in (*self.counted, self.waiver) if step and step.action != Action.BULK]
        return max(steps, key=lambda step: (not step.imported, step.id), default=None)

    def rejections_by_others(self, person: str) -> list[Step]:
        return [step for step in self.rejections if step.person != person]

    def bars_waiver_by(self, person: str) -> bool:
        contradicted = any(r.verdict == Verdict.CONTRADICTED for r in self.rejections_by_others(person))
        return contradicted or self.disputed


def standing_of(
    steps: Sequence[Step],
    check_id: int | None = None,
    lapse: Callable[[Step], Lapse | None] = lambda _: None,
    same_words: Callable[[Step], bool] = lambda _: True,
) -> Standing:
    """Replay the steps, oldest first, for a claim in the check `check_id`.

    The defaults suit steps that were all taken on one case. For steps on a claim's earlier cases, `lapse`
    says why a verdict or waiver no longer holds, and `same_words` whether the claim had today's words then.
    """

    def may_lift(step: Step, earlier: Step) -> bool:
        # Going back to a wording brings back what was decided on it.
        if earlier.action in DECISIONS and same_words(earlier) and not same_words(step):
            return False
        return not step.verdict or step.is_ruling or not lapse(step)

    standing = Standing()
    for step in in_force(steps, may_lift) if steps else ():
        if step.action == Action.WAIVE and step.check_id != check_id:
            continue
        if step.verdict or step.action == Action.WAIVE:
            _decide(standing, step, lapse(step))
        elif step.action in _FOLLOW_REWORDING or same_words(step):
            _note(standing, step)
    return standing


def _decide(standing: Standing, step: Step, lapse: Lapse | None) -> None:
    if lapse:
        return _lapse(standing, step, lapse)
    if step.action == Action.WAIVE:
        # It may come from a replaced version's screen, which did not show a colleague's later verdict.
        if standing.bars_waiver_by(step.person):
            return
        standing.waiver = step
    elif step.is_ruling:
        standing.ruling, standing.waiver, standing.second_opinion = step, None, None
    else:
        _vote(standing, step)
    if step.action != Action.BULK and not step.imported:
        standing.reopening = None
        standing.lapsed = [(old, why) for old, why in standing.lapsed if not _replaces(step, old)]


def _lapse(standing: Standing, step: Step, lapse: Lapse) -> None:
    """What the step corrected on the same case stays corrected. A rejection of another case stands again."""
    if step.action == Action.BULK:
        return
    own = standing.votes.get(step.person)
    if step.verdict and own and (own.case_id == step.case_id or not own.rejects):
        del standing.votes[step.person]
    standing.lapsed = [
        (old, why) for old, why in standing.lapsed if old.person != step.person or old.is_ruling
    ]
    # Rewording is how a rejection is answered, and a check elsewhere brings new evidence on purpose.
    if not (step.rejects and (lapse == Lapse.REWORDED or step.action == Action.ELSEWHERE)):
        standing.lapsed.append((step, lapse))


def _replaces(step: Step, lapsed: Step) -> bool:
    """A decision on the very case that lapsed was made without knowing what changed."""
    return step.case_id != lapsed.case_id and (step.is_ruling or not lapsed.is_ruling)


def _vote(standing: Standing, vote: Step) -> None:
    own = standing.votes.get(vote.person)
    if own and own.rejects and not vote.rejects and own.case_id != vote.case_id:
        return  # had the rejection been on that screen, this vote would have lifted it
    if vote.action == Action.RULE:  # from a file, so it outranks only the labels from files
        standing.votes = {person: other for person, other in standing.votes.items() if not other.imported}
    if standing.votes and vote.person not in standing.votes:
        standing.second_opinion = None
    if vote.action != Action.BULK:
        standing.waiver = None
    standing.votes.pop(vote.person, None)
    standing.votes[vote.person] = vote


def _note(standing: Standing, step: Step) -> None:
    if step.action in (Action.REOPEN, Action.ERASE):
        standing.reopening = step
    elif step.action == Action.SECOND_OPINION:
        standing.second_opinion = step
    else:
        standing.others.append(step)
