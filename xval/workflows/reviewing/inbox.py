"""What waits for one person: checks assigned and claims referred to them, answers, and differing verdicts."""

from collections.abc import Iterable
from typing import NamedTuple

from xval.core.history.calls import ANY_EXPERT, Cause
from xval.core.history.log import Step
from xval.core.history.progress import Stage
from xval.store import inbox
from xval.workflows.reviewing import overview
from xval.workflows.reviewing.desk import Desk, desk_of
from xval.workflows.workspace import Workspace

MOST_SHOWN = 50
_UNFINISHED = tuple(stage for stage in Stage if stage != Stage.SIGNED_OFF)


class Item(NamedTuple):
    cause: Cause
    step: Step
    desk: Desk


def assigned(workspace: Workspace) -> list[overview.Row]:
    """Until they are signed off. The one that is due soonest comes first."""
    wanted = overview.Wanted(checker=workspace.person.id, assigned=True, stages=_UNFINISHED, by_due_date=True)
    return overview.list_checks(workspace, wanted, MOST_SHOWN) if workspace.person.id else []


def items(workspace: Workspace) -> list[Item]:
    """Tasks first, then the latest news."""
    return _items(workspace, workspace.person.id) if workspace.person.id else []


def for_any_expert(workspace: Workspace) -> list[Item]:
    """Colleagues' referrals that name nobody."""
    found = _items(workspace, ANY_EXPERT) if workspace.person.is_expert else []
    return [item for item in found if item.step.person != workspace.person.id]


def count_items(workspace: Workspace) -> int:
    return len(_unread(workspace, workspace.person.id)) if workspace.person.id else 0


def mark_read(workspace: Workspace, read: Iterable[Item]) -> None:
    with workspace.database.write() as db:
        inbox.mark_read(db, workspace.person, (item.step.id for item in read if not item.cause.is_task))


def _unread(workspace: Workspace, addressee: str) -> list[inbox.Unread]:
    """A step that is news for two causes is told under the weightier."""
    with workspace.database.read() as db:
        found = inbox.unread(db, workspace.person, addressee)
    by_step = {call.step_id: call for call in sorted(found, key=lambda call: list(Cause).index(call.cause))}
    return sorted(by_step.values(), key=lambda call: (not call.cause.is_task, -call.step_id))


def _items(workspace: Workspace, addressee: str) -> list[Item]:
    calls = _unread(workspace, addressee)[:MOST_SHOWN]
    with workspace.database.read() as db:
        desks = [(call, desk_of(db, workspace.person, call.case_id)) for call in calls]
    return [
        Item(call.cause, step, desk)
        for call, desk in desks
        for step in desk.state.facts.steps
        if step.id == call.step_id
    ]
