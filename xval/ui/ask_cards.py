"""A result of Ask as HTML. Links stay text: they may be invented, so none is offered for a click."""

from collections.abc import Iterable

from xval.core.ask.models import AskResult, Finding, Round, ScoredAnswer, Tier
from xval.core.markup import escape
from xval.ui.desk.cards import COLOURS, name_of

STYLES = """<style>
.ask-card { border-top: 4px solid; border-radius: 0.4rem; background: rgb(128 128 128 / 0.08);
  padding: 0.5rem 0.8rem; height: 19rem; overflow: auto; }
.ask-card p, .ask-answer { margin: 0 0 0.35rem; font-size: 0.9rem; white-space: pre-wrap;
  overflow-wrap: anywhere; }
p.ask-answer { font-size: 1.1rem; font-weight: 600; max-height: 7rem; overflow: auto; }
.ask-card summary { font-size: 0.87rem; cursor: pointer; }
</style>"""
# Never the green of a supported claim, since no source was read.
_TONES = {Tier.CONSENSUS: "60 130 220", Tier.RECOMMENDATION: "220 180 0", Tier.WEAK: "240 125 20"}


def outcome(result: AskResult) -> str:
    tone = _TONES.get(result.tier, "128 128 128")
    tier = f'<span class="xval-state" style="--tone: {tone}">{result.tier.words}</span>'
    why = " ".join([f"{result.decided_by.words}.", *map(str, result.notes)])
    if not result.consensus and not result.decision:
        why += " It waits for a person."
    answer = f'<p class="ask-answer">{tier} {escape(result.answer or "")}</p>'
    return f'{answer}<div class="xval-minor">{escape(why)}</div>'


def card(scored: ScoredAnswer, shown_above: bool) -> str:
    facts = [scored.model]
    if scored.answer is not None:
        facts += [f"verifier score {scored.score:.2f}", f"its own confidence {scored.confidence:g}"]
    heading = f"<b>{name_of(scored.checker)}</b> · {escape(' · '.join(facts))}"
    if shown_above:
        heading += " · <b>shown above</b>"
    assumptions = [f"Assumes: {'; '.join(scored.assumptions)}"] if scored.assumptions else []
    body = (
        _paragraphs(scored.findings_in_words)
        if scored.answer is None
        else f'<p class="ask-answer">{escape(scored.answer)}</p>'
        + "".join(map(_finding, scored.findings))
        + _paragraphs([f"Reasoning: {scored.reasoning}", *assumptions])
    )
    rounds = "".join(_round(number, one) for number, one in enumerate(scored.rounds, 1))
    colour = " ".join(map(str, COLOURS[scored.checker]))
    return f'<div class="ask-card" style="border-color: rgb({colour})"><p>{heading}</p>{body}{rounds}</div>'


def _finding(finding: Finding) -> str:
    sign = (
        '<span class="xval-state pending">✓</span>'
        if finding.ok
        else '<span class="xval-state revise">✕</span>'
    )
    return f"<p>{sign} {escape(finding.in_words)}</p>"


def _round(number: int, one: Round) -> str:
    lines = [f"It was told: {' '.join(map(str, one.shortfall))}"] if one.shortfall else []
    if one.reply:
        lines += [f"Answer: {one.reply.answer}", f"Reasoning: {one.reply.reasoning}"]
    for finding in one.findings:
        evidence = f" Evidence: {'; '.join(finding.evidence)}" if finding.evidence else ""
        lines.append(f"{finding.in_words} Score {finding.score:.2f}.{evidence}")
    for attempt in one.attempts:
        outcome = attempt.error.words if attempt.error else "Answered"
        lines.append(f"Request to {attempt.model}: {outcome}. Cost {attempt.usage.cost_in_words}.")
    title = f"Round {number}, asked again for citations" if one.shortfall else f"Round {number}"
    return f"<details><summary>{title}</summary>{_paragraphs(lines)}</details>"


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
