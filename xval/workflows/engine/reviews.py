"""Turns a checker's answers into a review: parts joined, quotes anchored, placeholders put back."""

from collections.abc import Sequence

from pydantic import BaseModel

from xval.checkers.contract import SCHEMA_VERSION
from xval.checkers.repair import Outcome
from xval.checkers.roster import Checker
from xval.core.answer import Answer
from xval.core.result import Attempt, Review
from xval.core.verdicts import Verdict
from xval.workflows.engine.tasks import Task

_WORDS = ("evidence_quote", "conflicting_quote", "explanation", "uncertainty", "failure_detail")


class Obtained(BaseModel):
    """An answer as the checker gave it, placeholders included. This is what the cache holds."""

    answer: Answer
    attempts: list[Attempt]
    purpose: str  # of the work that paid for it

    @classmethod
    def of(cls, outcome: Outcome[Answer], purpose: str) -> "Obtained":
        failure, detail = outcome.problem or (None, "")
        answer = outcome.value or Answer(failure=failure, failure_detail=detail)
        return cls(answer=answer, attempts=outcome.attempts, purpose=purpose)


def review_of(
    task: Task, checker: Checker, obtained: Sequence[Obtained], version: str, purpose: str
) -> Review:
    answer, finder = _joined([part.answer for part in obtained]), task.finder
    attempts = [attempt for part in obtained for attempt in part.attempts]
    evidence = finder.anchor(answer.evidence_quote, task.claim.text)
    words = {name: finder.unmask(getattr(answer, name)) for name in _WORDS}
    # An on-device explanation is a fixed sentence, whose figures are scores.
    explanation = "" if checker.on_device else words["explanation"]
    return Review(
        **answer.model_dump() | words,
        checker=checker.name,
        model=checker.model,
        model_served=next(
            (attempt.model_served for attempt in reversed(attempts) if attempt.model_served), ""
        ),
        anchored=evidence.anchored,
        occurrences=evidence.occurrences,
        spans=finder.spans(evidence),
        conflicting_spans=finder.spans(finder.anchor(answer.conflicting_quote, task.claim.text)),
        nearest=finder.nearest(answer.evidence_quote)
        if answer.evidence_quote and not evidence.anchored
        else None,
        foreign_figures=finder.facts.missing_figures(explanation, " ".join(task.claim)),
        excerpts_only=task.excerpts_only,
        cached=all(part.purpose != purpose for part in obtained),
        prompt_version=version,
        schema_version=SCHEMA_VERSION,
        attempts=attempts,
    )


def _joined(answers: Sequence[Answer]) -> Answer:
    """One answer for a source read in parts. A part that failed might have held a contradiction."""
    by_verdict = {answer.verdict: answer for answer in sorted(answers, key=lambda a: a.unsure)[::-1]}
    against, support = by_verdict.get(Verdict.CONTRADICTED), by_verdict.get(Verdict.SUPPORTED)
    if against and support:
        return against.model_copy(update={"conflicting_quote": support.evidence_quote})
    chosen = against or by_verdict.get(None) or support or answers[0]
    return chosen.model_copy(update={"factual": any(answer.factual for answer in answers)})
