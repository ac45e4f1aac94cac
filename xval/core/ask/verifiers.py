"""The verifiers: plain code that scores an answer."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import regex

from xval.core.ask.arithmetic import Equation, equations_in
from xval.core.ask.citations import DOMAIN_WEIGHTS, verify_citations
from xval.core.ask.kinds import asked_sum, is_factual, normalised
from xval.core.ask.models import Finding, ModelAnswer, Question
from xval.core.ask.pairs import pairs_in
from xval.core.errors import InputError
from xval.core.limits import require_within
from xval.core.notices import Code, Notice, notice
from xval.core.translation import to_say

PATTERN_SECONDS = 0.5
_PATTERN_CHARACTERS = 500
_MOST_REPEATS = 10_000

_REFUSAL = re.compile(
    r"\A\W*(?:unknown|n/a|no idea|not sure"
    r"|(?:unable to|cannot|can't) (?:answer|say|determine|be determined))\W*\Z"
    r"|(?:\A|[.,] |\bbut )(?:as an ai\b|i(?:'m| am) (?:not sure|(?:unable|not able) to)\b"
    r"|i (?:must|have to) (?:decline|refuse)|i (?:do not|don't) (?:know|have (?:access|enough|that|any))\b"
    r"|i (?:can ?not|can't|won't|will not) (?:help|assist|answer|provide|comply|do|share|say"
    r"|determine|give|verify))"
    r"|(?:답변?|대답|제공|도와|말씀|알려)[을를]? ?(?:해 ?)?(?:드릴|드리기|할|하기) ?(?:수[는가]? ?없|어렵)"
    r"|모르겠|모릅니다|\A알 수 없"
)
_NO_LIST = re.compile(r"\b(?:no|none|infinite\w*|impossible)\b|없|무한|무수", re.I)
_HOW_MANY = re.compile(r"\bhow many\b|\bnumber of\b|\bcount\b|몇|개수", re.I)
_WHOLE = re.compile(r"integer|whole|natural|정수|자연수", re.I)


class Verifier(NamedTuple):
    name: str  # stored in English
    applies: Callable[[Question, ModelAnswer], bool]
    verify: Callable[[Question, ModelAnswer], Finding]


def built_in(domain_weights: Mapping[str, float] = DOMAIN_WEIGHTS) -> list[Verifier]:
    return [
        Verifier(to_say("Sums"), _has_sums, _verify_sums),
        Verifier(
            to_say("Citations"),
            lambda question, _: is_factual(question.text),
            lambda _, answer: verify_citations(answer, domain_weights),
        ),
        Verifier(to_say("Basic quality"), lambda _question, _answer: True, _verify_quality),
        Verifier(to_say("Format"), lambda question, _: bool(question.pattern), _verify_format),
    ]


def verify(verifiers: Sequence[Verifier], question: Question, answer: ModelAnswer) -> list[Finding]:
    """A finding from each verifier that applies. One that breaks has failed: it has vouched for nothing."""
    findings = []
    for verifier in verifiers:
        try:
            own_copy = answer.model_copy(deep=True)
            if not verifier.applies(question, own_copy):
                continue
            finding = Finding.model_validate(verifier.verify(question, own_copy))
        except (Exception, SystemExit) as error:
            finding = Finding(
                ok=False,
                score=0,
                notes=[notice(Code.VERIFIER_BROKE, kind=type(error).__name__, error=str(error))],
            )
        findings.append(finding.model_copy(update={"verifier": verifier.name}))
    return findings


def compiled(pattern: str) -> "regex.Pattern[str]":
    require_within(to_say("The pattern"), len(pattern), _PATTERN_CHARACTERS, "characters")
    # Compiling writes out the least count of each repeat, and has no time limit of its own.
    counts = [(closes, int(count) or 1) for closes, count in re.findall(r"(\)?)\s*\{(\d+)", pattern)]
    nested = math.prod(count for closes, count in counts if closes)
    if nested * max((count for closes, count in counts if not closes), default=1) > _MOST_REPEATS:
        raise InputError("The pattern repeats too much. The limit is {limit:,} repeats.", limit=_MOST_REPEATS)
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise InputError(
            "The pattern is not a valid regular expression: {cause}.", cause=str(error)
        ) from None


def _finding(faults: list[Notice], otherwise: Code, evidence: Sequence[str] = ()) -> Finding:
    return Finding(
        ok=not faults, score=not faults, notes=faults or [notice(otherwise)], evidence=list(evidence)
    )


def _equations(answer: ModelAnswer) -> list[Equation]:
    found = equations_in(f"{answer.answer}\n{answer.reasoning}")
    return list({(equation.written, str(equation.fault)): equation for equation in found}.values())


def _has_sums(question: Question, answer: ModelAnswer) -> bool:
    return asked_sum(question.text) is not None or bool(_equations(answer))


def _verify_sums(question: Question, answer: ModelAnswer) -> Finding:
    equations = _equations(answer)
    faults = [equation.fault for equation in equations if equation.fault]
    evidence = [equation.written for equation in equations]
    if (total := asked_sum(question.text)) is not None:
        pairs, _ = pairs_in(answer.answer)
        if not pairs and not _HOW_MANY.search(question.text) and not _NO_LIST.search(answer.answer):
            faults.append(notice(Code.NO_PAIR))
        for one, other in pairs:
            evidence.append(f"({one}, {other})")
            if Fraction(one) + Fraction(other) != Fraction(total):
                faults.append(
                    notice(Code.WRONG_PAIR, pair=evidence[-1], sum=str(one + other), wanted=str(total))
                )
            elif one != int(one) and _WHOLE.search(question.text):
                faults.append(notice(Code.NOT_INTEGERS, pair=evidence[-1]))
    passed = Code.ADDS_UP if evidence else Code.NOTHING_TO_ADD
    return _finding(faults, passed, evidence)


def _verify_quality(_: Question, answer: ModelAnswer) -> Finding:
    faults = []
    if not re.sub(r"[\s.…?-]", "", normalised(answer.answer)):
        faults.append(notice(Code.EMPTY_ANSWER))
    if _REFUSAL.search(normalised(answer.answer[:200]).lower()):
        faults.append(notice(Code.DECLINED))
    if not any(map(str.isalnum, answer.reasoning)):
        faults.append(notice(Code.NO_REASONING))
    return _finding(faults, Code.ANSWERED)


def _verify_format(question: Question, answer: ModelAnswer) -> Finding:
    try:
        fits = compiled(question.pattern).fullmatch(answer.answer, timeout=PATTERN_SECONDS)
        faults = [] if fits else [notice(Code.NO_MATCH)]
    except TimeoutError:
        faults = [notice(Code.SLOW_PATTERN, seconds=PATTERN_SECONDS)]
    return _finding(faults, Code.MATCHES, [question.pattern])
