"""The append-only record of people's decisions, and of who has been shown which verdicts."""

import json
from collections import defaultdict
from collections.abc import Iterable

from xval.core.decisions import Decision
from xval.store.database import Connection, as_list, insert

_LISTS = ("marks", "judgements")


def append(db: Connection, case_id: int, decision: Decision) -> int:
    """For `cases.record`, which also updates the case."""
    values = decision.model_dump(mode="json", exclude={"id"})
    values |= {name: json.dumps(values[name], ensure_ascii=False) for name in _LISTS}
    return insert(db, "decisions", case_id=case_id, **values)


def histories(db: Connection, case_ids: Iterable[int]) -> defaultdict[int, list[Decision]]:
    found = defaultdict(list)
    sql = "SELECT * FROM decisions WHERE case_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    for row in db.execute(sql, [as_list(case_ids)]):
        found[row["case_id"]].append(Decision(**{**row, **{name: json.loads(row[name]) for name in _LISTS}}))
    return found


def history(db: Connection, case_id: int) -> list[Decision]:
    return histories(db, [case_id])[case_id]


def note_cases_seen(db: Connection, case_ids: Iterable[int], person: str) -> None:
    sql = "INSERT OR IGNORE INTO cases_seen SELECT id, ? FROM cases WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, [person, as_list(case_ids)])


def note_run_seen(db: Connection, run_id: int, person: str) -> None:
    db.execute("INSERT OR IGNORE INTO runs_seen VALUES (?, ?)", [run_id, person])


def has_seen_run(db: Connection, run_id: int, person: str) -> bool:
    return bool(
        db.execute("SELECT 1 FROM runs_seen WHERE run_id = ? AND person = ?", [run_id, person]).fetchone()
    )


def has_seen_verdicts(db: Connection, case_id: int, person: str) -> bool:
    sql = """SELECT 1 FROM cases_seen WHERE case_id = ?1 AND person = ?2 UNION ALL
             SELECT 1 FROM claims JOIN runs_seen USING (run_id) WHERE case_id = ?1 AND person = ?2"""
    return bool(db.execute(sql, [case_id, person]).fetchone())
