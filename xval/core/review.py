"""A checker's answer on one claim, and what it took to get it."""

from pydantic import BaseModel, Field

from xval.core.source import Excerpt
from xval.core.verdicts import Failure, Verdict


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


class Review(BaseModel):
    """The one form of an answer: from the checker, in the cache, in a result and beside a decision."""

    # What the checker said: a verdict with its quote, or a failure with its cause.
    verdict: Verdict | None = None
    failure: Failure | None = None
    failure_detail: str = ""
    evidence_quote: str = ""
    conflicting_quote: str = ""  # a passage that says the opposite of the evidence
    explanation: str = ""
    uncertainty: str = ""
    unsure: bool = False  # set by on-device checkers alone
    factual: bool = True

    # What code found out about it.
    anchored: bool = False
    occurrences: int = 0
    spans: list[Excerpt] = Field(default_factory=list)
    conflicting_spans: list[Excerpt] = Field(default_factory=list)
    nearest: Excerpt | None = None  # for a quote that did not anchor
    foreign_figures: list[str] = Field(default_factory=list)  # in the explanation, but in neither text

    # How it was obtained.
    checker: str = ""
    model: str = ""
    model_served: str = ""
    excerpts_only: bool = False
    cached: bool = False
    prompt_version: str = ""
    schema_version: str = ""
    attempts: list[Attempt] = Field(default_factory=list)

    @property
    def outcome_in_words(self) -> str:
        if self.verdict:
            return f"{self.verdict.words} (unsure)" if self.unsure else self.verdict.words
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


# What the log keeps of a review beside a person's verdict, and the dataset exports.
AS_DECIDED = ("checker", "model", "verdict", "evidence_quote", "prompt_version")
