import sqlite3
from contextlib import closing

import pytest

from tests.support import run_cli
from xval.core.errors import InputError, StoreError
from xval.store.database import Database


def test_a_mistyped_home_is_not_backed_up_and_not_made(home, tmp_path):
    done = run_cli("backup", tmp_path / "copy.db")
    assert done.returncode == 4 and str(home) in done.stderr and "XVAL_HOME" in done.stderr
    assert not home.exists() and not (tmp_path / "copy.db").exists()


def test_an_emptied_database_is_refused_and_its_log_is_kept(tmp_path):
    (path := tmp_path / "xval.db").touch()
    (log := tmp_path / "xval.db-wal").write_bytes(b"what was saved last")
    with pytest.raises(StoreError, match="damaged, empty"):
        Database(path)
    assert (path.read_bytes(), log.read_bytes()) == (b"", b"what was saved last")


def test_another_programs_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "xval.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a database of xval"):
        Database(path)
    assert path.read_bytes() == before


def test_damage_is_laid_to_the_database_and_not_to_its_copy(tmp_path):
    Database(whole := tmp_path / "whole.db").backup(path := tmp_path / "xval.db")
    with path.open("r+b") as file, closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'sources'").fetchone()
        file.seek((page - 1) * db.execute("PRAGMA page_size").fetchone()[0])
        file.write(b"\xff" * 500)
    with pytest.raises(StoreError, match=r"xval\.db is damaged"):
        Database(path).backup(tmp_path / "copy.db")
    assert not list(tmp_path.glob("copy.db*"))
    with pytest.raises(InputError, match="does not exist"):
        Database(whole).backup(tmp_path / "missing" / "copy.db")
