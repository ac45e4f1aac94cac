"""What each request cost, and the totals by month."""

from typing import Any, NamedTuple

from xval.core.clock import now
from xval.core.review import Usage
from xval.store.database import Connection, insert, update


class Spent(NamedTuple):
    cost: float
    unpriced_tokens: int


class ModelMonth(NamedTuple):
    month: str
    model: str
    requests: int
    tokens: int
    unpriced_tokens: int
    cost: float


def hold(db: Connection, purpose: str, model: str, most: Usage, until: str) -> int:
    row = {"at": now(), "purpose": purpose, "model": model, "held_until": until}
    return insert(db, "requests", row | _columns(most))


def settle(db: Connection, id: int, usage: Usage) -> None:
    update(db, "requests", id, {"held_until": None, **_columns(usage)})


def this_month(db: Connection) -> Spent:
    """With all that is held for requests under way, and for any whose reply was never seen."""
    sql = "SELECT total(cost), coalesce(sum(unpriced_tokens), 0) FROM spending WHERE month = ?"
    return Spent(*db.execute(sql, [now()[:7]]).fetchone())


def under_way(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM requests WHERE held_until > ?", [now()]).fetchone())


def usage_for(db: Connection, purpose: str, after: int = 0) -> Usage:
    row = db.execute(
        """SELECT count(*) AS requests, total(input_tokens) AS input_tokens, total(cached_tokens) AS cached_tokens,
                  total(output_tokens) AS output_tokens, iif(count(cost) = count(*), total(cost), NULL) AS cost
           FROM requests WHERE purpose = ? AND id > ? AND held_until IS NULL""",
        [purpose, after],
    ).fetchone()
    return Usage(**row)


def last_request_id(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM requests").fetchone()[0])


def by_month(db: Connection) -> list[ModelMonth]:
    return [ModelMonth(*row) for row in db.execute("SELECT * FROM spending ORDER BY month DESC, model")]


def _columns(usage: Usage) -> dict[str, Any]:
    return usage.model_dump(exclude={"requests"})
