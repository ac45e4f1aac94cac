"""Which answer is shown, and on what grounds. The first rule that applies decides."""

from collections.abc import Sequence
from typing import NamedTuple

from xval.core.ask.canonical import same_answer
from xval.core.ask.models import DecidedBy, Opinion, ScoredAnswer


class Ruling(NamedTuple):
    decided_by: DecidedBy
    chosen: int | None
    notes: list[str]  # why it is no consensus, where the rule's own words do not say


def needs_judge(question: str, answers: Sequence[ScoredAnswer]) -> bool:
    one, other = (scored.answer for scored in answers)
    return one is not None and other is not None and not same_answer(question, one, other)


def decide(question: str, answers: Sequence[ScoredAnswer], opinions: Sequence[Opinion] = ()) -> Ruling:
    """`opinions` count only when there is one for each order and the two say the same."""
    notes = [
        f"The answer of {scored.model} failed {finding.verifier}, which rules out a consensus."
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
        notes.append("Both answers come from the same model, so they cannot be a consensus.")

    better, grounds = _better(*answers)
    views = {(opinion.equivalent, None if opinion.equivalent else opinion.winner) for opinion in opinions}
    if not needs_judge(question, answers):
        if not notes:
            return Ruling(DecidedBy.CANONICAL, better, [])
        notes.insert(0, "Both gave the same answer.")
    elif {opinion.shown_first for opinion in opinions if not opinion.failure} != {0, 1}:
        notes.append("The judge could not compare the answers.")
    elif len(views) > 1:
        notes.append("The judge changed its mind when the order was swapped, which counts as a tie.")
    elif opinions[0].equivalent:
        if not notes:
            return Ruling(DecidedBy.JUDGE_EQUIVALENT, better, [])
        notes.insert(0, "The judge found the answers equivalent.")
    elif opinions[0].winner is not None:
        return Ruling(DecidedBy.JUDGE_WINNER, opinions[0].winner, notes)
    else:
        notes.append("The judge found the answers different, and preferred neither.")
    return Ruling(grounds, better, notes)


def _better(one: ScoredAnswer, other: ScoredAnswer) -> tuple[int, DecidedBy]:
    if one.score != other.score:
        return int(other.score > one.score), DecidedBy.VERIFIER_SCORE
    if one.confidence != other.confidence:
        return int((other.confidence or 0) > (one.confidence or 0)), DecidedBy.CONFIDENCE
    return 0, DecidedBy.TIE
