"""The one review queue across all runs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from xval.core.people import Person
from xval.core.settlement import Lane
from xval.store import visibility
from xval.store.database import Connection, as_list

Position = tuple[int, int]  # urgency, case id
START: Position = (-1, 0)

_OWN_DECISION = "EXISTS (SELECT 1 FROM decisions d WHERE d.case_id = cases.id AND d.person = :person)"
# Nobody is asked for a second opinion on their own first one.
_FOR_THIS_PERSON = f"{visibility.CASE} AND NOT (queue = 'second_opinion' AND {_OWN_DECISION})"
_CONDITIONS = {
    "mine": "EXISTS (SELECT 1 FROM case_people p WHERE p.case_id = cases.id AND p.person = :person)",
    "draft_id": "id IN (SELECT case_id FROM claims JOIN runs ON runs.id = run_id WHERE draft_id = :draft_id)",
    "source_hash": "id IN (SELECT case_id FROM case_sources WHERE hash = :source_hash)",
    "reason": "instr(reasons, :reason)",
    "search": "instr(lower(claim), lower(:search))",
}


@dataclass(frozen=True)
class Filter:
    lane: Lane = Lane.WAITING
    mine: bool = False
    draft_id: int | None = None
    source_hash: str | None = None
    reason: str | None = None  # a `Reason`, or a `Queue`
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


def lane_sizes(db: Connection, person: Person) -> Counter[str]:
    shared = db.execute("SELECT lane, cases FROM lane_sizes").fetchall()
    personal = db.execute(
        f"""SELECT lane, count(*) FROM cases INDEXED BY cases_personal
            WHERE (confidential OR queue = 'second_opinion') AND {_FOR_THIS_PERSON} GROUP BY lane""",
        visibility.viewer(person),
    ).fetchall()
    return Counter(dict(shared)) + Counter(dict(personal))


def _where(person: Person, wanted: Filter) -> tuple[str, dict[str, Any]]:
    values = asdict(wanted)
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    # With a draft or a source to go by, reading its few cases beats walking the whole lane.
    lane = "+lane" if wanted.draft_id or wanted.source_hash else "lane"
    return " AND ".join([f"{lane} = :lane", *conditions, _FOR_THIS_PERSON]), values | visibility.viewer(
        person
    )
