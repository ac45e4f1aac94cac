"""The labelled cases, and the counts behind the quality figures."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from xval.core.people import Person
from xval.store import visibility
from xval.store.database import Connection

_CONDITIONS = {
    "label": "label = :label",
    "decided_by": "decided_by = :decided_by",
    "search": "instr(lower(claim), lower(:search))",
    "reviewer": """EXISTS (SELECT 1 FROM decisions d WHERE d.case_id = cases.id AND d.verdict IS NOT NULL
                           AND instr(lower(d.name), lower(:reviewer)))""",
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
    return int(
        db.execute(f"SELECT count(*) FROM cases INDEXED BY cases_labelled WHERE {where}", values).fetchone()[
            0
        ]
    )


def ids_after(db: Connection, person: Person, wanted: Selection, after: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases WHERE {where} AND id > :after ORDER BY id LIMIT :limit"
    return [row[0] for row in db.execute(sql, values | {"after": after, "limit": limit})]


def newest_ids(db: Connection, person: Person, wanted: Selection, offset: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases WHERE {where} ORDER BY id DESC LIMIT :limit OFFSET :offset"
    return [row[0] for row in db.execute(sql, values | {"offset": offset, "limit": limit})]


def case_scorecards(db: Connection) -> Iterator[tuple[Any, int]]:
    return _scorecards(db, "cases")


def claim_scorecards(db: Connection) -> Iterator[tuple[Any, int]]:
    return _scorecards(db, "claims")


def _scorecards(db: Connection, table: str) -> Iterator[tuple[Any, int]]:
    """Each distinct scorecard, with the number of rows that have it."""
    rows = db.execute(
        f"SELECT scorecard, count(*) FROM {table} WHERE scorecard IS NOT NULL GROUP BY scorecard"
    )
    return ((json.loads(scorecard), number) for scorecard, number in rows)


def _where(person: Person, wanted: Selection) -> tuple[str, dict[str, Any]]:
    values = asdict(wanted)
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    visible = visibility.CASE if wanted.with_confidential else "NOT confidential"
    return " AND ".join(["label IS NOT NULL", visible, *conditions]), values | visibility.viewer(person)
