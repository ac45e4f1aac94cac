"""The log: everything that a person does is one more step in it, and no step ever changes."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, Field

from xval.core.access.people import Person
from xval.core.clock import now
from xval.core.review import Review
from xval.core.source import Excerpt, Span
from xval.core.translation import say, to_say
from xval.core.verdicts import Verdict, Worded


class Action(Worded):
    """Its message says what a person did, and takes the values that `Step.deed` gives it."""

    # With a verdict
    APPROVE = "approved", to_say("approved {verdict}")
    CHOOSE = "chosen", to_say("chose {verdict}")
    OVERRIDE = "overridden", to_say("overrode with {verdict}")
    BULK = "bulk_approval", to_say("approved in bulk {verdict}")
    RULE = "expert_ruling", to_say("ruled {verdict}")
    IMPORT = "imported", to_say("labelled {verdict}")
    ELSEWHERE = "checked_elsewhere", to_say("found {verdict}")  # beside a check outside the sources

    # On a claim
    WAIVE = "waived", to_say("waived it")
    REFER = "referred", to_say("asked an expert")
    ASK_BACK = "asked_back", to_say("asked back")
    SECOND_OPINION = "second_opinion", to_say("asked for a second opinion")
    REOPEN = "reopened", to_say("reopened it")
    ERASE = "erased", to_say("deleted a source, and with it a decision that held this claim back")
    NOTE = "noted", to_say("added a note")
    CLASSIFY = "classified", to_say("gave the kind of error: {kind}")
    HIGH_RISK = "high_risk", to_say("marked it high-risk")
    NOT_HIGH_RISK = "not_high_risk", to_say("took the high-risk mark off")
    SHARE = "shared", to_say("shared it with {person}")
    UNSHARE = "unshared", to_say("stopped sharing it with {person}")
    CHECK_ANYWAY = "check_anyway", to_say("had it checked anyway")
    READ_WHOLE = "read_whole", to_say("had the whole source read")

    # On a claim, and each makes a version
    ADD = "added", to_say("added it")
    REWORD = "reworded", to_say("reworded it")
    REMOVE = "removed", to_say("removed it")

    # On a version
    PAGES_READ = "pages_read", to_say("read the pages that had no text")
    SIGN_OFF = "signed_off", to_say("signed off")

    UNDO = "undone", to_say("undid a step")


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

    CALL = "call", to_say("checked it elsewhere, in a call")
    EMAIL = "email", to_say("checked it elsewhere, by e-mail")
    PAGE = "page", to_say("checked it elsewhere, on a page")
    OTHER = "other", to_say("checked it elsewhere")


class ErrorKind(Worded):
    """What is wrong with a rejected claim."""

    FIGURE = "figure", to_say("Figure")
    DATE = "date", to_say("Date")
    NAME = "name", to_say("Name")
    QUOTATION = "quotation", to_say("Quotation")
    ATTRIBUTION = "attribution", to_say("Attribution")
    OVERSTATED = "overstated", to_say("Overstated")
    UNSOURCED = "unsourced", to_say("Unsourced")
    OTHER = "other", to_say("Other")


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
    lifts: list[int] = Field(default_factory=list)  # the steps that it undoes, replaces or sets aside
    gesture: str | None = None  # shared by the steps that one Undo takes back; None where none can
    note: str = ""
    shared_with: str = ""  # a name as it was typed; also the expert that a referral names
    how: Means | None = None  # makes a waiver a check elsewhere
    error_kind: ErrorKind | None = None
    revision: int | None = None  # the latest step that its screen showed; None where that is not known

    verdict: Verdict | None = None
    marks: list[Excerpt] = Field(default_factory=list)
    marked_by_person: bool = False  # otherwise the marks are the quotes of the checkers that agreed
    disputed: list[Span] = Field(default_factory=list)  # the words that fail, in the text of its case
    reviews: list[Review] = Field(default_factory=list)  # what the checkers had said
    queued_for: str = ""
    blind: bool = False
    imported: bool = False
    correction: str = ""  # from a file; here it is read from the later versions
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
    def recipient(self) -> str:
        """The id of the person that `shared_with` names."""
        return Person.named(self.shared_with).id

    @property
    def deed(self) -> str:
        """What was done, without who did it."""
        if self.action == Action.REFER and self.shared_with:
            return say("asked an expert ({person})", person=self.shared_with)
        return say(
            (self.how or self.action).message,
            verdict=self.verdict and self.verdict.words,
            kind=self.error_kind and self.error_kind.words,
            person=self.shared_with,
        )

    @property
    def in_words(self) -> str:
        return say("{name} {deed}", name=self.name or say("Someone without a name"), deed=self.deed)


def not_undone(steps: Sequence[Step]) -> list[Step]:
    undone = {id for step in steps if step.action == Action.UNDO for id in step.lifts}
    return [step for step in steps if step.id not in undone and step.action != Action.UNDO]


def in_force(steps: Sequence[Step], may_lift: Callable[[Step, Step], bool] = lambda *_: True) -> list[Step]:
    """The steps that are neither undone, nor lifted by a later one that `may_lift` them."""
    kept = {step.id: step for step in not_undone(steps)}
    lifted = {id for step in kept.values() for id in step.lifts if id in kept and may_lift(step, kept[id])}
    return [step for step in kept.values() if step.id not in lifted]
