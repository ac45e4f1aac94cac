"""What a claim's history asks of particular people, or tells them."""

from collections.abc import Iterator
from typing import NamedTuple

from xval.core.history.log import Action, Step, not_undone
from xval.core.history.settlement import ClaimState
from xval.core.translation import to_say
from xval.core.verdicts import Queue, Worded

ANY_EXPERT = ""


class Cause(Worded):
    REFERRED = "referred", to_say("Referred to you")
    ASKED_BACK = "asked_back", to_say("An expert asks you")
    ANSWERED = "answered", to_say("Answers to your questions")
    DISPUTED = "disputed", to_say("Your decisions that were disputed")
    OVERRULED = "overruled", to_say("Your decisions that were overruled")

    @property
    def is_task(self) -> bool:
        """A task stays until it is done. News goes once it is read."""
        return self in (Cause.REFERRED, Cause.ASKED_BACK)


class Call(NamedTuple):
    person: str
    cause: Cause
    step_id: int  # of the step that the person should read


def calls_of(state: ClaimState) -> list[Call]:
    steps = not_undone(state.history)
    return list(dict.fromkeys([*_referrals(state, steps), *_answers(steps), *_differences(state, steps)]))


def _referrals(state: ClaimState, steps: list[Step]) -> Iterator[Call]:
    """A referral is with its expert, but for the time from their question to its answer."""
    for referral in state.standing.all(Action.REFER) if state.queue == Queue.EXPERT else ():
        later = [step for step in steps if step.id > referral.id]
        question = next((step for step in later[::-1] if step.action == Action.ASK_BACK), None)
        replies = [
            s for s in later if question and s.id > question.id and s.person == referral.person and s.note
        ]
        if question and not replies:
            yield Call(referral.person, Cause.ASKED_BACK, question.id)
        elif question:
            yield Call(question.person, Cause.REFERRED, replies[-1].id)
        else:
            yield Call(referral.recipient or ANY_EXPERT, Cause.REFERRED, referral.id)


def _answers(steps: list[Step]) -> Iterator[Call]:
    """Colleagues' notes and verdicts on a question, up to the verdict that closes it."""
    for question in (step for step in steps if step.action in (Action.REFER, Action.SECOND_OPINION)):
        for step in (step for step in steps if step.id > question.id and step.action != Action.BULK):
            if step.person != question.person and (step.verdict or step.action == Action.NOTE):
                yield Call(question.person, Cause.ANSWERED, step.id)
            if step.is_ruling or (step.verdict and question.action == Action.SECOND_OPINION):
                break


def _differences(state: ClaimState, steps: list[Step]) -> Iterator[Call]:
    standing = state.standing
    for vote in (vote for vote in standing.votes.values() if not vote.imported):
        for other in standing.counted:
            if other.id > vote.id and other.verdict != vote.verdict and other.person != vote.person:
                yield Call(vote.person, Cause.OVERRULED if other.is_ruling else Cause.DISPUTED, other.id)
    # A colleague's verdict ends a waiver, which is then no longer in the standing.
    for waiver in (step for step in steps if step.action == Action.WAIVE and not standing.waiver):
        for other in standing.rejections:
            if other.id > waiver.id and other.person != waiver.person:
                yield Call(waiver.person, Cause.OVERRULED, other.id)
