"""A version's report as one printable HTML file, and its findings as JSON."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from xval.core.checks import Author
from xval.core.clock import now, readable
from xval.core.markup import escape, marked, marked_draft
from xval.core.queries.findings import Queries, Query
from xval.core.queries.wording import lines_of
from xval.core.reading_notes import reading_notes
from xval.core.review import Review
from xval.core.source import Source, Span
from xval.core.states import state_of
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import versions
from xval.workflows.reviewing.overview import details_of
from xval.workflows.reviewing.queries import queries_of
from xval.workflows.reviewing.trail import Trail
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


def report_html(workspace: Workspace, version_id: int) -> str:
    """The open findings come first. Like them, the audit trail behind them holds none of the models' words."""
    view = show_version(workspace, version_id)
    version, queries, trail = view.version, queries_of(workspace, view), Trail(workspace, view)
    draft = marked_draft(version.draft_text, view.result.claims) if version.draft_text else ""
    facts = "".join(
        f"<dt>{escape(name)}</dt><dd>{escape(fact)}</dd>" for name, fact in _facts(workspace, view)
    )
    return f"""<!doctype html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>xval report: {escape(version.title)}</title>
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style></head><body>
<h1>Source check: {escape(version.title)}</h1>
{_summary(view)}
<h2>Findings</h2>{_findings(view, queries)}
{trail.corrections()}
<h2>Audit trail</h2>{trail.table(queries)}
{draft and f'<details><summary>The marked draft</summary><div class="draft">{draft}</div></details>'}
<h2>Provenance</h2><dl>{facts}</dl>
</body></html>
"""


def _summary(view: View) -> str:
    version, result, summary = view.version, view.result, view.summary
    gate = "Pass with exceptions" if summary.is_qualified else result.gate.words
    warnings = [
        "A newer version of this check exists." if version.superseded else "",
        "Confidential." if version.confidential else "",
        *result.unread,
    ]
    standing = [
        view.sign_off_in_words,
        f"{result.not_read_by_a_person:,} of {len(result.claims):,} claims have not been read by a person.",
        result.citations_in_words,
    ]
    return "".join(
        [
            f'<p class="gate {summary.tone}"><b>Gate: {gate}.</b> ',
            f"Version {version.number}: {escape(summary.counts_in_words)}.</p>",
            _paragraphs(warnings, "warning"),
            _paragraphs([" ".join(filter(None, standing)), *result.notes], "minor"),
        ]
    )


def _findings(view: View, queries: Queries) -> str:
    asked = {query.state.claim.id for query in queries.asked}
    waiting = "".join(
        f"<li>{escape(claim.claim)}</li>"
        for claim in view.result.claims
        if not claim.cleared and claim.id not in asked
    )
    unfinished = waiting and f"<h3>Still to be read</h3><ul>{waiting}</ul>"
    return "".join([*map(_finding, queries.asked), unfinished]) or "<p>None is open.</p>"


def _finding(query: Query) -> str:
    words, state = query.sentence.claim, state_of(query.state.claim)
    sentence = marked(words, Span(0, len(words)), [(span, "disputed") for span in query.disputed])
    title = f"<b>{query.number}. {state.sign} {state.words}:</b> {sentence}"
    return f'<article><p class="claim">{title}</p>{_paragraphs(lines_of(query), "line")}</article>'


def _paragraphs(lines: Iterable[str], css_class: str) -> str:
    return "".join(f'<p class="{css_class}">{escape(line)}</p>' for line in lines if line)


def _facts(workspace: Workspace, view: View) -> Iterator[tuple[str, str]]:
    version = view.version
    if writer := details_of(workspace, version.check_id).writer:
        yield "Writer", writer
    if version.options.author != Author.PERSON:
        yield "Written by", version.options.author.words
    for earlier, edit in versions.versions(workspace, version.check_id):
        if earlier.id <= version.id:
            yield f"Version {earlier.number}", versions.origin_in_words(earlier, edit)
    if version.draft_text:
        yield "Draft", f"SHA-256 {Source(version.draft_text).hash}"
    for number, (hash, source) in enumerate(view.sources.items(), 1):
        notes = (note.words for note in reading_notes(source))
        yield f"Source {number}", " ".join([f"{source.description}, SHA-256 {hash}.", *notes])
    for cite in view.result.citations:
        if cite.source is None:
            yield "Unread citation", f"{cite.label} ({cite.why_unread})"
    reviews = [review for claim in view.result.claims for review in claim.reviews if review.verdict]
    yield from dict.fromkeys(("Checker", _provenance(review)) for review in reviews)
    yield "Usage", view.result.usage.in_words
    yield "Report made", readable(now())


def _provenance(review: Review) -> str:
    served = review.model_served or review.model
    versions = f"prompt {review.prompt_version}, schema {review.schema_version}"
    return f"{review.checker}: asked {review.model}, served {served}, {versions}"
