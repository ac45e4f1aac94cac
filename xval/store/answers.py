"""The cache of valid answers, and the batches whose answers are still to come.

`packets.answer_keys` makes the keys. Anchoring and guards run again on each use, so a fix reaches old answers.
"""

import json
from collections.abc import Iterable
from typing import Any

from xval.core.review import Review
from xval.store.database import Connection, as_list, insert


def find(db: Connection, keys: Iterable[str], purpose: str) -> dict[str, Review]:
    """As the checkers gave them, placeholders included. What other work than `purpose` paid for is `cached`."""
    sql = "SELECT answers.key, purpose, review FROM json_each(?) JOIN answers ON answers.key = value"
    found = {}
    for key, paid_by, review in db.execute(sql, [as_list(keys)]):
        found[key] = Review.model_validate_json(review)
        found[key].cached = paid_by != purpose
    return found


def keep(db: Connection, key: str, case_id: int, purpose: str, review: Review) -> None:
    """Nothing is kept for a case whose source was deleted meanwhile."""
    sql = "INSERT OR REPLACE INTO answers SELECT ?, id, ?, ? FROM cases WHERE id = ?"
    db.execute(sql, [key, purpose, review.to_store(), case_id])


def add_batch(db: Connection, id: str, purpose: str, checker: str, items: Any) -> None:
    insert(db, "batches", {"id": id, "purpose": purpose, "checker": checker, "items": json.dumps(items)})


def open_batches(db: Connection, purpose: str, checker: str) -> dict[str, Any]:
    rows = db.execute("SELECT id, items FROM batches WHERE purpose = ? AND checker = ?", [purpose, checker])
    return {id: json.loads(items) for id, items in rows}


def batch_ids(db: Connection) -> set[str]:
    return {row[0] for row in db.execute("SELECT id FROM batches")}


def rename_batch(db: Connection, id: str, new_id: str) -> None:
    db.execute("UPDATE batches SET id = ? WHERE id = ?", [new_id, id])


def close_batch(db: Connection, id: str) -> None:
    db.execute("DELETE FROM batches WHERE id = ?", [id])
