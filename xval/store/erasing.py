"""Clears the traces of deleted rows from the file, without keeping anyone from deciding.

SQLite overwrites what it deletes, but stale pieces of rows that it once moved stay in the unused parts of pages.
Only a rewrite of the whole file removes those, and a large one has to wait until nobody is writing.
"""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from xval.store.database import Connection, Database, copy_into

_PAGES_A_STEP = 2_000
_INSTRUCTIONS_A_LOOK = 20_000
_CHECKPOINT_TRIES = 10


def note_deletion(db: Connection) -> None:
    db.execute("INSERT INTO deletions DEFAULT VALUES")


def traces_remain(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM deletions").fetchone())


def erase_traces(database: Database) -> bool:
    """Returns whether the file and its log are clean. If not, it lacked room or gave way: call it again later."""
    with database.read() as db:
        last = db.execute("SELECT max(id) FROM deletions").fetchone()[0]
    if last is None:
        return True
    with suppress(sqlite3.Error, OSError), closing(database.connect()) as db:
        # The log goes first: it needs no room, and holds the deleted text whole.
        if _empty_log(db):
            _rewrite(database, db)
            if _empty_log(db):
                with database.write() as writer:
                    writer.execute("DELETE FROM deletions WHERE id <= ?", [last])
                return True
    return False


def _empty_log(db: Connection) -> bool:
    db.execute("PRAGMA busy_timeout = 50")  # writers wait for as long as a checkpoint waits for a reader
    for _ in range(_CHECKPOINT_TRIES):
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")  # does the copying, and holds nobody up
        if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            return True
        time.sleep(0.1)
    return False


def _rewrite(database: Database, db: Connection) -> None:
    """Like VACUUM, but it can be stopped at any point, and then changes nothing."""
    copy = Path(f"{database.path}.rewrite")

    def after_step(_status: int, remaining: int, _total: int) -> None:
        if not remaining:
            return
        if database.was_asked_to_give_way():
            raise sqlite3.OperationalError("interrupted")
        with open(f"{database.path}-wal", "r+b") as log:
            os.fsync(log.fileno())  # now, so that the commit at the end is quick

    try:
        with database.turn():
            database.was_asked_to_give_way()  # an earlier writer's request is stale
            db.set_progress_handler(database.was_asked_to_give_way, _INSTRUCTIONS_A_LOOK)
            copy_into(db, copy)
            db.set_progress_handler(None, 0)
            with closing(sqlite3.connect(copy)) as clean:
                clean.backup(db, pages=_PAGES_A_STEP, progress=after_step)
    finally:
        copy.unlink(missing_ok=True)
