"""Which answer is shown, and on what grounds. The first rule that applies decides."""

from collections.abc import Sequence
from typing import NamedTuple

from xval.core.ask.canonical import same_answer
from xval.core.ask.models import DecidedBy, Opinion, ScoredAnswer
from xval.core.notices import Code, Notice, notice


class Ruling(NamedTuple):
    decided_by: DecidedBy
    chosen: int | None
    notes: list[Notice]  # why it is no consensus, where the rule's own words do not say


def needs_judge(question: str, answers: Sequence[ScoredAnswer]) -> bool:
    one, other = (scored.answer for scored in answers)
    return one is not None and other is not None and not same_answer(question, one, other)


def decide(question: str, answers: Sequence[ScoredAnswer], opinions: Sequence[Opinion] = ()) -> Ruling:
    """`opinions` count only when there is one for each order and the two say the same."""
    notes = [
        notice(Code.FAILED_VERIFIER, model=scored.model, verifier=finding.verifier)
        for scored in answers
        for finding in scored.findings
        if not finding.ok
    ]
    answered = [position for position, scored in enumerate(answers) if scored.answer is not None]
    if not answered:
        return Ruling(DecidedBy.NO_ANSWER, None, notes)
    if len(answered) == 1:
        return Ruling(DecidedBy.ONLY_ANSWER, answered[0], notes)
    if (
        len({one.model for one in answers}) == 1
        or len({(one.checker, one.model_served) for one in answers}) == 1
    ):
        notes.append(notice(Code.SAME_MODEL))

    better, grounds = _better(*answers)
    views = {(opinion.equivalent, None if opinion.equivalent else opinion.winner) for opinion in opinions}
    if not needs_judge(question, answers):
        if not notes:
            return Ruling(DecidedBy.CANONICAL, better, [])
        notes.insert(0, notice(Code.SAME_ANSWER))
    elif {opinion.shown_first for opinion in opinions if not opinion.failure} != {0, 1}:
        notes.append(notice(Code.JUDGE_FAILED))
    elif len(views) > 1:
        notes.append(notice(Code.JUDGE_WAVERED))
    elif opinions[0].equivalent:
        if not notes:
            return Ruling(DecidedBy.JUDGE_EQUIVALENT, better, [])
        notes.insert(0, notice(Code.JUDGED_EQUIVALENT))
    elif opinions[0].winner is not None:
        return Ruling(DecidedBy.JUDGE_WINNER, opinions[0].winner, notes)
    else:
        notes.append(notice(Code.JUDGED_NEITHER))
    return Ruling(grounds, better, notes)


def _better(one: ScoredAnswer, other: ScoredAnswer) -> tuple[int, DecidedBy]:
    if one.score != other.score:
        return int(other.score > one.score), DecidedBy.VERIFIER_SCORE
    if one.confidence != other.confidence:
        return int((other.confidence or 0) > (one.confidence or 0)), DecidedBy.CONFIDENCE
    return 0, DecidedBy.TIE
