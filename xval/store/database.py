"""The SQLite file: connections, transactions, turns at writing, and backups."""

import re
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic_core import from_json, to_json

from xval.core.errors import InputError, StoreError
from xval.core.notices import Code, notice

Connection = sqlite3.Connection

FORMAT = 2
SCHEMA = Path(__file__).with_name("schema.sql")

_WAIT_SECONDS = 60
_LOOK_SECONDS = 0.018  # of SQLite's own waiting at a time; beyond that it pauses so long as to miss its turn
_PATIENCE_SECONDS = 0.3  # after which a waiting writer asks a long job to give way
_TURN_SECONDS = 0.15  # that a long job writes before it lets others in


class Database:
    """Safe to share between threads. Each transaction borrows a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[Connection] = []
        self._writer = threading.Lock()
        self._waiting = Path(f"{path}.waiting")
        with as_store_error(path):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(f"{path}.lock"):
                self._open()
            # An empty database as a lock. It can be held without a transaction on the real one, for a rewrite.
            self._turn = sqlite3.connect(
                f"{path}.turn", _LOOK_SECONDS, isolation_level=None, check_same_thread=False
            )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def write(self, *, flush: bool = True) -> Iterator[Connection]:
        """Once the block has ended without an error, its changes are on the disk.

        Without `flush` they outlive the process, but a power cut can lose them until the next flushed write.
        That suits what can be worked out again, and spares colleagues the wait for the disk.
        """
        sync = f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}"
        with self.turn(), self._transaction(sync, "BEGIN IMMEDIATE") as db:
            yield db

    def write_in_turns(self, step: Callable[[Connection], bool]) -> None:
        """Repeat a short `step` until it returns False, committing often and letting other writers in."""
        more = True
        while more:
            with self.write() as db:
                until = time.monotonic() + _TURN_SECONDS
                while (more := step(db)) and time.monotonic() < until:
                    pass
            if more:
                time.sleep(_LOOK_SECONDS)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps every other writer of xval's out, in this process and in others."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self._take_turn():
            if time.monotonic() > deadline:
                raise StoreError(notice(Code.STORE_LOCKED, path=str(self.path)))
            with suppress(OSError):
                self._waiting.touch()
        try:
            yield
        finally:
            self._turn.rollback()
            self._writer.release()

    def was_asked_to_give_way(self) -> bool:
        """Whether a writer has run out of patience since this was last called."""
        with suppress(FileNotFoundError):
            self._waiting.unlink()
            return True
        return False

    def backup(self, target: Path) -> None:
        """Copy the database, consistently, while others go on using it."""
        if target.exists():
            raise InputError("{path} exists already. Name a new file for the backup.", path=target)
        if not target.parent.is_dir():
            raise InputError("The folder {path} does not exist.", path=target.parent)
        if self._damage():
            raise _damaged(self.path)
        unfinished = target.with_name(target.name + ".unfinished")
        with as_store_error(target), closing(self.connect()) as db:
            try:
                copy_into(db, unfinished)
                unfinished.replace(target)
            finally:
                unfinished.unlink(missing_ok=True)

    def faults(self) -> list[str]:
        with self.write():
            pass  # it can be written to
        return self._damage()

    def _damage(self) -> list[str]:
        with self.read() as db:
            return [row[0] for row in db.execute("PRAGMA quick_check") if row[0] != "ok"]

    def connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        db.create_function("regexp", 2, lambda pattern, text: bool(re.search(pattern, text or "")))
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        return db

    def _take_turn(self) -> bool:
        if not self._writer.acquire(timeout=_PATIENCE_SECONDS):
            return False
        try:
            until = time.monotonic() + _PATIENCE_SECONDS / 2
            while not self._turn.in_transaction and time.monotonic() < until:
                self._try_turn()
            return self._turn.in_transaction
        finally:
            if not self._turn.in_transaction:
                self._writer.release()

    def _try_turn(self) -> None:
        with as_store_error(self.path):
            try:
                self._turn.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        with as_store_error(self.path, sqlite3.Error):
            try:
                db = self._idle.pop()
            except IndexError:
                db = self.connect()
            try:
                for statement in opening:
                    db.execute(statement)
                yield db
                db.commit()
            finally:
                db.rollback()
                self._idle.append(db)

    def _open(self) -> None:
        # Asked before connecting, since SQLite takes an empty file for a new database and discards its log.
        if self.path.exists() and not self.path.stat().st_size:
            raise _damaged(self.path)
        with closing(self.connect()) as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if not found and db.execute("SELECT 1 FROM sqlite_schema").fetchone():
                raise _damaged(self.path)
            if found > FORMAT:
                raise StoreError(
                    "{path} was written by a newer version of xval and has been left untouched. Upgrade xval.",
                    path=self.path,
                )
            db.execute("PRAGMA journal_mode = WAL")
            if not found:
                schema = SCHEMA.read_text(encoding="utf-8")
                db.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {FORMAT}; COMMIT")
            elif found < FORMAT:
                from xval.store.migrations import migrate  # sqlite-utils takes a second to load

                copy = self.path.with_name(f"{self.path.stem}-before-format-{found + 1}.db")
                copy.unlink(missing_ok=True)
                self.backup(copy)
                migrate(db, found)


@lru_cache(maxsize=8)
def database_at(path: Path) -> Database:
    return Database(path)


def copy_into(db: Connection, target: Path) -> None:
    """A compact copy, which holds no trace of deleted rows and which only its owner can read."""
    target.write_bytes(b"")
    target.chmod(0o600)
    db.execute("VACUUM INTO ?", [str(target)])


def insert(db: Connection, table: str, row: Mapping[str, Any]) -> int:
    """Returns the row's id. `table` and the column names come from this package's code, never from input."""
    sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.execute(sql, list(row.values())).lastrowid or 0


def update(db: Connection, table: str, id: int, changes: Mapping[str, Any]) -> None:
    assignments = ", ".join(f"{name} = ?" for name in changes)
    db.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", [*changes.values(), id])


def as_list(values: Iterable[Any]) -> str:
    """A parameter for `json_each(?)`, which takes any number of values."""
    return to_json(list(values)).decode()


def decoded(row: sqlite3.Row, json_columns: Iterable[str]) -> dict[str, Any]:
    values = dict(zip(row.keys(), row, strict=True))
    for name in json_columns:
        values[name] = from_json(values[name] or "null")
    return values


@contextmanager
def as_store_error(path: Path, kinds: Any = (sqlite3.Error, OSError)) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path) from error
        if any(words in str(error) for words in ("disk is full", "No space", "disk I/O")):
            raise StoreError(notice(Code.DISK_FULL, path=str(path))) from error
        raise StoreError(notice(Code.STORE_FAILED, path=str(path), cause=str(error))) from error


def _damaged(path: Path) -> StoreError:
    return StoreError(notice(Code.STORE_DAMAGED, path=str(path)))
