"""The log: everything that a person does is one more step in it, and no step ever changes."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, Field

from xval.core.clock import now
from xval.core.people import Person
from xval.core.review import Review
from xval.core.source import Excerpt, Span
from xval.core.verdicts import Verdict, Worded


class Action(Worded):
    # With a verdict
    APPROVE = "approved", "approved"
    CHOOSE = "chosen", "chose"
    OVERRIDE = "overridden", "overrode with"
    BULK = "bulk_approval", "approved in bulk"
    RULE = "expert_ruling", "ruled"
    IMPORT = "imported", "labelled"
    ELSEWHERE = "checked_elsewhere", "found"  # the label that goes with a check outside the sources

    # On a claim
    WAIVE = "waived", "waived it"
    REFER = "referred", "asked an expert"
    ASK_BACK = "asked_back", "asked back"
    SECOND_OPINION = "second_opinion", "asked for a second opinion"
    REOPEN = "reopened", "reopened it"
    ERASE = "erased", "deleted a source, and with it a decision that held this claim back"
    NOTE = "noted", "added a note"
    HIGH_RISK = "high_risk", "marked it high-risk"
    NOT_HIGH_RISK = "not_high_risk", "took the high-risk mark off"
    SHARE = "shared", "shared it with"
    UNSHARE = "unshared", "stopped sharing it with"
    CHECK_ANYWAY = "check_anyway", "had it checked anyway"
    READ_WHOLE = "read_whole", "had the whole source read"

    # On a claim, and each makes a version
    ADD = "added", "added it"
    REWORD = "reworded", "reworded it"
    REMOVE = "removed", "removed it"

    # On a version
    PAGES_READ = "pages_read", "read the pages that had no text"
    SIGN_OFF = "signed_off", "signed off"

    UNDO = "undone", "undid a step"


VERDICT_ACTIONS = (
    Action.APPROVE,
    Action.CHOOSE,
    Action.OVERRIDE,
    Action.BULK,
    Action.RULE,
    Action.IMPORT,
    Action.ELSEWHERE,
)
DECISIONS = (*VERDICT_ACTIONS, Action.WAIVE, Action.REFER, Action.SECOND_OPINION, Action.REOPEN)
EDITS = (Action.ADD, Action.REWORD, Action.REMOVE)


class Means(Worded):
    """How a claim was checked elsewhere."""

    CALL = "call", "checked it elsewhere, in a call"
    EMAIL = "email", "checked it elsewhere, by e-mail"
    PAGE = "page", "checked it elsewhere, on a page"
    OTHER = "other", "checked it elsewhere"


class Step(BaseModel):
    id: int = 0
    action: Action
    person: str
    name: str
    at: str = Field(default_factory=now)
    case_id: int | None = None  # None for a step on a version as a whole
    check_id: int | None = None  # with `version_id`, where it was taken; None outside any check
    version_id: int | None = None
    private: bool = False  # taken on confidential work
    lifts: list[int] = []  # the steps that it undoes, replaces or sets aside
    gesture: str | None = None  # shared by the steps that one Undo takes back; None where none can
    note: str = ""
    shared_with: str = ""  # also the expert that a referral names
    how: Means | None = None  # makes a waiver a check elsewhere
    revision: int | None = None  # the latest step that its screen showed; None where that is not known

    verdict: Verdict | None = None
    marks: list[Excerpt] = []
    marked_by_person: bool = False  # otherwise the marks are the quotes of the checkers that agreed
    disputed: list[Span] = []  # the words that fail, in the text of its case
    reviews: list[Review] = []  # what the checkers had said
    queued_for: str = ""
    blind: bool = False
    imported: bool = False
    carried_over: bool = False  # a copy that format 1 made for a draft's next version

    @classmethod
    def by(cls, person: Person, action: Action) -> "Step":
        return cls(action=action, person=person.id, name=person.name)

    @property
    def clears(self) -> bool:
        """An approval by someone who read the claim, or a waiver."""
        return self.action == Action.WAIVE or (
            self.verdict == Verdict.SUPPORTED and self.action != Action.BULK
        )

    @property
    def is_ruling(self) -> bool:
        """A ruling in a file is not one: nobody here vouches for its author."""
        return self.action == Action.RULE and not self.imported

    @property
    def rejects(self) -> bool:
        """A person read the claim and found it unsupported."""
        return self.verdict not in (None, Verdict.SUPPORTED) and self.action != Action.BULK

    def knew_of(self, other: "Step") -> bool:
        """A label in a file was made without anything that happened here."""
        shown = self.id if self.revision is None else self.revision
        return other.id <= shown and (other.imported or not self.imported)

    @property
    def deed(self) -> str:
        whom = (
            f"({self.shared_with})" if self.shared_with and self.action == Action.REFER else self.shared_with
        )
        return " ".join(
            filter(None, [(self.how or self.action).words, self.verdict and self.verdict.words, whom])
        )

    @property
    def in_words(self) -> str:
        return f"{self.name or 'Someone without a name'} {self.deed}"


def not_undone(steps: Sequence[Step]) -> list[Step]:
    undone = {id for step in steps if step.action == Action.UNDO for id in step.lifts}
    return [step for step in steps if step.id not in undone and step.action != Action.UNDO]


def in_force(steps: Sequence[Step], may_lift: Callable[[Step, Step], bool] = lambda *_: True) -> list[Step]:
    """The steps that are neither undone, nor lifted by a later one that `may_lift` them."""
    kept = {step.id: step for step in not_undone(steps)}
    lifted = {id for step in kept.values() for id in step.lifts if id in kept and may_lift(step, kept[id])}
    return [step for step in kept.values() if step.id not in lifted]
