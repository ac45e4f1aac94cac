"""Fresh runs over the golden set, kept apart from the editors' runs and from the queue."""

from typing import NamedTuple

from xval.core.clock import now
from xval.store.database import Connection, insert, update


class Stored(NamedTuple):
    id: int
    created_at: str
    setup: str
    finished: bool
    regressed: bool
    progress: str


def begin(db: Connection, setup: str) -> int:
    """An unfinished evaluation with the same set-up goes on instead."""
    row = db.execute("SELECT id FROM evaluations WHERE setup = ? AND NOT finished", [setup]).fetchone()
    return row[0] if row else insert(db, "evaluations", created_at=now(), setup=setup)


def change(db: Connection, id: int, **values: str | bool) -> None:
    update(db, "evaluations", id, **values)


def newest(db: Connection, limit: int = -1) -> list[Stored]:
    return [Stored(*row) for row in db.execute("SELECT * FROM evaluations ORDER BY id DESC LIMIT ?", [limit])]


def save_outcome(db: Connection, id: int, case_id: int, outcome: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO evaluated_cases SELECT ?, id, ? FROM cases WHERE id = ?",
        [id, outcome, case_id],
    )


def outcomes(db: Connection, id: int) -> dict[int, str]:
    return dict(
        db.execute("SELECT case_id, outcome FROM evaluated_cases WHERE evaluation_id = ?", [id]).fetchall()
    )
