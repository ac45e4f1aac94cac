"""The append-only log of people's steps. `index.record` appends one and updates the queues."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from xval.core.access.people import Person
from xval.core.history.log import EDITS, Step
from xval.store import visibility
from xval.store.database import Connection, as_list, decoded, insert

_LISTS = ("lifts", "marks", "disputed", "reviews")
NOT_UNDONE = """NOT EXISTS (
    SELECT 1 FROM steps undo WHERE undo.action = 'undone' AND json_extract(undo.lifts, '$[0]') = +steps.id)"""
# A rewording cannot be taken back once the claim has been reworded again, or removed.
_OVERTAKEN = """action = 'reworded' AND EXISTS (
    SELECT 1 FROM claims was JOIN claims made ON made.id = was.id AND made.version_id = steps.version_id
    WHERE was.case_id = steps.case_id AND NOT EXISTS (
        SELECT 1 FROM claims now WHERE now.id = made.id AND now.text = made.text
        AND now.version_id = (SELECT max(id) FROM versions WHERE check_id = steps.check_id)))"""


def append(db: Connection, step: Step) -> int:
    return insert(db, "steps", row_of(step))


def row_of(step: Step) -> dict[str, Any]:
    lists = step.model_dump(mode="json", include=set(_LISTS), exclude_defaults=True, round_trip=True)
    row = step.model_dump(mode="json", exclude={"id", *_LISTS})
    return row | {name: as_list(lists.get(name, [])) for name in _LISTS}


def on_cases(db: Connection, case_ids: Iterable[int]) -> defaultdict[int, list[Step]]:
    """Each case's own steps, oldest first."""
    found = defaultdict(list)
    sql = "SELECT * FROM steps WHERE case_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    for row in db.execute(sql, [as_list(case_ids)]):
        found[row["case_id"]].append(_step(row))
    return found


def on_versions(db: Connection, check_id: int) -> list[Step]:
    """The steps on the check's versions as wholes, oldest first."""
    sql = "SELECT * FROM steps WHERE check_id = ? AND case_id IS NULL ORDER BY id"
    return list(map(_step, db.execute(sql, [check_id])))


def after(db: Connection, step_id: int, limit: int) -> list[Step]:
    """Everyone's, oldest first, whoever may see them."""
    return list(
        map(_step, db.execute("SELECT * FROM steps WHERE id > ? ORDER BY id LIMIT ?", [step_id, limit]))
    )


def worked_openly(db: Connection, check_id: int) -> list[str]:
    """Who took a step on the check, or on one of its cases, while that was not confidential."""
    sql = """SELECT person FROM steps WHERE check_id = ?1 AND NOT private UNION
             SELECT steps.person FROM versions JOIN claims ON claims.version_id = versions.id JOIN steps USING (case_id)
             WHERE versions.check_id = ?1 AND NOT steps.private AND steps.check_id IS NULL AND NOT imported"""
    return [row[0] for row in db.execute(sql, [check_id])]


def edits(db: Connection, check_id: int) -> dict[int | None, Step]:
    """By version, the step that made it, where that was one claim added, reworded or removed."""
    sql = "SELECT * FROM steps WHERE check_id = ? AND action IN (SELECT value FROM json_each(?))"
    return {step.version_id: step for step in map(_step, db.execute(sql, [check_id, as_list(EDITS)]))}


def last_undoable(db: Connection, person: Person, check_id: int | None) -> Step | None:
    """The person's latest step that Undo can take back: in one check, or with None, on any claim."""
    on_a_claim = (
        "person = :person AND case_id IS NOT NULL AND action NOT IN (SELECT value FROM json_each(:edits))"
    )
    where = on_a_claim if check_id is None else "+person = :person AND check_id = :check"
    sql = f"""SELECT * FROM steps WHERE {where} AND gesture IS NOT NULL AND {NOT_UNDONE} AND NOT ({_OVERTAKEN})
              AND (case_id IS NULL
              OR EXISTS (SELECT 1 FROM cases WHERE cases.id = case_id AND {visibility.visible("cases")}))
              ORDER BY id DESC LIMIT 1"""
    values = {"check": check_id, "edits": as_list(EDITS), **visibility.viewer(person)}
    return next(map(_step, db.execute(sql, values)), None)


def of_gesture(db: Connection, gesture: str, person: str, after: int, limit: int) -> list[Step]:
    """Those of its steps past the id `after` that are this person's and not undone yet."""
    sql = f"SELECT * FROM steps WHERE gesture = ? AND +person = ? AND id > ? AND {NOT_UNDONE} ORDER BY id LIMIT ?"
    return list(map(_step, db.execute(sql, [gesture, person, after, limit])))


def _step(row: sqlite3.Row) -> Step:
    return Step.model_validate(decoded(row, _LISTS))
