"""Undo. It reads the log, so it works after a reload and in any tab, and is itself one more step."""

from xval.core.access.people import Person, Role
from xval.core.errors import NotAllowedError
from xval.core.history.log import EDITS, Action, Step
from xval.core.translation import say, to_say
from xval.store import index, log
from xval.store.database import Connection
from xval.workflows.reviewing import editing
from xval.workflows.reviewing.steps import Receipt, deeds
from xval.workflows.workspace import Workspace

_STEPS_AT_ONCE = 50


def last_undoable(workspace: Workspace, check_id: int | None = None) -> Step | None:
    """This person's latest step that is not undone: in one check, or with None, on any claim."""
    with workspace.database.read() as db:
        return log.last_undoable(db, workspace.person, check_id)


def undo(workspace: Workspace, step: Step) -> Receipt:
    """Take back one of the person's own steps, with all that the same action saved."""
    person = workspace.person
    undone: list[Step] = []
    if step.is_ruling:
        person.require(Role.EXPERT, to_say("Only an expert can lift a ruling."))

    def remaining(db: Connection) -> list[Step]:
        after = undone[-1].id if undone else 0
        return log.of_gesture(db, step.gesture or "", person.id, after, _STEPS_AT_ONCE)

    def undo_some(db: Connection) -> bool:
        some = remaining(db)
        index.record(db, [undoing(person, each) for each in some])
        undone.extend(some)
        return len(some) == _STEPS_AT_ONCE

    with workspace.database.read() as db:
        if not remaining(db):
            raise NotAllowedError("Only your own steps can be undone, and each only once.")
    if step.action in EDITS:
        return editing.revert(workspace, step, undoing(person, step))
    workspace.database.write_in_turns(undo_some)
    if step.action == Action.BULK:
        return Receipt(
            say("Undone: you approved {count:,} in bulk. The history keeps both steps.", count=len(undone))
        )
    return Receipt(say("Undone: you {deed}. The history keeps both steps.", deed=deeds(undone)))


def undoing(person: Person, step: Step) -> Step:
    where = step.model_dump(include={"case_id", "check_id", "version_id", "private"})
    return Step(action=Action.UNDO, person=person.id, name=person.name, lifts=[step.id], **where)
