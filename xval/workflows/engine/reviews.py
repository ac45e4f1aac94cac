"""Finishes a checker's answers: parts joined, quotes anchored, placeholders put back."""

from collections.abc import Sequence

from xval.checkers.contract import SCHEMA_VERSION
from xval.checkers.repair import Outcome
from xval.checkers.roster import Checker
from xval.core.citing.citation_guard import rests_on
from xval.core.ledger.models import Working
from xval.core.review import Review
from xval.core.verdicts import Verdict
from xval.workflows.engine.tasks import Task

_WORDS = ("conflicting_quote", "explanation", "uncertainty", "failure_detail")


def as_given(outcome: Outcome[Review]) -> Review:
    """The answer with its attempts, placeholders included. This is what the cache holds."""
    failure, detail = outcome.problem or (None, "")
    review = outcome.value or Review(failure=failure, failure_detail=detail)
    return review.model_copy(update={"attempts": outcome.attempts})


def review_of(task: Task, checker: Checker, given: Sequence[Review], version: str) -> Review:
    """`given` has one answer for each of the task's views."""
    finder, cited = task.finder, task.cited

    def rests_on_citations(part: Review) -> bool:
        spans = finder.find(part.evidence, task.claim.text, cited).spans
        return rests_on(cited, task.claim.text, spans, finder.sources)

    # Of several parts that support the claim, the one with its own citations speaks.
    answer = _joined(sorted(given, key=rests_on_citations, reverse=True) if cited else given)
    attempts = [attempt for part in given for attempt in part.attempts]
    evidence = finder.find(answer.evidence, task.claim.text, cited)
    words = {name: finder.unmask(getattr(answer, name)) for name in _WORDS}
    disputed = [] if answer.verdict == Verdict.SUPPORTED else answer.disputed_words
    # An on-device explanation is a fixed sentence. One with workings names their results, which the ledger tests.
    explanation = "" if checker.on_device or answer.workings else words["explanation"]
    found = {
        "checker": checker.name,
        "model": checker.model,
        "model_served": next(
            (attempt.model_served for attempt in attempts[::-1] if attempt.model_served), ""
        ),
        "evidence": list(map(finder.unmask, answer.evidence)),
        "anchored": bool(answer.evidence) and not evidence.missing,
        "not_found": list(map(finder.unmask, evidence.missing)),
        "occurrences": evidence.occurrences,
        "spans": evidence.spans,
        "conflicting_spans": finder.find([answer.conflicting_quote], task.claim.text).spans,
        "nearest": finder.nearest(evidence.missing[0]) if evidence.missing else None,
        "workings": [
            Working(figure=finder.unmask(working.figure), formula=finder.unmask(working.formula))
            for working in answer.workings
        ],
        "disputed_words": list(map(finder.unmask, disputed)),
        "disputed_spans": finder.disputed(disputed, task.claim.text),
        "foreign_figures": finder.facts.missing_figures(explanation, " ".join(task.claim)),
        "excerpts_only": task.excerpts_only,
        "cached": all(part.cached for part in given),
        "prompt_version": version,
        "schema_version": SCHEMA_VERSION,
        "attempts": attempts,
    }
    return answer.model_copy(update=words | found)


def settles(given: Sequence[Sequence[Review]], went_to_a_person: bool) -> bool:
    """Whether more sources could only confirm or oppose what each checker's answers come to.

    Otherwise they may supply what was missing, and must be read together with the old ones.
    """
    answers = [_joined(parts) for parts in given]
    verdicts = {answer.verdict for answer in answers}
    if verdicts == {Verdict.CONTRADICTED}:
        return True
    if went_to_a_person:
        return False
    return verdicts == {Verdict.SUPPORTED} or not any(answer.factual for answer in answers)


def found_nothing(given: Sequence[Sequence[Review]]) -> bool:
    return all(_joined(parts).verdict == Verdict.NOT_ENOUGH_INFORMATION for parts in given)


def reopens(task: Task, given: Sequence[Review]) -> bool:
    """Whether passages that were read apart have to be read together before the claim is judged."""
    if task.earlier:  # an added source, read alone, bears on the claim without deciding it
        old = {excerpt.source for view in task.views[: task.earlier] for excerpt in view}
        return old.isdisjoint(excerpt.source for excerpt in task.views[-1]) and any(
            part.verdict == Verdict.NOT_ENOUGH_INFORMATION
            and (part.evidence or part.conflicting_quote or part.doubt)
            for part in given[task.earlier :]
        )
    answer = _joined(given)
    return task.may_gather and answer.factual and answer.verdict == Verdict.NOT_ENOUGH_INFORMATION


def _joined(answers: Sequence[Review]) -> Review:
    """One answer for a source read in parts. A part that failed might have held a contradiction."""
    by_verdict = {answer.verdict: answer for answer in sorted(answers, key=lambda a: a.unsure)[::-1]}
    against, support = by_verdict.get(Verdict.CONTRADICTED), by_verdict.get(Verdict.SUPPORTED)
    if against and support:
        return against.model_copy(update={"conflicting_quote": max(support.evidence, key=len, default="")})
    chosen = against or by_verdict.get(None) or support or max(answers[::-1], key=lambda a: bool(a.evidence))
    doubts = (answer.doubt for answer in answers if answer.doubts_support and chosen is support)
    conflicts = (answer.conflicting_quote for answer in [chosen, *answers] if answer.conflicting_quote)
    joined = {
        "factual": any(answer.factual for answer in answers),
        "uncertainty": next(doubts, chosen.uncertainty),
        "conflicting_quote": next(conflicts, ""),
    }
    return chosen.model_copy(update=joined)
