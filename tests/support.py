"""Texts and small steps that many tests share."""

import subprocess
import sys
import time
from dataclasses import replace

import xval
from xval.core.access.people import Person, Role
from xval.core.verdicts import Verdict
from xval.store import checks, overview
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.results import show_version, view_of
from xval.workflows.reviewing import deciding, editing, undoing
from xval.workflows.reviewing.desk import open_case, open_claim
from xval.workflows.workspace import open_workspace

TRUE = "The Harbour Bridge opened to traffic in 1998."
ALSO_TRUE = "The city of Marlow paid for the repairs."
FALSE = "The Harbour Bridge carries 900 buses a day."
UNKNOWN = "The town of Oakley plans a second bridge."
SOURCE = f"{TRUE} The Harbour Bridge carries 450 buses a day. {ALSO_TRUE} Tolls ended after the flood."


def numbered(count):
    """That many sentences, each of which stands on its own."""
    return [f"The depot in Marlow holds {number + 100} crates of kind {number}." for number in range(count)]


def check_one(claim=TRUE, source=SOURCE, **options):
    return xval.check(source, [claim], **options).claims[0]


def version(draft, source=SOURCE, **options):
    """The next version of one draft."""
    return xval.check_draft(source, draft, name="story", **options)


def workspace_of(name):
    """As without sign-in, where everyone is an expert and an admin. A name such as "Editor B" is neither."""
    return open_workspace(Person.named(name, Role.EDITOR if name.startswith("Editor ") else Role.ADMIN))


def desk(name, claim, result=None):
    """The claim on the Review page, or with `result`, on that version's page."""
    workspace = workspace_of(name)
    if result is None:
        return open_case(workspace, claim.case_id)
    view = show_version(workspace, result.run_id)
    return open_claim(workspace, view.version, next(s for s in view.states if s.claim.id == claim.id))


def decide(name, claim, verdict, note="", on=None, **options):
    return deciding.decide(workspace_of(name), desk(name, claim, on), Verdict(verdict), note, **options)


def act(name, claim, action, note="A reason.", on=None, **options):
    return deciding.act(workspace_of(name), desk(name, claim, on), action, note, **options)


def undo(name, result=None):
    workspace = workspace_of(name)
    return undoing.undo(workspace, undoing.last_undoable(workspace, result and result.check_id))


def edit(name, result, draft=None, claims=None, sources=None, choices=None, **options):
    """As on the form: an edit of the version in `result`, which may have been replaced since."""
    workspace = workspace_of(name)
    content = editing.for_editing(workspace, result.run_id)[1]
    changed = replace(
        content,
        draft=xval.Source(draft) if draft else content.draft,
        claims=claims or content.claims,
        sources=[xval.Source(text) for text in sources] if sources else content.sources,
        options=content.options.model_copy(update=options),
        choices=choices or {},
        added=None,
    )
    return check.check(workspace, prepare(workspace, changed))


def view(result, name=""):
    return show_version(workspace_of(name), result.run_id)


def latest_views(workspace):
    """Of every check that the person may see, without their having looked at it."""
    with workspace.database.read() as db:
        rows = overview.rows(db, workspace.person, overview.Wanted(), 100)
        return [view_of(db, checks.unguarded(db, row.version_id)) for row in rows]


def current(result, name=""):
    return view(result, name).result


def finished(version_id, name=""):
    """Waits for a version that is checked in the background to stop."""
    wait_until(lambda: show_version(workspace_of(name), version_id).version.state != "running")
    return show_version(workspace_of(name), version_id).result


def age_readings():
    """As if so much time had passed that the providers no longer hold any prefix."""
    with open_workspace().database.write() as db:
        db.execute("UPDATE readings SET planned_at = '2020-01-01T00:00:00+00:00'")


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.iterdir() if path.is_file())


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def command(*arguments):
    return [sys.executable, "-m", "xval", *map(str, arguments)]


def run_cli(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", timeout=120)
