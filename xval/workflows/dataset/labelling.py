"""What a person adds to a label, or changes in it."""

from xval.core.errors import InputError
from xval.core.log import Action, ErrorKind
from xval.core.translation import say
from xval.store import index
from xval.workflows.reviewing.desk import Desk, desk_now
from xval.workflows.reviewing.steps import Receipt, step_on
from xval.workflows.workspace import Workspace


def set_error_kind(workspace: Workspace, seen: Desk, kind: ErrorKind) -> Receipt:
    """Say what is wrong with a rejected claim. `seen` may be the desk from before the rejection.

    The latest kind holds, and Undo brings back the one before. Raises `InputError` if no rejection stands.
    """
    with workspace.database.write() as db:
        now = desk_now(db, seen)
        if not now.standing.rejections:
            raise InputError("Nothing was saved: only a rejected claim has a kind of error.")
        if now.state.error_kind != kind:
            index.record(db, [step_on(now, Action.CLASSIFY).model_copy(update={"error_kind": kind})])
    return Receipt(say("Saved. Kind of error: {kind}.", kind=kind.words))
