"""Start a check and steer it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from xval.checkers.messages import Tokens
from xval.checkers.prices import usage_of
from xval.checkers.providers import client_for
from xval.checkers.roster import choose_checkers
from xval.core.checks import RunState, Version
from xval.core.errors import SetupError
from xval.core.history.log import Action, Step
from xval.core.notices import Progress
from xval.core.result import Result
from xval.store import checks, claims, facts, index, spending
from xval.store.database import Connection
from xval.workflows.checking.intake import ask_failures_again, store_version
from xval.workflows.checking.pausing import makers_workspace
from xval.workflows.checking.preparation import Prepared
from xval.workflows.checking.results import show_version
from xval.workflows.checking.runner import execute
from xval.workflows.threads import in_background
from xval.workflows.workspace import Workspace, open_workspace


def check(workspace: Workspace, prepared: Prepared, report: Progress = lambda _: None) -> Result:
    """Run to the end on this thread. The usage is what this call spent, and what it did not ask for is `cached`."""
    version_id = store_version(workspace, prepared)
    with workspace.database.read() as db:
        last_request = spending.last_request_id(db)
        known = {
            (state.claim.id, r.model)
            for state in facts.of_version(db, version_id)
            for r in state.claim.reviews
        }
    try:
        execute(workspace, version_id, report)
    except KeyboardInterrupt:
        cancel(workspace, version_id)
        raise
    result = show_version(workspace, version_id, last_request).result
    for claim in result.claims:
        for review in claim.reviews:
            review.cached |= (claim.id, review.model) in known
    return result


def start(workspace: Workspace, prepared: Prepared, step: Step | None = None) -> int:
    """Store the version, let it be checked in the background, and return its id."""
    version_id = store_version(workspace, prepared, step)
    in_background(lambda: execute(workspace, version_id))
    return version_id


def resume(
    workspace: Workspace, version_id: int, change: Callable[[Connection, Version], object] = lambda *_: None
) -> None:
    """Make a change that leaves claims pending, and go on with the version in the background."""
    with workspace.database.write() as db:
        change(db, checks.load(db, version_id, workspace.person))
        checks.set_state(db, version_id, RunState.RUNNING)
    in_background(lambda: execute(workspace, version_id))


def retry_failed(workspace: Workspace, version_id: int) -> None:
    resume(workspace, version_id, ask_failures_again)


def check_again(workspace: Workspace, version_id: int, claim_id: int, how: Action) -> None:
    """`READ_WHOLE` asks the checkers anew. `CHECK_ANYWAY` makes their verdicts on a set-aside sentence count."""

    def change(db: Connection, version: Version) -> None:
        (state,) = facts.of_version(db, version_id, [claim_id])
        step = Step.by(workspace.person, how)
        step.case_id, step.check_id, step.version_id = state.case.id, version.check_id, version_id
        step.private = version.confidential
        claims.ask_again(
            db, (version_id, claim_id), range(len(version.checkers)) if how == Action.READ_WHOLE else []
        )
        index.record(db, [step])
        index.refresh_claims(db, version_id, [claim_id])

    resume(workspace, version_id, change)


def cancel(workspace: Workspace, version_id: int) -> None:
    with workspace.database.write() as db:
        if checks.load(db, version_id, workspace.person).state != RunState.DONE:
            checks.set_state(db, version_id, RunState.CANCELLED)


def resume_interrupted() -> None:
    """Go on with the versions that a stopped server left, each with its maker's keys."""
    workspace = open_workspace()
    with workspace.database.read() as db:
        interrupted = checks.unguarded_running(db)
    for version in interrupted:
        in_background(partial(execute, makers_workspace(workspace, version), version.id))


def load_sdks(workspace: Workspace) -> None:
    """Done while the editor is still typing, this takes seconds off the first check."""
    with suppress(SetupError):
        for checker in choose_checkers([], workspace.settings, workspace.keys):
            if not checker.on_device:
                usage_of(checker, Tokens())
                client_for(checker.provider, checker.key)
