"""Texts and small steps that many tests share."""

import subprocess
import sys
import time

import xval
from xval.core.people import Person
from xval.core.verdicts import Verdict
from xval.workflows.checking.results import show_run
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import open_desk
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


def workspace_of(name):
    return open_workspace(Person.named(name))


def decide(name, claim, verdict, note="", **options):
    workspace = workspace_of(name)
    return deciding.decide(workspace, open_desk(workspace, claim.case_id), Verdict(verdict), note, **options)


def act(name, claim, action, note="A reason.", **options):
    workspace = workspace_of(name)
    return deciding.act(workspace, open_desk(workspace, claim.case_id), action, note, **options)


def current(result):
    return show_run(open_workspace(), result.run_id).result


def finished(run_id):
    """Waits for a run in the background to stop."""
    wait_until(lambda: show_run(open_workspace(), run_id).run.state != "running")
    return show_run(open_workspace(), run_id).result


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def command(*arguments):
    return [sys.executable, "-m", "xval", *map(str, arguments)]


def run_cli(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", timeout=120)
