"""A run's report as one printable HTML file, and its findings as JSON."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from xval.core.clock import now, readable
from xval.core.decisions import Decision, Mark, in_force
from xval.core.markup import escape, marked_draft, quote_in_context, table
from xval.core.places import place_of
from xval.core.result import ClaimResult, EvidenceSpan, Review
from xval.core.source import Source
from xval.core.states import State, state_of
from xval.store import decisions, runs, sources
from xval.workflows.checking.results import show_run
from xval.workflows.reviewing import drafts
from xval.workflows.workspace import Workspace

NO_EVIDENCE = "no evidence in the source"


def findings_json(workspace: Workspace, run_id: int) -> str:
    """Each claim that is not cleared, with the source's own words. It holds none of the models' explanations."""
    run, result = show_run(workspace, run_id)
    with workspace.database.read() as db:
        texts = {hash: sources.load(db, hash) for hash in run.source_hashes}
    findings = []
    for claim in (claim for claim in result.claims if not claim.cleared):
        spans = {
            (s.source_hash, s.start, s.end): s for r in claim.reviews for s in r.spans + r.conflicting_spans
        }
        evidence = [
            {**span.model_dump(), "quote": texts[hash].text[a:b]} for (hash, a, b), span in spans.items()
        ]
        answered = any(review.verdict for review in claim.reviews)
        findings.append(
            claim.model_dump(
                mode="json", include={"id", "claim", "draft_span", "part_of", "final_verdict", "reasons"}
            )
            | {
                "finding": evidence[0]["quote"] if evidence else NO_EVIDENCE if answered else None,
                "evidence": evidence,
            }
        )
    return json.dumps(
        {"gate": result.gate, "version": run.version, "findings": findings}, ensure_ascii=False, indent=2
    )


def report_html(workspace: Workspace, run_id: int) -> str:
    with workspace.database.read() as db:
        run = runs.load(db, run_id, workspace.person)
        state, texts = drafts.state_of(db, run), {hash: sources.load(db, hash) for hash in run.source_hashes}
        histories = decisions.histories(db, (claim.case_id for claim in state.result.claims))
    result = state.result

    def entries(cleared: bool) -> str:
        chosen = [claim for claim in result.claims if claim.cleared == cleared]
        return "".join(_entry(claim, histories[claim.case_id], texts) for claim in chosen) or "<p>None.</p>"

    summary = [
        f"Gate: {result.gate.words}." + (" Confidential." if run.confidential else ""),
        state.sign_off_in_words if run.draft_text else "",
        f"{result.not_read_by_a_person} of {len(result.claims)} claims have not been read by a person.",
        *result.unread,
        *result.notes,
    ]
    reviews = [review for claim in result.claims for review in claim.reviews]
    provenance = [
        ("Checked", run.created_at),
        ("Report made", now()),
        *(
            [("Draft", f"version {run.version}, SHA-256 {Source(run.draft_text).hash}")]
            if run.draft_text
            else []
        ),
        *([("Written by", run.options.author.words)] if run.draft_text else []),
        *(("Source", f"{source.description}, SHA-256 {hash}") for hash, source in texts.items()),
        *dict.fromkeys(("Checker", _provenance(review)) for review in reviews if review.verdict),
        ("Usage", result.usage.in_words),
    ]
    legend = " ".join(f"{state.sign} {state.words}." for state in State if state != State.COVERED)
    marked = marked_draft(run.draft_text or "", result.claims)
    draft = f'<h2>Draft</h2><p class="minor">{legend}</p><div class="draft">{marked}</div>'
    return f"""<!doctype html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>xval report: {escape(run.title)}</title>
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style></head><body>
<h1>Source check: {escape(run.title)}</h1>
{"".join(f"<p>{escape(line)}</p>" for line in summary if line)}
{draft if run.draft_text else ""}
<h2>Findings</h2>{entries(cleared=False)}
<h2>Cleared, waived or set aside</h2>{entries(cleared=True)}
<h2>Provenance</h2>{table(["What", "Detail"], (map(escape, row) for row in provenance))}
</body></html>
"""


def _provenance(review: Review) -> str:
    served = review.model_served or review.model
    versions = f"prompt {review.prompt_version}, schema {review.schema_version}"
    return f"{review.checker}: asked {review.model}, served {served}, {versions}"


def _entry(claim: ClaimResult, history: list[Decision], texts: Mapping[str, Source]) -> str:
    state = state_of(claim)
    remarks = [
        "One part of a longer sentence." if claim.part_of else "",
        *claim.reasons_in_words,
        "; ".join(f"{review.checker}: {review.outcome_in_words}" for review in claim.reviews),
        *(f"{readable(decision.at)}: {decision.in_words}. {decision.note}" for decision in history),
    ]
    lines = "".join(f'<p class="minor">{escape(remark)}</p>' for remark in remarks if remark)
    evidence = "".join(_evidence(claim, history, texts))
    nothing = f"<p>{NO_EVIDENCE.capitalize()}.</p>" * any(review.verdict for review in claim.reviews)
    title = f"<p><b>{state.sign} {state.words}:</b> {escape(claim.claim)}</p>"
    return f"<article>{title}{evidence or nothing}{lines}</article>"


def _evidence(claim: ClaimResult, history: list[Decision], texts: Mapping[str, Source]) -> Iterator[str]:
    quoted: list[EvidenceSpan | Mark] = [
        span for r in claim.reviews for span in r.spans + r.conflicting_spans
    ]
    quoted += [mark for decision in in_force(history) if decision.marked_by_person for mark in decision.marks]
    for hash in dict.fromkeys(span.source_hash for span in quoted):
        spans = sorted((span for span in quoted if span.source_hash == hash), key=lambda span: span.start)
        source = texts[hash]
        place = ", ".join(filter(None, [source.description, place_of(source, spans[0].start)]))
        yield f'<blockquote>{quote_in_context(spans, texts, "quote")}<p class="minor">{escape(place)}</p></blockquote>'
