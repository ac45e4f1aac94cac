"""A version's report as one printable HTML file, and its findings as JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from xval.core.checks import Author
from xval.core.clock import now
from xval.core.ledger.lines import in_words
from xval.core.markup import by_source, escape, marked_claim, marked_draft, quote_in_context, table
from xval.core.places import place_of
from xval.core.review import Review
from xval.core.settlement import ClaimState
from xval.core.source import Source
from xval.core.states import State, state_of
from xval.core.verdicts import Reason
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import versions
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
    view = show_version(workspace, version_id)
    version, result = view.version, view.result

    def entries(cleared: bool) -> str:
        chosen = [state for state in view.states if state.claim.cleared == cleared]
        return "".join(_entry(state, view.sources) for state in chosen) or "<p>None.</p>"

    summary = [
        f"Gate: {result.gate.words}." + (" Confidential." if version.confidential else ""),
        "A newer version of this check exists." if version.superseded else "",
        view.sign_off_in_words,
        f"{result.not_read_by_a_person} of {len(result.claims)} claims have not been read by a person.",
        *result.unread,
        *result.notes,
    ]
    legend = " ".join(f"{state.sign} {state.words}." for state in State if state != State.COVERED)
    marked = marked_draft(version.draft_text or "", result.claims)
    draft = f'<h2>Draft</h2><p class="minor">{legend}</p><div class="draft">{marked}</div>'
    facts = (map(escape, row) for row in _facts(workspace, view))
    return f"""<!doctype html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>xval report: {escape(version.title)}</title>
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style></head><body>
<h1>Source check: {escape(version.title)}</h1>
{"".join(f"<p>{escape(line)}</p>" for line in summary if line)}
{draft if version.draft_text else ""}
<h2>Findings</h2>{entries(cleared=False)}
<h2>Cleared, waived or set aside</h2>{entries(cleared=True)}
<h2>Provenance</h2>{table(["What", "Detail"], facts)}
</body></html>
"""


def _facts(workspace: Workspace, view: View) -> Iterator[tuple[str, str]]:
    version = view.version
    yield "Checked", version.created_at
    yield "Report made", now()
    for earlier, edit in versions.versions(workspace, version.check_id):
        if earlier.id <= version.id:
            yield f"Version {earlier.number}", versions.origin_in_words(earlier, edit)
    if version.draft_text:
        yield "Draft", f"SHA-256 {Source(version.draft_text).hash}"
    if version.options.author != Author.PERSON:
        yield "Written by", version.options.author.words
    for hash, source in view.sources.items():
        yield "Source", f"{source.description}, SHA-256 {hash}"
    reviews = [review for claim in view.result.claims for review in claim.reviews if review.verdict]
    yield from dict.fromkeys(("Checker", _provenance(review)) for review in reviews)
    yield "Usage", view.result.usage.in_words


def _provenance(review: Review) -> str:
    served = review.model_served or review.model
    versions = f"prompt {review.prompt_version}, schema {review.schema_version}"
    return f"{review.checker}: asked {review.model}, served {served}, {versions}"


def _entry(settled: ClaimState, texts: Mapping[str, Source]) -> str:
    claim, state = settled.claim, state_of(settled.claim)
    # A doubt is in a model's words, which must not reach the writer.
    reasons = [
        reason.words if reason == Reason.DOUBT else words
        for reason, words in zip(claim.reasons, claim.reasons_in_words, strict=True)
    ]
    remarks = [
        "Added under a sentence." if claim.part_of else "",
        *reasons,
        *map(in_words, claim.figures),
        "; ".join(f"{review.checker}: {review.outcome_in_words}" for review in claim.reviews),
        *(settled.step_in_words(step) for step in settled.history),
    ]
    lines = "".join(f'<p class="minor">{escape(remark)}</p>' for remark in remarks if remark)
    evidence = "".join(_evidence(settled, texts))
    nothing = f"<p>{NO_EVIDENCE.capitalize()}.</p>" if any(review.verdict for review in claim.reviews) else ""
    title = f"<p><b>{state.sign} {state.words}:</b> {marked_claim(claim, claim.claim)}</p>"
    return f"<article>{title}{evidence or nothing}{lines}</article>"


def _evidence(settled: ClaimState, texts: Mapping[str, Source]) -> Iterator[str]:
    quoted = [span for r in settled.claim.reviews for span in r.spans + r.conflicting_spans]
    marked = [mark for vote in settled.standing.counted if vote.marked_by_person for mark in vote.marks]
    quoted += [mark for mark in marked if mark.source_hash in texts]
    for hash, spans in by_source(quoted).items():
        source = texts[hash]
        place = ", ".join(filter(None, [source.description, place_of(source, spans[0].start)]))
        yield f'<blockquote>{quote_in_context(spans, source, "quote")}<p class="minor">{escape(place)}</p></blockquote>'
