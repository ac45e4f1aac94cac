import multiprocessing
import os
import random
import sqlite3
import subprocess
import threading
import time

import pytest

import xval
from tests.support import (
    SOURCE,
    TRUE,
    check_one,
    command,
    decide,
    finished,
    numbered,
    run_cli,
    wait_until,
    workspace_of,
)
from xval.core.errors import StoreError
from xval.store import database
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.results import show_version
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing.desk import open_case
from xval.workflows.reviewing.undoing import last_undoable
from xval.workflows.workspace import open_workspace


def decide_for_ever(environment, claims, acknowledge):
    os.environ.update(environment)
    while True:
        decide("A", random.choice(claims), "supported")
        acknowledge.send(last_undoable(workspace_of("A")).id)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no fork server, so 50 starts would take minutes.")
def test_fifty_kills_lose_no_acknowledged_decision(standin, home):
    claims = xval.check(" ".join(numbered(40)), numbered(40)).claims
    context, generator, acknowledged = multiprocessing.get_context("forkserver"), random.Random(5), set()
    context.set_forkserver_preload([__name__])
    for _ in range(50):
        receiver, sender = context.Pipe(duplex=False)
        writer = context.Process(target=decide_for_ever, args=({"XVAL_HOME": str(home)}, claims, sender))
        writer.start()
        assert receiver.poll(60)
        time.sleep(generator.uniform(0, 0.03))
        writer.kill()
        writer.join()
        while receiver.poll():
            acknowledged.add(receiver.recv())
    db = sqlite3.connect(home / "xval.db")
    assert acknowledged <= {id for (id,) in db.execute("SELECT id FROM steps")}
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    decided = (
        "SELECT count(DISTINCT case_id), (SELECT cases FROM queue_sizes WHERE queue = 'decided') FROM steps"
    )
    assert len(set(db.execute(decided).fetchone())) == 1


@pytest.fixture
def stalling(standin):
    """Requests for the last claim hang until the returned event is set."""
    released, usual = threading.Event(), standin.respond
    standin.respond = lambda call: (numbered(10)[-1] in call.claims and not released.wait(60)) or usual(call)
    yield released
    released.set()


def answers_in(run_id):
    try:
        return sum(len(claim.reviews) for claim in show_version(open_workspace(), run_id).result.claims)
    except xval.InputError:
        return 0


@pytest.mark.parametrize("by", ["the same command", "the app"])
def test_a_killed_run_resumes_without_paying_again(standin, stalling, tmp_path, by):
    (tmp_path / "text.txt").write_text("\n".join(numbered(10)))
    arguments = ["check", "--source-file", tmp_path / "text.txt", "--claims-file", tmp_path / "text.txt"]
    with subprocess.Popen(command(*arguments), stderr=subprocess.DEVNULL) as first:
        wait_until(lambda: answers_in(1) == 6 + 6 and len(standin.calls) == 4)
        first.kill()
    standin.calls.clear()
    stalling.set()
    check.resume_interrupted() if by == "the app" else run_cli(*arguments)
    assert finished(1).gate == "pass"
    assert sorted(len(call.claims) for call in standin.calls) == [4, 4]


def test_a_run_can_be_cancelled_and_resumed(standin, monkeypatch):
    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "1")
    monkeypatch.setenv("XVAL_CLAUDE_CONCURRENCY", "1")
    standin.delay = lambda _: 0.3
    workspace, claims = open_workspace(), numbered(40)
    run_id = check.start(workspace, prepare(workspace, Submission([xval.Source(" ".join(claims))], claims)))
    wait_until(lambda: standin.calls)
    check.cancel(workspace, run_id)
    time.sleep(1.2)
    assert len(standin.calls) <= 4 and show_version(workspace, run_id).version.state == "cancelled"
    standin.delay = lambda _: 0
    check.resume(workspace, run_id)
    assert finished(run_id).gate == "pass"
    assert sum(len(call.claims) for call in standin.calls) == 80


def test_a_backup_of_a_live_database_restores(standin, tmp_path, monkeypatch):
    decide("A", check_one(), "contradicted")
    (tmp_path / "restored").mkdir()
    with open_workspace().database.write() as db:
        db.execute("DELETE FROM reviews")
        assert run_cli("backup", tmp_path / "restored" / "xval.db").returncode == 0
    assert "exists already" in run_cli("backup", tmp_path / "restored" / "xval.db").stderr
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "restored"))
    seen = open_case(workspace_of("B"), 1)
    assert (seen.claim.final_verdict, len(seen.claim.reviews)) == ("contradicted", 2)


def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "xval.db"
    sqlite3.connect(path).executescript(
        "CREATE TABLE future (x); PRAGMA user_version = 99"
    ).connection.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer version"):
        database.Database(path)
    assert path.read_bytes() == before


def test_a_full_disk_is_named_and_saves_nothing(standin):
    claim, store = check_one(), open_workspace().database
    for connection in store._idle:
        connection.execute("PRAGMA max_page_count = 1")  # SQLite's own way to run out of space
    with pytest.raises(StoreError, match=r"not saved.*disk is full"):
        decide("A", claim, "contradicted", "가" * 4_000)
    for connection in store._idle:
        connection.execute("PRAGMA max_page_count = 1000000")
    assert xval.check(SOURCE, [TRUE]).claims[0].settled_by == "agreement"
