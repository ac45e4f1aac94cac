"""Brings a database from a released format to the current one.

Each migration is tested on a database that the release wrote. Once a format is released, its migration gets a frozen
copy of schema.sql. Only migrations import sqlite-utils, which takes a second to load.
"""

import sqlite3
from collections.abc import Callable

import sqlite_utils

from xval.store.database import Connection
from xval.store.migrations.format_2 import to_format_2

Step = Callable[[sqlite_utils.Database], None]

STEPS: dict[int, Step] = {2: to_format_2}  # by the format that each one makes


def migrate(connection: Connection, found: int) -> None:
    """Each step commits together with its format's number, so a kill leaves the format before it."""
    # With foreign keys on, dropping a table that is being rebuilt would delete all that refers to it.
    connection.executescript("PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON")
    migrations = sqlite_utils.Migrations("xval")
    for number, step in STEPS.items():
        if number > found:
            migrations(name=f"format_{number}")(_checked(step, number))
    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))


def _checked(step: Step, number: int) -> Step:
    def run(db: sqlite_utils.Database) -> None:
        step(db)
        if broken := db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.IntegrityError(f"a row of {broken[0]} would lose its row in {broken[2]}")
        db.execute(f"PRAGMA user_version = {number}")

    return run
