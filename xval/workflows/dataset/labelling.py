"""What a person adds to a label, or changes in it."""

from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.history.log import Action, ErrorKind, Step
from xval.core.translation import say
from xval.core.verdicts import Verdict
from xval.store import index
from xval.workflows.reviewing import deciding, undoing
from xval.workflows.reviewing.desk import Desk, desk_now, desk_of
from xval.workflows.reviewing.steps import Receipt, step_on
from xval.workflows.workspace import Workspace


class Corrected(NamedTuple):
    receipt: Receipt
    steps: list[Step]  # for `take_back`


def open_label(workspace: Workspace, case_id: int) -> Desk:
    with workspace.database.read() as db:
        return desk_of(db, workspace.person, case_id)


def correct_label(
    workspace: Workspace, seen: Desk, verdict: Verdict, kind: ErrorKind | None, note: str
) -> Corrected:
    """Another verdict replaces the person's own. Against a colleague's, an expert rules and an editor disputes."""

    def current() -> Desk:
        with workspace.database.read() as db:
            return desk_now(db, seen)

    if current().state.revision != seen.state.revision:
        raise InputError("Nothing was saved: this claim was changed meanwhile. Close this, and look again.")
    receipts = []
    if verdict != seen.state.label:
        receipts = [deciding.decide(workspace, seen, verdict, note, as_expert=seen.may_rule)]
        if (now := current()).standing.disputed and now.may_rule:
            receipts = [deciding.decide(workspace, now, verdict, note, as_expert=True)]
    elif note.strip():
        receipts = [deciding.act(workspace, seen, Action.NOTE, note)]
    if kind and kind != (now := current()).state.error_kind and now.standing.rejections:
        receipts.append(set_error_kind(workspace, now, kind))
    steps = [s for s in current().state.history if s.id > seen.state.revision and s.person == seen.person.id]
    return Corrected(receipts[0] if receipts else Receipt(say("Nothing has changed."), saved=False), steps)


def take_back(workspace: Workspace, steps: list[Step]) -> None:
    for step in reversed(steps):
        undoing.undo(workspace, step)


def reject_old_wording(workspace: Workspace, seen: Desk, verdict: Verdict) -> Receipt:
    """Label words that the person has just rewritten or removed. `seen` is the desk from before that edit."""
    receipt = deciding.decide(workspace, seen, verdict)
    saved = Receipt(say("Saved for the old wording: {verdict}.", verdict=verdict.words))
    return receipt if receipt.attention else saved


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
