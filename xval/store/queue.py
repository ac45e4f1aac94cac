"""The one review queue across all checks."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from xval.core.access.people import Person
from xval.core.text.searching import pattern_for
from xval.core.verdicts import Queue
from xval.store import visibility
from xval.store.database import Connection, as_list

Position = tuple[int, int]  # urgency, case id
START: Position = (-1, 0)

_FOR_THIS_PERSON = f"""{visibility.visible("cases")}
    AND (not_for IS NULL OR NOT EXISTS (SELECT 1 FROM json_each(not_for) WHERE value = :person))"""
_CONDITIONS = {
    "mine": "instr(people, :quoted_person)",
    "check_id": "id IN (SELECT case_id FROM claims JOIN versions v ON v.id = version_id WHERE check_id = :check_id)",
    "source_hash": "source_set IN (SELECT source_set FROM set_members WHERE hash = :source_hash)",
    "reason": "instr(reasons, :reason)",
    "search": "claim REGEXP :pattern",
}


@dataclass(frozen=True)
class Filter:
    queue: Queue = Queue.WAITING
    mine: bool = False
    check_id: int | None = None
    source_hash: str | None = None
    reason: str | None = None
    search: str = ""

    @property
    def narrows(self) -> bool:
        return any(getattr(self, name) for name in _CONDITIONS)


def following(
    db: Connection, person: Person, wanted: Filter, after: Position, avoid: Iterable[int] = ()
) -> int | None:
    """The first case past `after`, in order of urgency and then of age."""
    where, values = _where(person, wanted)
    values |= {"urgency": after[0], "id": after[1], "avoid": as_list(avoid)}
    # Two range reads: SQLite does not seek on a pair of columns that ends in the row id.
    for beyond in ("urgency = :urgency AND id > :id", "urgency > :urgency"):
        sql = f"""SELECT id FROM cases WHERE {where} AND {beyond}
                  AND id NOT IN (SELECT value FROM json_each(:avoid)) ORDER BY urgency, id LIMIT 1"""
        if row := db.execute(sql, values).fetchone():
            return int(row[0])
    return None


def size(db: Connection, person: Person, wanted: Filter, at_most: int) -> int:
    where, values = _where(person, wanted)
    sql = f"SELECT count(*) FROM (SELECT 1 FROM cases WHERE {where} LIMIT :most)"
    return int(db.execute(sql, values | {"most": at_most}).fetchone()[0])


def matching(db: Connection, person: Person, wanted: Filter, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    return [
        row[0]
        for row in db.execute(f"SELECT id FROM cases WHERE {where} LIMIT :most", values | {"most": limit})
    ]


def sizes(db: Connection, person: Person) -> Counter[str]:
    shared = db.execute("SELECT queue, cases FROM queue_sizes").fetchall()
    personal = db.execute(
        f"""SELECT queue, count(*) FROM cases INDEXED BY cases_personal
            WHERE (viewers IS NOT NULL OR not_for IS NOT NULL) AND queue IS NOT NULL AND {_FOR_THIS_PERSON}
            GROUP BY queue""",
        visibility.viewer(person),
    ).fetchall()
    return Counter(dict(shared)) + Counter(dict(personal))


def _where(person: Person, wanted: Filter) -> tuple[str, dict[str, Any]]:
    values = asdict(wanted) | visibility.viewer(person) | {"quoted_person": as_list([person.id])[1:-1]}
    values["pattern"] = pattern_for(wanted.search)
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    # With a check or a source to go by, reading its few cases beats walking the whole queue.
    queue = "+queue" if wanted.check_id or wanted.source_hash else "queue"
    return " AND ".join([f"{queue} = :queue", *conditions, _FOR_THIS_PERSON]), values
