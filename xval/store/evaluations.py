"""Fresh runs over the golden set, kept apart from the editors' runs and from the queue."""

from typing import NamedTuple

from xval.core.clock import now
from xval.core.notices import Notice
from xval.store.database import Connection, insert, update


class Stored(NamedTuple):
    id: int
    created_at: str
    setup: str
    finished: bool
    regressed: bool
    progress: Notice | None


def begin(db: Connection, setup: str) -> int:
    """An unfinished evaluation with the same set-up goes on instead."""
    row = db.execute("SELECT id FROM evaluations WHERE setup = ? AND NOT finished", [setup]).fetchone()
    return row[0] if row else insert(db, "evaluations", {"created_at": now(), "setup": setup})


def set_progress(db: Connection, id: int, progress: Notice) -> None:
    update(db, "evaluations", id, {"progress": progress.model_dump_json()})


def finish(db: Connection, id: int) -> None:
    update(db, "evaluations", id, {"finished": True, "progress": None})


def mark_regressed(db: Connection, id: int) -> None:
    update(db, "evaluations", id, {"regressed": True})


def newest(db: Connection, limit: int = -1) -> list[Stored]:
    rows = db.execute("SELECT * FROM evaluations ORDER BY id DESC LIMIT ?", [limit])
    return [
        Stored(**{**row, "progress": row["progress"] and Notice.model_validate_json(row["progress"])})
        for row in rows
    ]


def save_outcome(db: Connection, id: int, case_id: int, outcome: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO evaluated_cases SELECT ?, id, ? FROM cases WHERE id = ?",
        [id, outcome, case_id],
    )


def outcomes(db: Connection, id: int) -> dict[int, str]:
    return dict(
        db.execute("SELECT case_id, outcome FROM evaluated_cases WHERE evaluation_id = ?", [id]).fetchall()
    )
