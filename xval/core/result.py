"""What a check returns, and what `--json` prints."""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

from xval.core.citing.citations import Cite
from xval.core.history.log import Means
from xval.core.ledger.models import Figure
from xval.core.review import Review, Usage
from xval.core.source import NamedSpan, Span, merged
from xval.core.translation import say
from xval.core.verdicts import Gate, Reason, Status, Verdict


class ClaimResult(BaseModel):
    id: int  # the same in every version of its check
    case_id: int
    claim: str
    context: str = ""
    draft_span: NamedSpan | None = None
    part_of: int | None = None  # the id of the sentence under which this claim was added
    cites: list[Cite] = Field(default_factory=list)
    status: Status = Status.PENDING
    final_verdict: Verdict | None = None
    settled_by: Literal["person", "bulk_approval", "agreement"] | None = None
    reasons: list[Reason] = Field(default_factory=list)
    reason_details: dict[Reason, str] = Field(default_factory=dict)
    high_risk: bool = False
    waived: bool = False
    checked_elsewhere: Means | None = None
    covered: bool = False  # a part whose whole sentence a person has decided or waived
    reviews: list[Review] = Field(default_factory=list)
    figures: list[Figure] = Field(default_factory=list)  # the ledger
    disputed_spans: list[NamedSpan] = Field(
        default_factory=list
    )  # in `claim`, as the person who rejected it saved them

    @property
    def is_sentence(self) -> bool:
        """The draft's own words, and not a claim added under them."""
        return self.draft_span is not None and self.part_of is None

    @property
    def set_aside(self) -> bool:
        return self.status == Status.SET_ASIDE and self.final_verdict is None and not self.reasons

    @property
    def vouched_for(self) -> bool:
        """A person lets it stand, whatever the sources show."""
        return self.waived or self.checked_elsewhere is not None

    @property
    def excused(self) -> bool:
        return self.vouched_for or self.covered or self.set_aside

    @property
    def cleared(self) -> bool:
        return self.excused or self.final_verdict == Verdict.SUPPORTED

    @property
    def fails(self) -> bool:
        return not self.excused and self.final_verdict not in (None, Verdict.SUPPORTED)

    @property
    def doubted(self) -> bool:
        """A checker is sure that the sources do not support it."""
        return any(r.verdict not in (None, Verdict.SUPPORTED) and not r.unsure for r in self.reviews)

    @property
    def disputed(self) -> list[Span]:
        """The words that fail: as the person who decided saved them, or else as the checkers point at them."""
        if self.settled_by == "person":
            return self.disputed_spans
        return merged(span for review in self.reviews for span in review.disputed_spans)

    @property
    def is_finding(self) -> bool:
        return self.fails or (self.doubted and not self.cleared)

    @property
    def reasons_in_words(self) -> list[str]:
        return [
            ": ".join(filter(None, [reason.words, self.reason_details.get(reason)]))
            for reason in self.reasons
        ]


class SourceSummary(BaseModel):
    hash: str
    name: str
    characters: int
    unread_pages: list[int] = []


class Result(BaseModel):
    run_id: int  # of this version
    check_id: int
    version: int
    gate: Gate
    claims: list[ClaimResult]
    usage: Usage
    checkers: list[str]
    sources: list[SourceSummary]
    citations: list[Cite] = []  # each page or note that the draft cites, once
    confidential: bool = False
    unread: list[str] = []  # what could not be read, and no person has vouched for
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def not_read_by_a_person(self) -> int:
        return sum(c.settled_by != "person" and not c.vouched_for and not c.covered for c in self.claims)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unread_citations(self) -> int:
        return sum(cite.source is None for cite in self.citations)

    @property
    def citations_in_words(self) -> str:
        """Empty if nothing is cited."""
        if not self.citations:
            return ""
        return say(
            "{unread:,} of {total:,} citations went unread.",
            unread=self.unread_citations,
            total=len(self.citations),
        )
