"""A checker's answer on one claim, and what it took to get it."""

from pydantic import BaseModel, Field, computed_field

from xval.core.evidence.remarks import in_readers_language
from xval.core.evidence.uncertainty import is_doubt
from xval.core.ledger.models import Working
from xval.core.source import Excerpt, NamedSpan
from xval.core.translation import say, say_money
from xval.core.verdicts import Failure, Verdict


class Usage(BaseModel, frozen=True):
    """Cached tokens are part of `input_tokens`. The cost is in US dollars, and None without a known price."""

    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    @property
    def cost_in_words(self) -> str:
        return say("unknown") if self.cost is None else say_money(self.cost)

    @property
    def in_words(self) -> str:
        tokens = self.input_tokens + self.output_tokens
        return say(
            "{requests:,} requests, {tokens:,} tokens, cost {cost}",
            requests=self.requests,
            tokens=tokens,
            cost=self.cost_in_words,
        )


class Attempt(BaseModel):
    """One request. Its tokens and cost are shared by all the claims that it held."""

    at: str
    model: str
    model_served: str = ""
    request_id: str = ""
    usage: Usage = Usage()
    error: Failure | None = None
    error_detail: str = ""
    stronger_model: bool = False


class Review(BaseModel):
    """The one form of an answer: from the checker, in the cache, in a result and beside a decision."""

    # What the checker said: a verdict with its quotes, or a failure with its cause.
    verdict: Verdict | None = None
    failure: Failure | None = None
    failure_detail: str = ""
    evidence: list[str] = Field(default_factory=list)
    workings: list[Working] = Field(default_factory=list)
    disputed_words: list[str] = Field(default_factory=list)
    conflicting_quote: str = ""  # a passage that says the opposite of the evidence
    explanation: str = ""
    uncertainty: str = ""
    unsure: bool = False  # set by on-device checkers alone
    factual: bool = True

    # What code found out about it.
    anchored: bool = False  # there are quotes, and every one stands in a source
    not_found: list[str] = Field(default_factory=list)
    occurrences: int = 0
    spans: list[Excerpt] = Field(default_factory=list)
    conflicting_spans: list[Excerpt] = Field(default_factory=list)
    nearest: Excerpt | None = None  # to the first quote that was not found
    disputed_spans: list[NamedSpan] = Field(default_factory=list)  # in the claim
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

    @computed_field  # type: ignore[prop-decorator]
    @property
    def evidence_quote(self) -> str:
        return " ... ".join(self.evidence)

    @property
    def doubt(self) -> str:
        """The stated uncertainty, unless it only says that there is none."""
        return self.uncertainty if self.uncertainty and is_doubt(self.uncertainty) else ""

    @property
    def explanation_in_words(self) -> str:
        return in_readers_language(self.explanation)

    @property
    def doubt_in_words(self) -> str:
        return in_readers_language(self.doubt)

    @property
    def doubts_support(self) -> bool:
        """An unsure on-device answer goes to a person in any case, and is told apart."""
        return self.verdict == Verdict.SUPPORTED and not self.unsure and bool(self.doubt)

    def to_store(self) -> str:
        return self.model_dump_json(exclude_defaults=True, exclude={"evidence_quote"})

    def as_decided(self) -> "Review":
        """What the log keeps of it beside a person's verdict."""
        kept = {"checker", "model", "verdict", "evidence", "uncertainty", "unsure", "prompt_version"}
        return Review(**{name: getattr(self, name) for name in kept})

    @property
    def outcome_in_words(self) -> str:
        if self.verdict:
            return (
                say("{verdict} (unsure)", verdict=self.verdict.words) if self.unsure else self.verdict.words
            )
        return say("no verdict. {cause}", cause=self.failure.words if self.failure else "")

    @property
    def quote_in_words(self) -> str:
        if not self.anchored:
            return say("quote not found in the source")
        if len(self.evidence) > 1:
            return say("quotes found in the source")
        if self.occurrences > 1:
            return say("quote found in the source, in {count:,} places", count=self.occurrences)
        return say("quote found in the source")

    @property
    def worth_retrying(self) -> bool:
        return not self.quote_holds and self.failure != Failure.LANGUAGE

    @property
    def quote_holds(self) -> bool:
        return self.anchored or (self.verdict == Verdict.NOT_ENOUGH_INFORMATION and not self.evidence)
