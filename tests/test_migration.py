"""A database that the release with format 1 wrote opens whole. format_1/write.py says what is in it."""

import json
import multiprocessing
import os
import sqlite3
from pathlib import Path

import pytest

import xval
from tests.support import (
    ALSO_TRUE,
    SOURCE,
    TRUE,
    UNKNOWN,
    desk,
    edit,
    latest_views,
    numbered,
    view,
    workspace_of,
)
from tests.test_dataset import exported
from tests.test_whole_history import assert_index_is_as_rebuilt
from xval.core.errors import InputError, StoreError
from xval.store import database, migrations
from xval.store.migrations import format_2
from xval.workflows.asking import ask
from xval.workflows.checking.results import show_version
from xval.workflows.dataset.importing import import_bytes
from xval.workflows.measuring.quality import measure
from xval.workflows.reviewing.desk import open_case, queue_sizes
from xval.workflows.upkeep import library

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
LABELS = [row for row in EXPECTED["labels"] if not row["carried_over"]]


@pytest.fixture(autouse=True)
def old(home, monkeypatch):
    home.mkdir()
    monkeypatch.setenv("XVAL_MASTER_KEY", "format 1")
    monkeypatch.setenv("XVAL_USER", "Writer")
    db = sqlite3.connect(home / "xval.db")
    db.executescript((FOLDER / "xval.sql").read_text(encoding="utf-8") + "PRAGMA journal_mode = WAL;")
    db.close()
    return home / "xval.db"


def dump(path):
    db = sqlite3.connect(path)
    rows = (line for line in db.iterdump() if "_sqlite_migrations" not in line)
    return [*rows, db.execute("PRAGMA user_version").fetchone()]


def labels():
    """In the columns that the release had. It also exported a copy of a label for each later version."""
    rows = map(json.loads, exported(".jsonl", "Writer", with_confidential=True).splitlines())
    return [{name: row[name] for name in EXPECTED["labels"][0]} for row in rows]


def latest(title):
    return next(view for view in latest_views(workspace_of("Writer")) if view.version.title == title).result


def test_it_exports_the_same_labels():
    assert labels() == LABELS and len(labels()) > 10


def test_every_check_stands_as_it_stood():
    for id, before in EXPECTED["runs"].items():
        now = show_version(workspace_of("Writer"), int(id))
        assert before == {
            "gate": now.result.gate,
            "signed_off": now.signed_off,
            "cost": now.result.usage.cost,
            "claims": [claim.model_dump(include=set(before["claims"][0])) for claim in now.result.claims],
        }
    assert sum(run["signed_off"] for run in EXPECTED["runs"].values()) == 1
    queues = queue_sizes(workspace_of("Writer"))
    # The release listed its one error that both models agree on under "agreed".
    assert queues["waiting"] == EXPECTED["queues"]["waiting"] + 1
    assert queues["expert"] == EXPECTED["queues"]["expert"]
    assert_index_is_as_rebuilt()


def test_every_decision_keeps_its_name_note_and_time(old):
    sql = "SELECT claim, name, at, note, verdict FROM {} JOIN cases ON cases.id = case_id"
    before = set(sqlite3.connect(old).execute(sql.format("decisions")))
    workspace_of("A")
    assert before <= set(sqlite3.connect(old).execute(sql.format("steps")))
    assert measure(workspace_of("A")).confusion


def test_keys_settings_questions_and_the_backup_are_there(old):
    before, workspace = dump(old), workspace_of("Writer")
    assert (workspace.keys["openai"], workspace.settings.monthly_limit) == ("a-saved-test-key", 75)
    assert str(ask.show(workspace, 1).stopped) == "It stopped."
    assert sorted(dump(old.with_name("xval-before-format-2.db"))[:-1]) == sorted(before[:-1])


def test_the_migrated_schema_is_that_of_a_new_database(old, tmp_path):
    workspace_of("A"), database.Database(tmp_path / "new.db")
    sql = "SELECT sql FROM sqlite_master WHERE tbl_name != '_sqlite_migrations' ORDER BY name"
    assert (
        sqlite3.connect(old).execute(sql).fetchall()
        == sqlite3.connect(tmp_path / "new.db").execute(sql).fetchall()
    )


def test_confidential_work_stays_confidential_and_shared_as_it_was(standin, local):
    other, shared = workspace_of("Other"), latest("Zebulon took the money in cash.").claims
    assert "Zebulon" not in str(
        [view.version for view in latest_views(other)] + library.stored_sources(other)
    )
    assert "Quillon" not in str(
        [view.version for view in latest_views(other)] + library.stored_sources(other)
    )
    assert desk("Expert", shared[1]).claim.reasons == ["referred"]
    for name, claim in [("Expert", shared[0]), ("Other", shared[1])]:
        with pytest.raises(InputError, match="confidential"):
            open_case(workspace_of(name), claim.case_id)
    for source, claim in [(SOURCE, "Quillon paid twice."), ("The Quillon ledger lists two payments.", TRUE)]:
        assert xval.check(source, [claim]).confidential
    assert standin.calls == []


def notes_seen_by(name):
    views = latest_views(workspace_of(name))
    histories = [state.history for view in views for state in view.states]
    return str(histories) + exported(".jsonl", name, with_confidential=True).decode()


def test_a_note_stays_hidden_from_those_who_had_worked_on_its_claim_openly():
    seen = {name: notes_seen_by(name) for name in ("Marker", "Early", "Chief", "Other")}
    assert [name for name, notes in seen.items() if "informant" in notes] == ["Marker"]
    assert [name for name, notes in seen.items() if "An early note" in notes] == ["Marker", "Early"]
    assert b"Yarrow" not in exported(".jsonl", "Marker")


def test_a_high_risk_mark_that_was_taken_off_stays_off(standin):
    edited = edit("A", latest("risky"), f"{TRUE} {ALSO_TRUE}", sources=[SOURCE])
    assert edited.gate == "pass"


@pytest.mark.parametrize("checkers", ["gemini,claude", "openai,claude"])
def test_the_same_command_still_finds_its_waiver(standin, checkers):
    for _ in range(2):
        assert xval.check(f"{SOURCE} By {checkers}.", [UNKNOWN], checkers=checkers).gate == "pass"


def test_work_goes_on_with_decisions_on_split_claims_and_masked_terms(standin):
    tolls = edit("A", latest("tolls"), f"{TRUE} Tolls ended after the flood.")
    assert [(c.claim, c.settled_by) for c in tolls.claims if c.fails and c.part_of][-1] == (
        "There was a flood.",
        "person",
    )
    assert len(edit("A", tolls, f"{TRUE} Tolls ended later.").claims) == 2

    story = latest("story")
    assert edit("A", story).run_id == story.run_id and view(story).signed_off
    assert edit("A", story, sources=[SOURCE, "Another annex."]).gate == "pass"
    xval.check(" ".join(numbered(12)), ["Roe counted the crates."])
    assert "Roe" not in str(standin.calls[-1].texts)


def die_while_migrating(path, after):
    usual = getattr(format_2, after)
    setattr(format_2, after, lambda db: (usual(db), db.conn.execute("PRAGMA shrink_memory"), os._exit(9)))
    database.Database(path)


@pytest.mark.parametrize("after", ["_swap_schema", "_copy_claims", "_mark_secrets"])
def test_a_kill_during_the_migration_loses_nothing(old, after):
    before = dump(old)
    process = multiprocessing.get_context("spawn").Process(target=die_while_migrating, args=(old, after))
    process.start()
    process.join()
    assert (process.exitcode, dump(old)) == (9, before)
    assert labels() == LABELS


def test_a_later_migration_that_rebuilds_a_table_keeps_the_log_or_is_refused(old, monkeypatch):
    def rebuild_cases(db):
        (schema,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'cases'").fetchone()
        db.executescript(
            f"""CREATE TABLE kept AS SELECT * FROM cases; DROP TABLE cases; {schema};
                INSERT INTO cases SELECT * FROM kept; DROP TABLE kept"""
        )

    workspace_of("A")
    steps = "SELECT count(*) FROM steps"
    before = sqlite3.connect(old).execute(steps).fetchone()
    monkeypatch.setattr(database, "FORMAT", 4)
    monkeypatch.setitem(migrations.STEPS, 3, rebuild_cases)
    monkeypatch.setitem(migrations.STEPS, 4, lambda db: db.execute("DELETE FROM cases"))
    with pytest.raises(StoreError, match="would lose"):
        database.Database(old)
    db = sqlite3.connect(old)
    assert (db.execute(steps).fetchone(), db.execute("PRAGMA user_version").fetchone()) == (before, (3,))


def test_a_rejection_holds_back_the_claim_when_its_file_is_read_anew(standin):
    rejected, untouched = numbered(12)[2], numbered(12)[11]
    anew = xval.Source("Stock | 2024\n\n" + " ".join(numbered(12)), name="depot.txt")
    assert [claim.reasons for claim in xval.check(anew, [rejected, untouched]).claims] == [
        ["rejected_before"],
        [],
    ]


def test_the_releases_export_imports_here_and_into_an_empty_install(monkeypatch, tmp_path):
    data = "\n".join(map(json.dumps, EXPECTED["labels"])).encode()
    assert import_bytes(workspace_of("Writer"), "old.jsonl", data).added == 0
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    import_bytes(workspace_of("Writer"), "old.jsonl", data)
    assert labels() == EXPECTED["labels"]
