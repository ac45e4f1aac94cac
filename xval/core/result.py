"""What a check returns, and what `--json` prints."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from xval.core.answer import Answer
from xval.core.verdicts import Failure, Gate, Reason, Status, Verdict


class Usage(BaseModel):
    """Cached tokens are part of `input_tokens`. The cost is in US dollars, and None without a known price."""

    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    @property
    def cost_in_words(self) -> str:
        if self.cost is None:
            return "unknown"
        return f"${self.cost:.4f}" if 0 < self.cost < 0.1 else f"${self.cost:,.2f}"

    @property
    def in_words(self) -> str:
        tokens = self.input_tokens + self.output_tokens
        return f"{self.requests:,} requests, {tokens:,} tokens, cost {self.cost_in_words}"


class Attempt(BaseModel):
    """One request. Its tokens and cost are shared by all the claims that it held."""

    at: str
    model: str
    model_served: str = ""
    request_id: str = ""
    usage: Usage = Field(default_factory=Usage)
    error: Failure | None = None
    error_detail: str = ""
    stronger_model: bool = False


class EvidenceSpan(BaseModel):
    source: int  # position in `Result.sources`
    source_hash: str
    start: int
    end: int
    page: int | None = None


class Review(Answer):
    """A checker's answer, with what code found out about it and how it was obtained."""

    checker: str
    model: str
    model_served: str = ""
    anchored: bool = False
    occurrences: int = 0
    spans: list[EvidenceSpan] = []
    conflicting_spans: list[EvidenceSpan] = []
    nearest: EvidenceSpan | None = None  # for a quote that did not anchor
    foreign_figures: list[str] = []  # in the explanation, but in neither claim nor source
    excerpts_only: bool = False
    cached: bool = False
    prompt_version: str = ""
    schema_version: str = ""
    attempts: list[Attempt] = []

    @property
    def outcome_in_words(self) -> str:
        if self.verdict:
            return self.verdict.words + " (unsure)" * self.unsure
        return f"no verdict. {self.failure.words if self.failure else ''}"

    @property
    def quote_in_words(self) -> str:
        if not self.anchored:
            return "quote not found in the source"
        return "quote found in the source" + (
            f", in {self.occurrences:,} places" if self.occurrences > 1 else ""
        )

    @property
    def worth_retrying(self) -> bool:
        return not self.quote_holds and self.failure != Failure.LANGUAGE

    @property
    def quote_holds(self) -> bool:
        return self.anchored or (self.verdict == Verdict.NOT_ENOUGH_INFORMATION and not self.evidence_quote)


class DraftSpan(BaseModel):
    start: int
    end: int


class ClaimResult(BaseModel):
    id: int
    case_id: int
    claim: str
    context: str = ""
    draft_span: DraftSpan | None = None
    part_of: int | None = None  # the id of the sentence that this claim was taken from
    scope: str = Field("", exclude=True)  # where a removal of this claim holds
    status: Status = Status.PENDING
    final_verdict: Verdict | None = None
    settled_by: Literal["person", "bulk_approval", "agreement"] | None = None
    reasons: list[Reason] = []
    reason_details: dict[Reason, str] = {}
    high_risk: bool = False
    waived: bool = False
    covered: bool = False  # a part whose whole sentence a person has decided or waived
    reviews: list[Review] = []

    @property
    def is_sentence(self) -> bool:
        """The draft's own words, and not a claim taken from them."""
        return self.draft_span is not None and self.part_of is None

    @property
    def set_aside(self) -> bool:
        return self.status == Status.SET_ASIDE and self.final_verdict is None and not self.reasons

    @property
    def excused(self) -> bool:
        return self.waived or self.covered or self.set_aside

    @property
    def cleared(self) -> bool:
        return self.excused or self.final_verdict == Verdict.SUPPORTED

    @property
    def fails(self) -> bool:
        return not self.excused and self.final_verdict not in (None, Verdict.SUPPORTED)

    @property
    def is_finding(self) -> bool:
        """It fails, or a checker is sure that it does and nobody has said otherwise."""
        doubted = any(r.verdict not in (None, Verdict.SUPPORTED) and not r.unsure for r in self.reviews)
        return self.fails or (doubted and not self.cleared)

    @property
    def reasons_in_words(self) -> list[str]:
        return [
            ": ".join(filter(None, [reason.words, self.reason_details.get(reason)]))
            for reason in self.reasons
        ]


def with_parts(claims: Sequence[ClaimResult]) -> list[tuple[ClaimResult, list[ClaimResult]]]:
    """A draft's sentences, each with the claims that were taken from it."""
    grouped: dict[int, tuple[ClaimResult, list[ClaimResult]]] = {}
    for claim in claims:
        if claim.part_of:
            grouped[claim.part_of][1].append(claim)
        elif claim.draft_span:
            grouped[claim.id] = claim, []
    return list(grouped.values())


class SourceSummary(BaseModel):
    hash: str
    name: str
    characters: int
    unread_pages: list[int] = []


class Result(BaseModel):
    run_id: int
    gate: Gate
    claims: list[ClaimResult]
    usage: Usage
    checkers: list[str]
    sources: list[SourceSummary]
    confidential: bool = False
    unread: list[str] = []  # what could not be read, and no person has vouched for
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def not_read_by_a_person(self) -> int:
        return sum(c.settled_by != "person" and not c.waived and not c.covered for c in self.claims)
