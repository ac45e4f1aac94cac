"""A version's report as one printable HTML file, and its findings as JSON."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from xval.core.checks import Author
from xval.core.clock import now
from xval.core.history.states import state_of
from xval.core.queries.findings import Queries, Query
from xval.core.queries.wording import lines_of
from xval.core.reading_notes import reading_notes
from xval.core.review import Review
from xval.core.source import Source, Span
from xval.core.text.markup import escape, marked, marked_draft
from xval.core.translation import language, say, say_time
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import versions
from xval.workflows.reviewing.overview import details_of
from xval.workflows.reviewing.queries import for_the_writer, queries_of
from xval.workflows.reviewing.trail import Trail, tagged
from xval.workflows.workspace import Workspace

NO_EVIDENCE = "no evidence in the source"


def findings_json(workspace: Workspace, version_id: int) -> str:
    """Each claim that is not cleared, with the source's own words. It holds none of the models' words."""
    view = show_version(workspace, version_id)
    result, texts = view.result, view.sources
    findings = []
    for claim in (claim for claim in result.claims if not claim.cleared):
        spans = {
            (s.source_hash, s.start, s.end): s for r in claim.reviews for s in r.spans + r.conflicting_spans
        }
        evidence = [{**asdict(span), "quote": texts[hash].text[a:b]} for (hash, a, b), span in spans.items()]
        answered = any(review.verdict for review in claim.reviews)
        findings.append(
            claim.model_dump(
                mode="json",
                include={"id", "claim", "draft_span", "part_of", "final_verdict", "reasons", "figures"},
                exclude={"figures": {"__all__": {"formula"}}},
            )
            | {
                "finding": evidence[0]["quote"] if evidence else NO_EVIDENCE if answered else None,
                "evidence": evidence,
                "disputed_words": [claim.claim[start:end] for start, end in claim.disputed],
            }
        )
    return json.dumps(
        {"gate": result.gate, "version": result.version, "findings": findings}, ensure_ascii=False, indent=2
    )


def report_html(workspace: Workspace, version_id: int, language: str | None = None) -> str:
    """The open findings come first. Like them, the audit trail behind them holds none of the models' words."""
    with for_the_writer(workspace, version_id, language) as view:
        return _page(workspace, view)


def _page(workspace: Workspace, view: View) -> str:
    version, queries, trail = view.version, queries_of(workspace, view), Trail(workspace, view)
    draft = ""
    if version.draft_text:
        words = f'<div class="draft">{marked_draft(version.draft_text, view.result.claims)}</div>'
        draft = f"<details>{tagged('summary', say('The marked draft'))}{words}</details>"
    facts = "".join(tagged("dt", name) + tagged("dd", fact) for name, fact in _facts(workspace, view))
    return f"""<!doctype html>
<html lang="{language()}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{tagged("title", say("xval report: {title}", title=version.title))}
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style></head><body>
{tagged("h1", say("Source check: {title}", title=version.title))}
{_summary(view)}
{tagged("h2", say("Findings"))}{_findings(view, queries)}
{trail.corrections()}
{tagged("h2", say("Audit trail"))}{trail.table(queries)}
{draft}
{tagged("h2", say("Provenance"))}<dl>{facts}</dl>
</body></html>
"""


def _summary(view: View) -> str:
    version, result, summary = view.version, view.result, view.summary
    gate = say(
        "Gate: {gate}.", gate=say("Pass with exceptions") if summary.is_qualified else result.gate.words
    )
    counts = say("Version {number}: {counts}.", number=version.number, counts=summary.counts_in_words)
    warnings = [
        say("A newer version of this check exists.") if version.superseded else "",
        say("Confidential.") if version.confidential else "",
        *result.unread,
    ]
    standing = [
        view.sign_off_in_words,
        say(
            "{count:,} of {total:,} claims have not been read by a person.",
            count=result.not_read_by_a_person,
            total=len(result.claims),
        ),
        "" if view.sign_off else result.citations_in_words,  # which a sign-off tells
    ]
    return "".join(
        [
            f'<p class="gate {summary.tone}">{tagged("b", gate)} {escape(counts)}</p>',
            _paragraphs(warnings, "warning"),
            _paragraphs([" ".join(filter(None, standing)), *result.notes], "minor"),
        ]
    )


def _findings(view: View, queries: Queries) -> str:
    asked = {query.state.claim.id for query in queries.asked}
    waiting = "".join(
        tagged("li", c.claim) for c in view.result.claims if not c.cleared and c.id not in asked
    )
    unfinished = waiting and f"{tagged('h3', say('Still to be read'))}<ul>{waiting}</ul>"
    return "".join([*map(_finding, queries.asked), unfinished]) or tagged("p", say("None is open."))


def _finding(query: Query) -> str:
    words, state = query.sentence.claim, state_of(query.state.claim)
    sentence = marked(words, Span(0, len(words)), [(span, "disputed") for span in query.disputed])
    title = tagged("b", f"{query.number}. {state.sign} {state.words}:")
    return f'<article><p class="claim">{title} {sentence}</p>{_paragraphs(lines_of(query), "line")}</article>'


def _paragraphs(lines: Iterable[str], css_class: str) -> str:
    return "".join(f'<p class="{css_class}">{escape(line)}</p>' for line in lines if line)


def _facts(workspace: Workspace, view: View) -> Iterator[tuple[str, str]]:
    version = view.version
    if writer := details_of(workspace, version.check_id).writer:
        yield say("Writer"), writer
    if version.options.author != Author.PERSON:
        yield say("Written by"), version.options.author.words
    for earlier, edit in versions.versions(workspace, version.check_id):
        if earlier.id <= version.id:
            yield say("Version {number}", number=earlier.number), versions.origin_in_words(earlier, edit)
    if version.draft_text:
        yield say("Draft"), f"SHA-256 {Source(version.draft_text).hash}"
    for number, (hash, source) in enumerate(view.sources.items(), 1):
        notes = (note.words for note in reading_notes(source))
        yield (
            say("Source {number}", number=number),
            " ".join([f"{source.description}, SHA-256 {hash}.", *notes]),
        )
    for cite in view.result.citations:
        if cite.source is None:
            yield say("Unread citation"), f"{cite.label} ({cite.why_unread})"
    reviews = [review for claim in view.result.claims for review in claim.reviews if review.verdict]
    yield from dict.fromkeys((say("Checker"), _provenance(review)) for review in reviews)
    yield say("Usage"), view.result.usage.in_words
    yield say("Report made"), say_time(now())


def _provenance(review: Review) -> str:
    return say(
        "{checker}: asked {model}, served {served}, prompt {prompt}, schema {schema}",
        checker=review.checker,
        model=review.model,
        served=review.model_served or review.model,
        prompt=review.prompt_version,
        schema=review.schema_version,
    )
