"""The SQLite file: connections, transactions, migrations and backups."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from xval.core.errors import InputError, StoreError

Connection = sqlite3.Connection

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
_WAIT_SECONDS = 60


class Database:
    """Safe to share between threads. Each transaction borrows a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[Connection] = []
        self._writer = threading.Lock()  # threads queue here, which is fairer than SQLite's polling
        with _as_store_error(path):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Once the block has ended without an error, its changes are on the disk."""
        with self._writer, self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    def backup(self, target: Path) -> None:
        """Copy the database, consistently, while others go on using it."""
        if target.exists():
            raise InputError(f"{target} exists already. Name a new file for the backup.")
        unfinished = target.with_name(target.name + ".unfinished")
        with _as_store_error(target), closing(self._connect()) as db:
            try:
                unfinished.write_bytes(b"")
                unfinished.chmod(0o600)
                db.execute("VACUUM INTO ?", [str(unfinished)])
                unfinished.replace(target)
            finally:
                unfinished.unlink(missing_ok=True)

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or its log."""
        with self._writer, _as_store_error(self.path), closing(self._connect()) as db:
            db.execute("VACUUM")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def faults(self) -> list[str]:
        with self.write() as db:
            return [row[0] for row in db.execute("PRAGMA quick_check") if row[0] != "ok"]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with _as_store_error(self.path, sqlite3.Error):
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                db.execute(begin)
                yield db
                db.commit()
            finally:
                db.rollback()
                self._idle.append(db)

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        return db

    def _migrate(self) -> None:
        with FileLock(f"{self.path}.lock"), closing(self._connect()) as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(
                    f"{self.path} was written by a newer version of xval and has been left untouched. Upgrade xval."
                )
            if 0 < version < len(MIGRATIONS):
                copy = self.path.with_name(f"{self.path.stem}-before-format-{version + 1}.db")
                copy.unlink(missing_ok=True)
                self.backup(copy)
            db.execute("PRAGMA journal_mode = WAL")
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                script = migration.read_text(encoding="utf-8")
                db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


@lru_cache(maxsize=8)
def database_at(path: Path) -> Database:
    return Database(path)


def insert(db: Connection, table: str, **values: Any) -> int:
    """`table` and the column names come from this package's code, never from input."""
    sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return db.execute(sql, list(values.values())).lastrowid or 0


def update(db: Connection, table: str, id: int, **values: Any) -> None:
    assignments = ", ".join(f"{name} = ?" for name in values)
    db.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", [*values.values(), id])


def as_list(values: Iterable[Any]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which takes any number of values."""
    return json.dumps(list(values))


@contextmanager
def _as_store_error(path: Path, kinds: Any = (sqlite3.Error, OSError)) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        full = any(words in str(error) for words in ("disk is full", "No space", "disk I/O"))
        cause = "The disk is full or failing. Free some space and try again" if full else f"Cause: {error}"
        raise StoreError(
            f"{path} could not be used, so this step was not saved. Earlier work is kept. {cause}."
        ) from error
