"""A server sets paused checks going again, once what paused them may be mended."""

import time
from contextlib import suppress
from functools import partial

from xval.core.checks import RunState, Version
from xval.core.clock import now
from xval.core.errors import XvalError
from xval.store import checks
from xval.workflows.checking import pausing
from xval.workflows.checking.runner import execute
from xval.workflows.threads import in_background
from xval.workflows.workspace import Workspace, open_workspace

_LOOK_SECONDS = 3


def keep_resuming() -> None:
    while True:
        with suppress(XvalError):  # the pages say what is wrong with the database or the settings
            resume_mended()
        time.sleep(_LOOK_SECONDS)


def resume_mended() -> list[int]:
    """Returns the versions that it set going. A command's are left alone: it had settings of its own."""
    workspace = open_workspace()
    with workspace.database.read() as db:
        paused = checks.unguarded_paused(db)
    resumed = []
    for version in paused:
        makers = pausing.makers_workspace(workspace, version)
        if not _may_be_mended(makers, version):
            continue
        with workspace.database.write() as db:
            if checks.state_of(db, version.id) is None or checks.unguarded(db, version.id) != version:
                continue  # someone acted on it meanwhile
            checks.set_state(db, version.id, RunState.RUNNING)
        in_background(partial(execute, makers, version.id))
        resumed.append(version.id)
    return resumed


def _may_be_mended(workspace: Workspace, version: Version) -> bool:
    values = version.progress.values if version.progress else {}
    is_due = "until" in values and str(values["until"]) <= now()
    has_changed = values.get("circumstances") != pausing.circumstances(workspace, version)
    return (is_due or has_changed) and all(
        (checker.on_device or checker.key) and workspace.plans.of(checker).is_settled
        for checker in pausing.checkers_of(workspace, version)
    )
