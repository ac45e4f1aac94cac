"""Deletion, retention, and long jobs beside people who are deciding."""

import json
import multiprocessing
import os
import sqlite3
import threading

import pytest

import xval
from tests.support import (
    SOURCE,
    TRUE,
    act,
    check_one,
    current,
    decide,
    latest_views,
    numbered,
    stored_bytes,
    version,
    wait_until,
    workspace_of,
)
from tests.test_dataset import imported, rows
from tests.test_whole_history import assert_index_is_as_rebuilt
from xval.core.ask.models import AskOptions
from xval.core.errors import NotAllowedError
from xval.core.history.log import Action
from xval.store import database, erasing, questions, sources
from xval.workflows.asking import ask
from xval.workflows.checking import unsent
from xval.workflows.dataset import accepting, exporting
from xval.workflows.reviewing import undoing, versions
from xval.workflows.reviewing.desk import queue_sizes
from xval.workflows.upkeep import deleting, library
from xval.workflows.workspace import open_workspace

SECRET = "The whistleblower met Zebulon at dawn."


def delete(text, name="A"):
    return deleting.delete_sources(workspace_of(name), [xval.Source(text).hash])


def cases(count, source=SOURCE):
    lines = (
        json.dumps({"source": source, "claim": claim, "label": "supported"}) for claim in numbered(count)
    )
    return "\n".join(lines)


def test_deleting_a_source_leaves_no_trace_in_the_file(standin, home):
    decide("A", xval.check_draft([SECRET * 300, SOURCE], SECRET).claims[0], "supported", "About Zebulon.")
    imported(cases(300, SECRET * 300).replace("Marlow", "Zebulon"), "a.jsonl")
    decide("A", check_one(), "supported")
    assert deleting.loss_from_deleting(open_workspace(), [xval.Source(SECRET * 300).hash]).labels == 301
    with pytest.raises(NotAllowedError):
        delete(SECRET * 300, "Editor E")
    assert b"Zebulon" in stored_bytes(home)
    assert delete(SECRET * 300) and b"Zebulon" not in stored_bytes(home)
    assert ([row["claim"] for row in rows()], queue_sizes(open_workspace())) == ([TRUE], {"decided": 1})


@pytest.mark.parametrize("by", ["Editor Owner", "Admin"])
def test_a_confidential_source_can_be_deleted_by_its_owner_or_unseen_by_an_admin(
    standin, local, monkeypatch, by
):
    monkeypatch.setenv("XVAL_USER", "Editor Owner")
    check_one(SECRET, SECRET, confidential=True)
    check_one()
    assert deleting.deletable_sources(workspace_of("Editor Other")) == []
    (listed,) = [source for source in deleting.deletable_sources(workspace_of(by)) if source.confidential]
    assert ("whistleblower" in listed.in_words) == (by != "Admin")
    assert deleting.delete_sources(workspace_of(by), [listed.hash])
    assert len(library.stored_sources(workspace_of("Editor Owner"))) == 1
    standin.calls.clear()
    assert xval.check(SECRET, [TRUE]).confidential and standin.calls == []


def test_every_source_is_listed_and_found_by_any_of_its_words_but_a_hidden_one_by_none(
    standin, local, monkeypatch
):
    workspace = workspace_of("Admin")
    with workspace.database.write() as db:
        for number in range(250):
            sources.save(db, xval.Source(f"{SOURCE} Évian dossier\nnumber {number}."), "", None, [])
    monkeypatch.setenv("XVAL_USER", "Editor Owner")
    check_one(SECRET, SECRET, confidential=True)
    assert len(deleting.deletable_sources(workspace)) == 251 == len(library.stored_sources(workspace)) + 1
    (found,) = deleting.deletable_sources(workspace, "évian DOSSIER number 0.")
    assert found.hash == xval.Source(f"{SOURCE} Évian dossier\nnumber 0.").hash
    assert deleting.deletable_sources(workspace, "Zebulon") == []
    assert len(deleting.deletable_sources(workspace_of("Editor Owner"), "Zebulon")) == 1


def test_an_abandoned_download_does_not_hold_a_deletion_up(standin, home):
    imported(cases(3, SECRET), "a.jsonl")
    download = exporting.export_lines(workspace_of("A"), exporting.Selection(), ".jsonl")
    next(download)
    assert delete(SECRET) and b"Zebulon" not in stored_bytes(home)


def test_without_room_for_a_rewrite_the_source_is_deleted_and_the_traces_go_later(standin, home, monkeypatch):
    def no_room(db, target):
        raise sqlite3.OperationalError("database or disk is full")

    check_one(source=SECRET * 300)
    with monkeypatch.context() as full:
        full.setattr(erasing, "copy_into", no_room)
        assert not delete(SECRET * 300)
    assert library.stored_sources(open_workspace()) == [] and stored_bytes(home).count(b"Zebulon") < 10
    assert deleting.traces_remain(open_workspace()) and deleting.erase_traces(open_workspace())
    assert b"Zebulon" not in stored_bytes(home) and not deleting.traces_remain(open_workspace())


def test_a_rewrite_gives_way_to_a_reviewer_and_changes_nothing(standin, monkeypatch):
    claim, asked = check_one(), threading.Event()
    check_one(source=SECRET)
    reviewer = threading.Thread(target=decide, args=("A", claim, "contradicted"))
    usual, store = erasing.copy_into, open_workspace().database

    def slow_copy(db, target):
        usual(db, target)
        reviewer.start()
        wait_until(store._waiting.exists)
        asked.set()

    with monkeypatch.context() as busy:
        busy.setattr(erasing, "copy_into", slow_copy)
        busy.setattr(erasing, "_PAGES_A_STEP", 1)
        assert not delete(SECRET) and asked.is_set()
    reviewer.join()
    assert deleting.erase_traces(open_workspace()) and check_one().final_verdict == "contradicted"


def test_a_check_falls_back_to_its_last_version_and_nothing_clears_by_the_deletion(standin):
    first = version(f"{TRUE} The city of Marlow paid for the repairs.")
    second = version(
        f"{TRUE} The city of Marlow paid for the repairs.", [SOURCE, "An annex."], high_risk=True
    )
    decide("A", second.claims[0], "contradicted")
    delete("An annex.")
    assert [view.version.id for view in latest_views(open_workspace())] == [first.run_id]
    assert [claim.reasons for claim in current(first).claims] == [["reopened"], []]
    assert_index_is_as_rebuilt()


def test_a_mark_outlives_the_source_on_which_it_was_made(standin):
    act("A", version(TRUE, f"{TRUE} An old copy.").claims[0], Action.HIGH_RISK)
    second = version(TRUE)
    delete(f"{TRUE} An old copy.")
    assert current(second).claims[0].reasons == ["high_risk"]


def test_retention_reaches_questions_and_spares_signed_off_checks(standin, monkeypatch):
    versions.sign_off(workspace_of("A"), xval.check_draft(SOURCE, TRUE).run_id)
    check_one(source="An old source.")
    workspace = open_workspace()
    with workspace.database.write() as db:
        questions.add_or_resume(db, workspace.person, "An old question?", AskOptions())
        db.execute("UPDATE questions SET created_at = '2020-01-01'")
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
        questions.add_or_resume(db, workspace.person, "A new question?", AskOptions())
    check_one(source="A new source.")
    monkeypatch.setenv("XVAL_RETENTION_DAYS", "30")
    deleting.apply_retention(open_workspace())
    assert sorted(source.label[:5] for source in library.stored_sources(workspace)) == ["A new", "The H"]
    assert [one.question for one in ask.listing(workspace, True, 0, 10)] == ["A new question?"]
    assert deleting.past_retention(workspace, 30) == ([], [xval.Source(SOURCE).hash], [])


def test_retention_spares_the_earlier_sources_of_a_signed_off_check(standin, monkeypatch):
    decide("A", version(TRUE, [SOURCE, "An annex."]).claims[0], "supported", "See page 3.")
    signed = version(TRUE)
    versions.sign_off(workspace_of("A"), signed.run_id)
    with open_workspace().database.write() as db:
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
    monkeypatch.setenv("XVAL_RETENTION_DAYS", "30")
    deleting.apply_retention(open_workspace())
    assert current(signed).claims[0].settled_by == "person"
    assert deleting.loss_from_deleting(open_workspace(), [xval.Source("An annex.").hash]) == (1, 1, 0)


def test_retention_spares_a_source_that_was_lately_decided_on_or_put_in_a_form(standin):
    decide("A", check_one(), "contradicted")
    in_form, unused = xval.Source("In a form.").hash, xval.Source("Unused.").hash
    check_one(source=["In a form.", "Unused."])
    workspace, fields = open_workspace(), {unsent.FIELDS: json.dumps({unsent.HELD: [in_form]}).encode()}
    unsent.save(workspace, "a browser", unsent.Form("token", "", None), fields, fields)
    with workspace.database.write() as db:
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
    assert deleting.past_retention(workspace, 30).sources == [unused]


def test_retention_spares_a_stored_source_that_a_form_has_picked(standin):
    check_one()
    workspace, fields = (
        open_workspace(),
        {unsent.FIELDS: json.dumps({"picked": [xval.Source(SOURCE).hash]}).encode()},
    )
    unsent.save(workspace, "a browser", unsent.Form("token", TRUE, None), fields, fields)
    with workspace.database.write() as db:
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
    assert deleting.past_retention(workspace, 30).sources == []


def test_a_sign_off_that_was_undone_is_not_counted_before_a_deletion(standin):
    workspace, hashes = workspace_of("A"), [xval.Source(SOURCE).hash]
    result = xval.check_draft(SOURCE, TRUE)
    versions.sign_off(workspace, result.run_id)
    assert deleting.loss_from_deleting(workspace, hashes).signed_off_checks == 1
    undoing.undo(workspace, undoing.last_undoable(workspace, result.check_id))
    assert deleting.loss_from_deleting(workspace, hashes).signed_off_checks == 0


def test_an_edit_that_is_not_saved_yet_is_spared_by_retention_and_counted_before_a_deletion(standin):
    workspace, fields = open_workspace(), {unsent.FIELDS: b"{}"}
    unsent.save(workspace, "a browser", unsent.Form("token", TRUE, version(TRUE).run_id), fields, fields)
    with workspace.database.write() as db:
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
    assert deleting.past_retention(workspace, 30).sources == []
    assert deleting.loss_from_deleting(workspace, [xval.Source(SOURCE).hash]).forms == 1
    delete(SOURCE)
    assert unsent.listed(workspace, "a browser") == []


@pytest.mark.parametrize("job", ["import", "deletion"])
def test_a_reviewer_decides_in_the_middle_of_a_long_job(standin, monkeypatch, job):
    claim, data = check_one(), cases(1_500, SECRET)
    if job == "deletion":
        imported(data, "a.jsonl")
    monkeypatch.setattr(database, "_TURN_SECONDS", 0)
    worker = threading.Thread(target=lambda: imported(data, "a.jsonl") if job == "import" else delete(SECRET))
    worker.start()

    def under_way():
        return 1 < exporting.count(workspace_of("A"), exporting.Selection()) < 1_500

    wait_until(under_way)
    decide("B", claim, "contradicted")
    assert under_way()
    worker.join()
    assert len(rows()) == (1_501 if job == "import" else 1)


def die_while_importing(environment, data, at):
    os.environ.update(environment)
    module, name = {"reading": (os, "fsync"), "adding": (database.time, "sleep")}[at]
    database._TURN_SECONDS = 0
    setattr(module, name, lambda _: os._exit(9))
    imported(data, "a.jsonl")


@pytest.mark.parametrize(("at", "added"), [("reading", 0), ("adding", 100)])
def test_a_killed_import_is_there_whole_or_not_at_all(home, at, added):
    arguments = ({"XVAL_HOME": str(home)}, cases(100, SECRET), at)
    process = multiprocessing.get_context("spawn").Process(target=die_while_importing, args=arguments)
    process.start()
    process.join()
    assert (process.exitcode, len(rows()), list(home.glob("import.*"))) == (9, added, [])
    assert (b"Zebulon" in stored_bytes(home)) == bool(added)


def test_an_import_that_would_not_fit_on_the_disk_adds_nothing(monkeypatch):
    monkeypatch.setattr(accepting, "_BYTES_A_ROW", 10**15)
    with pytest.raises(xval.XvalError, match="Nothing was imported"):
        imported(cases(3), "a.jsonl")
    assert rows() == library.stored_sources(open_workspace()) == []
