"""The labelled cases, and the counts behind the quality figures."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from xval.core.people import Person
from xval.core.searching import pattern_for
from xval.store import visibility
from xval.store.database import Connection, as_list

_CONDITIONS = {
    "label": "label = :label",
    "decided_by": "decided_by = :decided_by",
    "search": "claim REGEXP :pattern",
    "reviewer": """EXISTS (SELECT 1 FROM steps d WHERE d.case_id = cases.id AND d.verdict IS NOT NULL
                           AND d.name REGEXP :name_pattern)""",
    "evidence_only": "NOT example AND decided_by != 'bulk_approval'",
}


@dataclass(frozen=True)
class Selection:
    label: str | None = None
    decided_by: str | None = None
    search: str = ""
    reviewer: str = ""
    evidence_only: bool = False  # without bulk approvals and the built-in examples
    with_confidential: bool = False


def count(db: Connection, person: Person, wanted: Selection) -> int:
    where, values = _where(person, wanted)
    sql = f"SELECT count(*) FROM cases INDEXED BY cases_labelled WHERE {where}"
    return int(db.execute(sql, values).fetchone()[0])


def resting_on(db: Connection, source_hashes: list[str]) -> int:
    sql = """SELECT count(*) FROM cases WHERE label IS NOT NULL
             AND source_set IN (SELECT source_set FROM json_each(?) JOIN set_members ON hash = value)"""
    return int(db.execute(sql, [as_list(source_hashes)]).fetchone()[0])


def ids_after(db: Connection, person: Person, wanted: Selection, after: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases WHERE {where} AND id > :after ORDER BY id LIMIT :limit"
    return [row[0] for row in db.execute(sql, values | {"after": after, "limit": limit})]


def newest_ids(db: Connection, person: Person, wanted: Selection, offset: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases WHERE {where} ORDER BY id DESC LIMIT :limit OFFSET :offset"
    return [row[0] for row in db.execute(sql, values | {"offset": offset, "limit": limit})]


def case_scorecards(db: Connection, person: Person) -> Iterator[tuple[Any, int]]:
    """Each distinct scorecard, with the number of cases that have it and that the person may see."""
    sql = f"""SELECT scorecard, count(*) FROM cases INDEXED BY cases_by_scorecard
              WHERE scorecard IS NOT NULL AND {visibility.visible("cases")} GROUP BY scorecard"""
    return ((json.loads(card), number) for card, number in db.execute(sql, visibility.viewer(person)))


def claim_scorecards(db: Connection, person: Person) -> Iterator[tuple[Any, int]]:
    """The same for claims. Counting all and taking away the hidden few spares reading each one's version."""
    counted = "SELECT scorecard, count(*) FROM {} WHERE scorecard IS NOT NULL {} GROUP BY scorecard"
    every = Counter(dict(db.execute(counted.format("claims", "")).fetchall()))
    hidden = counted.format(
        "versions CROSS JOIN claims ON version_id = versions.id",
        f"AND viewers IS NOT NULL AND NOT {visibility.visible('versions')}",
    )
    every -= Counter(dict(db.execute(hidden, visibility.viewer(person)).fetchall()))
    return ((json.loads(card), number) for card, number in every.items())


def _where(person: Person, wanted: Selection) -> tuple[str, dict[str, Any]]:
    values = asdict(wanted) | {
        "pattern": pattern_for(wanted.search),
        "name_pattern": pattern_for(wanted.reviewer),
    }
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    visible = visibility.visible("cases") if wanted.with_confidential else "viewers IS NULL"
    return " AND ".join(["label IS NOT NULL", visible, *conditions]), values | visibility.viewer(person)
