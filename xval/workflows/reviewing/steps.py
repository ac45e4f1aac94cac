"""What all of a person's actions share: the step that is logged, and the receipt that they are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from xval.core.access.people import Person
from xval.core.errors import InputError
from xval.core.history.log import VERDICT_ACTIONS, Action, Means, Step
from xval.core.limits import require_within
from xval.core.translation import say, say_list, to_say
from xval.workflows.reviewing.desk import Desk

NOTE_CHARACTERS = 4_000
_NEEDS_A_NOTE = {
    Action.WAIVE: to_say("Nothing was saved. Give the reason for the waiver in the note."),
    Action.REFER: to_say("Nothing was saved. Say in the note what the expert should look at."),
    Action.ASK_BACK: to_say("Nothing was saved. Write your question in the note."),
    Action.NOTE: to_say("Nothing was saved. The note is empty."),
    Action.REMOVE: to_say("Nothing was saved. Give the reason for the removal in the note."),
}


@dataclass(frozen=True)
class Receipt:
    message: str
    saved: bool = True
    attention: bool = False  # the person should look at this claim again before moving on
    version_id: int | None = None  # of the version that the action made


class StaleError(InputError):
    """A colleague has decided since the person's screen was drawn."""

    @property
    def receipt(self) -> Receipt:
        return Receipt(str(self), saved=False, attention=True)


def new_step(person: Person, action: Action, note: str = "") -> Step:
    """A step that its maker can undo. Raises `XvalError` without a name, or for too long a note."""
    person.require_name()
    require_within(to_say("The note"), len(note), NOTE_CHARACTERS, "characters")
    return Step(action=action, person=person.id, name=person.name, note=note.strip(), gesture=uuid4().hex)


def require_note(action: Action, note: str) -> None:
    if action in _NEEDS_A_NOTE and not note.strip():
        raise InputError(_NEEDS_A_NOTE[action])


def deeds(steps: Sequence[Step]) -> str:
    """What the steps of one action did, to follow "you"."""
    done = say_list(dict.fromkeys(step.deed for step in steps if step.action != Action.ELSEWHERE))
    claims = len({step.case_id for step in steps})
    return say("{deed} ({count:,} claims)", deed=done, count=claims) if claims > 1 else done


def step_on(desk: Desk, action: Action, note: str = "", how: Means | None = None) -> Step:
    step, facts = new_step(desk.person, action, note), desk.state.facts
    step.case_id, step.private, step.revision = desk.case.id, desk.confidential, desk.state.revision
    if action in (*VERDICT_ACTIONS, Action.WAIVE):
        step.reviews = [review.as_decided() for review in desk.claim.reviews]
    if not facts.retired:
        step.check_id, step.version_id = facts.check_id, facts.version_id
    if action == Action.WAIVE and not step.check_id:
        raise InputError(
            "Nothing was saved. A waiver belongs to one check, and no current check holds this claim."
        )
    step.how = how
    return step
