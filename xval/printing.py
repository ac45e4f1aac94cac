"""What the commands print. Results go to standard output, and progress to standard error."""

import re
from collections.abc import Iterable

import click

from xval.core.citing.citations import Cite
from xval.core.history.states import state_of
from xval.core.ledger.lines import in_words
from xval.core.reading_notes import reading_notes
from xval.core.result import Result
from xval.core.review import Review
from xval.core.translation import ENGLISH, language, say, say_list
from xval.workflows.checking import preview
from xval.workflows.checking.preparation import Prepared
from xval.workflows.measuring.evaluation_reports import EvaluationReport, baseline_in_words
from xval.workflows.upkeep.preferences import month_in_words
from xval.workflows.workspace import Workspace

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str, *, err: bool = False) -> None:
    """Users' and models' text must not steer the terminal."""
    click.echo(_CONTROL.sub(" ", text), err=err)


def progress(message: object) -> None:
    show(str(message), err=True)


def plan(workspace: Workspace, prepared: Prepared) -> None:
    checkers = say_list(checker.spec for checker in prepared.checkers)
    cost = preview.estimate(workspace, prepared).cost_in_words
    progress(say("Checkers: {checkers}. Estimated cost: {cost}.", checkers=checkers, cost=cost))
    for note in [*prepared.notes, *filter(None, map(workspace.plans.warning, prepared.checkers))]:
        progress(note)
    for source in filter(None, [*prepared.sources, prepared.draft]):
        for about in reading_notes(source):
            if about.warns:
                progress(f"{source.label}: {about.words}")


def outgoing(requests: Iterable[preview.Outgoing]) -> None:
    number = 0
    for number, (recipient, prompt) in enumerate(requests, 1):
        heading = say("Request {number}, to {recipient}", number=number, recipient=recipient)
        show("\n\n".join([f"=== {heading} ===", prompt.system, *prompt.texts, ""]))
    progress(say("{count} requests would be sent first. Nothing was sent.", count=number))


def result(result: Result, workspace: Workspace, as_json: bool) -> None:
    if as_json:
        return click.echo(result.model_dump_json(indent=2))
    for claim in result.claims:
        lines = [f"[{state_of(claim).words}] {claim.claim}"]
        if claim.disputed:
            words = ", ".join(f"“{claim.claim[start:end]}”" for start, end in claim.disputed)
            lines.append("  " + say("Disputed: {words}", words=words))
        lines += [f"  {_cite(cite)}" for cite in claim.cites]
        about = [*claim.reasons_in_words, *map(in_words, claim.figures), *map(_review, claim.reviews)]
        lines += [f"  {line}" for line in about]
        show("\n".join(("    " if claim.part_of else "") + line for line in lines))
    # The code is what scripts and the exit status go by; the words are for those who do not read English.
    gate = say("Gate: {code}", code=result.gate) + (
        "" if language() == ENGLISH else f" ({result.gate.words})"
    )
    show("\n".join(["", *result.unread, *result.notes, *filter(None, [result.citations_in_words]), gate]))
    unread, total = result.not_read_by_a_person, len(result.claims)
    show(say("{unread} of {total} claims have not been read by a person.", unread=unread, total=total))
    show(f"{result.usage.in_words}. {month_in_words(workspace)}.")


def evaluation(report: EvaluationReport, as_json: bool) -> None:
    if as_json:
        return click.echo(report.model_dump_json(indent=2))
    comparison = report.comparison
    about = {"number": report.evaluation.id, "prompt": report.evaluation.prompt_version}
    show(say("Evaluation {number}, prompt {prompt}", **about))
    show(say("Baseline: {baseline}", baseline=baseline_in_words(report.baseline)))
    for score in comparison.scores:
        lines = [
            say("accuracy: {rate}", rate=score.accuracy),
            say("earlier:  {rate}", rate=score.earlier_in_words),
            say("failures: {count}", count=score.failures_in_words),
        ]
        show("\n  ".join([score.model, *lines]))
    show("\n".join([*comparison.in_words, f"{report.usage.in_words}."]))
    show(say("Verdicts that flipped: {count:,}", count=len(comparison.flips)))
    for flip in comparison.flips:
        label, before, now = flip.in_words
        change = f"{flip.earlier_model}: {before} -> {flip.model}: {now}"
        show(f"  {flip.claim}\n    {change} ({say('label: {label}', label=label)})")
    for regression in report.regressions:
        show(say("Regression. {regression}", regression=regression))


def _cite(cite: Cite) -> str:
    if cite.source is None:
        return say("Cites {citation} (unread). {cause}", citation=cite.label, cause=cite.why_unread)
    return say("Cites {citation} (source {number})", citation=cite.label, number=cite.source + 1)


def _review(review: Review) -> str:
    said = f"{review.checker} ({review.model}): {review.outcome_in_words}."
    if not review.evidence_quote:
        return f"{said} {say('No evidence in the source.') if review.verdict else review.failure_detail}"
    pages = [say("page {number}", number=span.page) for span in review.spans[:1] if span.page]
    return (
        f"{said} “{' '.join(review.evidence_quote.split())}” ({', '.join([review.quote_in_words, *pages])})"
    )
