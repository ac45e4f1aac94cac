"""Start a check and steer it."""

from collections.abc import Callable
from contextlib import suppress

from xval.checkers.messages import Tokens
from xval.checkers.prices import usage_of
from xval.checkers.providers import client_for
from xval.checkers.roster import choose_checkers
from xval.core.errors import SetupError
from xval.core.people import Person, Role
from xval.core.result import Result
from xval.core.runs import Run, RunState
from xval.store import claims, decisions, runs, spending
from xval.store.database import Connection
from xval.workflows.checking.intake import reset_failures, store_run
from xval.workflows.checking.results import result_of
from xval.workflows.checking.runner import Report, execute
from xval.workflows.checking.submission import Prepared
from xval.workflows.threads import in_background
from xval.workflows.workspace import Workspace, open_workspace


def check(workspace: Workspace, prepared: Prepared, report: Report = lambda _: None) -> Result:
    """Run to the end on this thread. The usage is what this call spent."""
    with workspace.database.read() as db:
        last_request = spending.last_request_id(db)
    run_id = store_run(workspace, prepared)
    try:
        execute(workspace, run_id, report)
    except KeyboardInterrupt:
        cancel(workspace, run_id)
        raise
    with workspace.database.write() as db:
        decisions.note_run_seen(db, run_id, workspace.person.id)
    with workspace.database.read() as db:
        return result_of(db, runs.load(db, run_id), last_request)


def start(workspace: Workspace, prepared: Prepared) -> int:
    """Store the run, let it go on in the background, and return its id."""
    run_id = store_run(workspace, prepared)
    in_background(lambda: execute(workspace, run_id))
    return run_id


def resume(
    workspace: Workspace, run_id: int, change: Callable[[Connection, Run], object] = lambda *_: None
) -> None:
    """Make a change that leaves claims pending, and go on with the run in the background."""
    with workspace.database.write() as db:
        change(db, runs.load(db, run_id, workspace.person))
        runs.change(db, run_id, state=RunState.RUNNING, progress="")
    in_background(lambda: execute(workspace, run_id))


def retry_failed(workspace: Workspace, run_id: int) -> None:
    resume(workspace, run_id, reset_failures)


def read_whole_source(workspace: Workspace, claim_id: int) -> None:
    def change(db: Connection, run: Run) -> None:
        claims.reset(db, claim_id, range(len(run.options.checkers)))
        claims.change(db, claim_id, read_whole=True)

    resume(workspace, _run_of(workspace, claim_id), change)


def check_anyway(workspace: Workspace, claim_id: int) -> None:
    """For a sentence that was set aside. The checkers gave verdicts all the same, and now those count."""

    def change(db: Connection, _: Run) -> None:
        claims.reset(db, claim_id)
        claims.change(db, claim_id, must_check=True)

    resume(workspace, _run_of(workspace, claim_id), change)


def cancel(workspace: Workspace, run_id: int) -> None:
    with workspace.database.write() as db:
        if runs.load(db, run_id, workspace.person).state != RunState.DONE:
            runs.change(db, run_id, state=RunState.CANCELLED)


def resume_interrupted() -> None:
    """Go on with the runs that a stopped server left, each with its owner's keys."""
    with open_workspace().database.read() as db:
        interrupted = runs.running(db)
    for run in interrupted:
        resume(open_workspace(Person(run.owner, run.owner, Role.EDITOR)), run.id)


def load_sdks(workspace: Workspace) -> None:
    """Done while the editor is still typing, this takes seconds off the first check."""
    with suppress(SetupError):
        for checker in choose_checkers([], workspace.settings, workspace.keys):
            if not checker.on_device:
                usage_of(checker, Tokens())
                client_for(checker.provider, checker.key)


def _run_of(workspace: Workspace, claim_id: int) -> int:
    with workspace.database.read() as db:
        return claims.handling(db, [claim_id])[claim_id].run_id
