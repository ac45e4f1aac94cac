"""A question, its answers, and what `xval ask --json` prints."""

from typing import Any

from pydantic import BaseModel, Field, computed_field, field_validator

from xval.core.checks import CheckerSpecs
from xval.core.notices import PublicNotice
from xval.core.review import Attempt, Usage
from xval.core.translation import say, to_say
from xval.core.verdicts import Failure, Worded

NO_SOURCE = to_say(
    "Nothing here was checked against a source. Links were not opened, and a model may invent them."
)


class Tier(Worded):
    """How far the result can be trusted."""

    CONSENSUS = "consensus", to_say("Consensus")
    RECOMMENDATION = "recommendation", to_say("Recommendation only")
    WEAK = "weak", to_say("Weak")
    NO_ANSWER = "no_answer", to_say("No answer")


class DecidedBy(Worded):
    CANONICAL = "canonical_match", to_say("Both models gave the same answer")
    JUDGE_EQUIVALENT = "judge_equivalent", to_say("A judge model found the two answers equivalent")
    JUDGE_WINNER = (
        "judge_winner",
        to_say("The answers differ, and a judge model preferred this one in both orders"),
    )
    VERIFIER_SCORE = "verifier_score", to_say("This answer has the higher verifier score")
    CONFIDENCE = "confidence", to_say("The scores are equal, and this model stated more confidence")
    TIE = "tie", to_say("Scores and stated confidence are equal, so the first answer is shown")
    ONLY_ANSWER = "only_answer", to_say("Only one model answered")
    NO_ANSWER = "no_answer", to_say("Neither model answered")

    @property
    def tier(self) -> Tier:
        if self in (DecidedBy.CANONICAL, DecidedBy.JUDGE_EQUIVALENT):
            return Tier.CONSENSUS
        if self == DecidedBy.JUDGE_WINNER:
            return Tier.RECOMMENDATION
        return Tier.NO_ANSWER if self == DecidedBy.NO_ANSWER else Tier.WEAK


class Question(BaseModel, frozen=True):
    text: str
    pattern: str = ""  # a regular expression that the whole answer must match


class AskOptions(BaseModel, extra="forbid"):
    checkers: CheckerSpecs = []
    judge: str = ""
    pattern: str = ""
    mask_terms: list[str] = []


class ModelAnswer(BaseModel, str_strip_whitespace=True):
    answer: str
    reasoning: str
    confidence: float
    assumptions: list[str]

    # Not a bound on the field, since providers' schemas allow none.
    @field_validator("confidence")
    @classmethod
    def _is_a_share(cls, confidence: float) -> float:
        if not 0 <= confidence <= 1:
            raise ValueError("must be from 0 to 1")
        return confidence


class Finding(BaseModel):
    """What one verifier says of one answer. The registry fills in `verifier`."""

    verifier: str = ""
    ok: bool
    score: float = Field(ge=0, le=1)
    notes: list[PublicNotice] = []
    evidence: list[str] = []

    @property
    def in_words(self) -> str:
        name = say(self.verifier)
        outcome = (
            say("{verifier} passed.", verifier=name) if self.ok else say("{verifier} failed.", verifier=name)
        )
        return " ".join([outcome, *map(str, self.notes)])


class Round(BaseModel):
    """One asking of one model. Repairs and retries are its `attempts`."""

    shortfall: list[PublicNotice] = []  # what the model was told that its first answer lacked
    reply: ModelAnswer | None = None
    failure: Failure | None = None
    failure_detail: str = ""
    findings: list[Finding] = []
    attempts: list[Attempt] = []

    @property
    def ok(self) -> bool:
        return self.reply is not None and all(finding.ok for finding in self.findings)

    @property
    def score(self) -> float:
        """The mean over the verifiers that apply."""
        scores = [finding.score for finding in self.findings]
        return round(sum(scores) / len(scores), 4) if scores else 0.0


class ScoredAnswer(BaseModel):
    """One model's answer: that of its best round. `answer` is None when the model failed."""

    checker: str
    model: str
    answer: str | None = None
    reasoning: str = ""
    confidence: float | None = None
    assumptions: list[str] = []
    failure: Failure | None = None
    failure_detail: str = ""
    ok: bool
    score: float
    findings: list[Finding]
    rounds: list[Round]

    @classmethod
    def of(cls, checker: str, model: str, rounds: list[Round]) -> "ScoredAnswer":
        """A second round that fails, or comes out worse, does not cost the model its first answer."""
        best = max(reversed(rounds), key=lambda one: (one.reply is not None, one.ok, one.score))
        fields: dict[str, Any] = best.reply.model_dump() if best.reply else {}
        fields |= {"failure": best.failure, "failure_detail": best.failure_detail, "findings": best.findings}
        return cls(checker=checker, model=model, ok=best.ok, score=best.score, rounds=rounds, **fields)

    @property
    def findings_in_words(self) -> list[str]:
        if self.failure:
            said = say("No answer. {cause}.", cause=self.failure.words)
            return [f"{said} {self.failure_detail}".strip()]
        return [finding.in_words for finding in self.findings]

    @property
    def model_served(self) -> str:
        served = [attempt.model_served for one in self.rounds for attempt in one.attempts]
        return next(filter(None, reversed(served)), self.model)


class Opinion(BaseModel):
    """The judge's view of the answers in one order. Positions count in `AskResult.answers`."""

    checker: str
    model: str
    shown_first: int
    equivalent: bool = False
    winner: int | None = None
    rationale: str = ""
    failure: Failure | None = None
    attempts: list[Attempt] = []


class Choice(Worded):
    PICKED = "picked", to_say("Picked an answer")
    WROTE = "wrote", to_say("Wrote their own answer")
    REJECTED = "rejected", to_say("Rejected both answers")
    REOPENED = "reopened", to_say("Took the decision back")


class AskDecision(BaseModel):
    at: str
    person: str
    name: str
    choice: Choice
    picked: int | None = None  # position in `AskResult.answers`
    answer: str = ""
    note: str = ""


class AskResult(BaseModel):
    id: int = 0
    asked_at: str = ""
    asked_by: str = ""
    question: str
    pattern: str = ""
    decided_by: DecidedBy
    chosen: int | None  # position in `answers`
    answers: list[ScoredAnswer]
    opinions: list[Opinion] = []
    notes: list[PublicNotice] = []
    usage: Usage = Field(default_factory=Usage)
    prompt_version: str = ""
    notice: str = NO_SOURCE
    decisions: list[AskDecision] = []  # oldest first

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tier(self) -> Tier:
        return self.decided_by.tier

    @computed_field  # type: ignore[prop-decorator]
    @property
    def consensus(self) -> bool:
        return self.tier == Tier.CONSENSUS

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answer(self) -> str | None:
        """What the models came to. A person's answer is in `decision`."""
        return None if self.chosen is None else self.answers[self.chosen].answer

    @property
    def in_words(self) -> str:
        lines = [
            f"[{self.tier.words}] {self.answer or ''}",
            f"{self.decided_by.words}.",
            *map(str, self.notes),
            "",
        ]
        for one in self.answers:
            lines.append(
                say(
                    "{model}, score {score:.2f}: {answer}",
                    model=one.model,
                    score=one.score,
                    answer=one.answer or "",
                )
            )
            lines += [f"  {line}" for line in [one.reasoning, *one.findings_in_words] if line]
        lines += [
            say("Judge: {opinion}", opinion=self.opinion_in_words(opinion)) for opinion in self.opinions
        ]
        waits = [] if self.consensus else [say("It waits for a person at /ask?question={id}.", id=self.id)]
        return "\n".join([*lines, "", say(NO_SOURCE), *waits, f"{self.usage.in_words}."])

    def opinion_in_words(self, opinion: Opinion) -> str:
        first = self.answers[opinion.shown_first].model
        if opinion.failure:
            view = say("With {first} first: No opinion. {cause}.", first=first, cause=opinion.failure.words)
        elif opinion.equivalent:
            view = say("With {first} first: Equivalent.", first=first)
        elif opinion.winner is None:
            view = say("With {first} first: Prefers neither.", first=first)
        else:
            view = say(
                "With {first} first: Prefers {model}.", first=first, model=self.answers[opinion.winner].model
            )
        return f"{view} {opinion.rationale}".strip()

    @property
    def can_be_completed(self) -> bool:
        """A model or the judge failed, and no decision rests on the result as it is."""
        failures = [*(one.failure for one in self.answers), *(one.failure for one in self.opinions)]
        return any(failures) and not self.decisions

    @property
    def decision(self) -> AskDecision | None:
        latest = self.decisions[-1] if self.decisions else None
        return latest if latest and latest.choice != Choice.REOPENED else None

    @property
    def standing_answer(self) -> str:
        """A person's decision outranks the models'. After a rejection there is none."""
        return self.decision.answer if self.decision else self.answer or ""

    @property
    def standing_in_words(self) -> str:
        return self.decision.choice.words if self.decision else self.tier.words
