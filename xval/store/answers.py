"""The cache of valid answers, and the batches whose answers are still to come."""

import json
from collections.abc import Iterable
from typing import Any

from xval.store.database import Connection, as_list, insert


def find(db: Connection, keys: Iterable[str]) -> dict[str, Any]:
    rows = db.execute(
        "SELECT key, answer FROM answers WHERE key IN (SELECT value FROM json_each(?))", [as_list(keys)]
    )
    return {key: json.loads(answer) for key, answer in rows}


def keep(db: Connection, key: str, case_id: int, answer: Any) -> None:
    """Nothing is kept for a case whose source was deleted meanwhile."""
    sql = "INSERT OR REPLACE INTO answers SELECT ?, id, ? FROM cases WHERE id = ?"
    db.execute(sql, [key, json.dumps(answer, ensure_ascii=False), case_id])


def add_batch(db: Connection, id: str, purpose: str, checker: str, items: Any) -> None:
    insert(db, "batches", id=id, purpose=purpose, checker=checker, items=json.dumps(items))


def open_batches(db: Connection, purpose: str, checker: str) -> dict[str, Any]:
    rows = db.execute("SELECT id, items FROM batches WHERE purpose = ? AND checker = ?", [purpose, checker])
    return {id: json.loads(items) for id, items in rows}


def close_batch(db: Connection, id: str) -> None:
    db.execute("DELETE FROM batches WHERE id = ?", [id])
