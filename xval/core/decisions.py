"""People's decisions on a case, and where its append-only rows leave it."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from xval.core.result import Review
from xval.core.terms import terms
from xval.core.verdicts import Verdict, Worded


class Action(Worded):
    APPROVE = "approved", "approved"
    CHOOSE = "chosen", "chose"
    OVERRIDE = "overridden", "overrode with"
    BULK = "bulk_approval", "approved in bulk"
    RULE = "expert_ruling", "ruled"
    IMPORT = "imported", "labelled"
    WAIVE = "waived", "waived it"
    REMOVE = "removed", "removed it"
    REFER = "referred", "asked an expert"
    SECOND_OPINION = "second_opinion", "asked for a second opinion"
    REOPEN = "reopened", "reopened it"
    UNDO = "undone", "undid a step"


VERDICT_ACTIONS = (Action.APPROVE, Action.CHOOSE, Action.OVERRIDE, Action.BULK, Action.RULE, Action.IMPORT)
WAIVERS = (Action.WAIVE, Action.REMOVE)


class Mark(BaseModel, frozen=True):
    """Evidence in a source, by offsets."""

    source_hash: str
    start: int
    end: int


class Judgement(BaseModel):
    """What a checker had said when a person decided."""

    checker: str
    model: str = ""
    verdict: Verdict | None = None
    quote: str = ""
    prompt_version: str = ""

    @classmethod
    def of(cls, review: Review) -> "Judgement":
        return cls(**review.model_dump(include=set(cls.model_fields)), quote=review.evidence_quote)


class Decision(BaseModel):
    id: int = 0
    action: Action
    verdict: Verdict | None = None
    person: str
    name: str
    at: str
    note: str = ""
    marks: list[Mark] = []
    judgements: list[Judgement] = []
    queued_for: str = ""
    blind: bool = False
    undoes: int | None = None
    scope: str = ""  # of a removal, which holds only where it was made
    marked_by_person: bool = False  # otherwise the marks are the quotes of the checkers that agreed
    imported: bool = False
    carried_over: bool = False  # from the draft's last version

    @property
    def in_words(self) -> str:
        return " ".join(filter(None, [self.name, self.action.words, self.verdict and self.verdict.words]))


@dataclass
class Standing:
    votes: dict[str, Decision] = field(default_factory=dict)  # each person's latest
    ruling: Decision | None = None
    waiver: Decision | None = None
    referral: Decision | None = None
    second_opinion: Decision | None = None
    removals: dict[str, Decision] = field(default_factory=dict)  # by scope
    reopened: bool = False

    @property
    def counted(self) -> list[Decision]:
        """A bulk approval counts only while nobody has read the case."""
        votes = sorted(self.votes.values(), key=lambda vote: vote.id)
        return [vote for vote in votes if vote.action != Action.BULK] or votes

    @property
    def disputed(self) -> bool:
        return not self.ruling and len({vote.verdict for vote in self.counted}) > 1

    @property
    def deciding(self) -> Decision | None:
        """The row that gives the case its label."""
        return self.ruling or (self.counted[0] if self.counted and not self.disputed else None)

    @property
    def label(self) -> Verdict | None:
        return self.deciding.verdict if self.deciding else None

    @property
    def read_by_a_person(self) -> bool:
        return self.deciding is not None and self.deciding.action != Action.BULK


def in_force(history: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes for decision in history}
    return [decision for decision in history if decision.id not in undone and decision.action != Action.UNDO]


def standing_of(history: Sequence[Decision]) -> Standing:
    standing = Standing()
    for decision in in_force(history):
        match decision.action:
            case Action.REOPEN:
                standing = Standing(reopened=True)
            case Action.REFER:
                standing.referral = decision
            case Action.SECOND_OPINION:
                standing.second_opinion = decision
            case Action.WAIVE:
                standing.waiver = decision
            case Action.REMOVE:
                standing.removals[decision.scope] = decision
            case Action.RULE if not decision.imported:
                standing = Standing(standing.votes, decision, reopened=standing.reopened)
            case _:
                _add_vote(standing, decision)
    return standing


def _add_vote(standing: Standing, vote: Decision) -> None:
    if (
        vote.action == Action.RULE
    ):  # from a file: it settles what files have said, and is one more opinion here
        standing.votes = {person: other for person, other in standing.votes.items() if not other.imported}
    if vote.person not in standing.votes and standing.votes:
        standing.second_opinion = None
    if vote.action != Action.BULK:
        standing.waiver, standing.removals = None, {}
    standing.votes[vote.person] = vote


def removal_scope(run_id: int, draft_id: int | None, is_sentence: bool) -> str:
    return f"draft-{draft_id}-{'sentence' if is_sentence else 'claim'}" if draft_id else f"run-{run_id}"


def wording_key(claim: str, source_wordings: Iterable[str] = ()) -> str:
    """Looser than a case: no context, punctuation or letter case. It only ever adds caution."""
    return hashlib.sha256(json.dumps([terms(claim), sorted(set(source_wordings))]).encode()).hexdigest()[:32]


def case_key(claim: str, context: str, source_hashes: Iterable[str]) -> str:
    """Spacing, Unicode composition and the order of the sources do not make another case."""
    words = [" ".join(unicodedata.normalize("NFC", text).split()) for text in (claim, context)]
    return hashlib.sha256(json.dumps([*words, sorted(set(source_hashes))]).encode()).hexdigest()[:32]
