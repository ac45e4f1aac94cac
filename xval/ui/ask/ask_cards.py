"""A result of Ask as HTML. Links stay text: they may be invented, so none is offered for a click."""

from collections.abc import Iterable

from xval.core.ask.models import AskResult, Finding, Round, Tier
from xval.core.text.markup import escape
from xval.core.translation import say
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
_UNTONED = "128 128 128"


def outcome(result: AskResult) -> str:
    """The answer that stands: a person's, or else what the models came to."""
    tone = _UNTONED if result.decision else _TONES.get(result.tier, _UNTONED)
    state = f'<span class="xval-state" style="--tone: {tone}">{escape(result.standing_in_words)}</span>'
    why = [f"{result.decided_by.words}.", *map(str, result.notes)]
    if result.decision:
        before = say(
            "The models had come to: {answer} ({tier}).", answer=result.answer, tier=result.tier.words
        )
        why = [before] if result.answer else why
    elif not result.consensus:
        why.append(say("It waits for a person."))
    answer = f'<p class="ask-answer ask-outcome">{state} {escape(result.standing_answer)}</p>'
    return f'{answer}<div class="xval-minor">{escape(" ".join(why))}</div>'


def card(result: AskResult, seat: int) -> str:
    scored = result.answers[seat]
    facts = [scored.model]
    if scored.answer is None:
        body = _paragraphs(scored.findings_in_words)
    else:
        facts.append(say("verifier score {score:.2f}", score=scored.score))
        facts.append(say("its own confidence {confidence:g}", confidence=scored.confidence))
        lines = [say("Reasoning: {reasoning}", reasoning=scored.reasoning)]
        if scored.assumptions:
            lines.append(say("Assumes: {assumptions}", assumptions="; ".join(scored.assumptions)))
        findings = "".join(map(_finding, scored.findings))
        body = f'<p class="ask-answer">{escape(scored.answer)}</p>{findings}{_paragraphs(lines)}'
    heading = f"<b>{name_of(scored.checker)}</b> · {escape(' · '.join(facts))}"
    if seat == (result.decision.picked if result.decision else result.chosen):
        mark = say("shown above")
        heading += f" · <b>{escape(mark)}</b>"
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
    title, lines = say("Round {number}", number=number), []
    if one.shortfall:
        title = say("Round {number}, asked again for citations", number=number)
        lines.append(say("It was told: {shortfall}", shortfall=" ".join(map(str, one.shortfall))))
    if one.reply:
        lines.append(say("Answer: {answer}", answer=one.reply.answer))
        lines.append(say("Reasoning: {reasoning}", reasoning=one.reply.reasoning))
    for finding in one.findings:
        parts = [finding.in_words, say("Score {score:.2f}.", score=finding.score)]
        if finding.evidence:
            parts.append(say("Evidence: {evidence}", evidence="; ".join(finding.evidence)))
        lines.append(" ".join(parts))
    lines += [
        say(
            "Request to {model}: {outcome}. Cost {cost}.",
            model=attempt.model,
            outcome=attempt.error.words if attempt.error else say("Answered"),
            cost=attempt.usage.cost_in_words,
        )
        for attempt in one.attempts
    ]
    return f"<details><summary>{escape(title)}</summary>{_paragraphs(lines)}</details>"


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
