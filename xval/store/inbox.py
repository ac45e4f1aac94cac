"""The calls on each person, and which news they have read."""

from collections.abc import Iterable
from typing import NamedTuple

from xval.core.access.people import Person
from xval.core.history.calls import Cause
from xval.store import visibility
from xval.store.database import Connection, as_list


class Unread(NamedTuple):
    step_id: int
    case_id: int  # the latest of the cases that the step reaches
    cause: Cause


def unread(db: Connection, viewer: Person, addressee: str) -> list[Unread]:
    """The newest first, and each step once."""
    sql = f"""SELECT json_extract(call.value, '$[2]') AS step, max(cases.id), json_extract(call.value, '$[1]')
              FROM cases INDEXED BY cases_calling, json_each(calls) call
              WHERE calls IS NOT NULL AND instr(calls, :quoted) AND json_extract(call.value, '$[0]') = :addressee
              AND {visibility.visible("cases")}
              AND NOT EXISTS (SELECT 1 FROM steps_read WHERE person = :addressee AND step_id = step)
              GROUP BY 1, 3 ORDER BY 1 DESC"""
    values = {"addressee": addressee, "quoted": as_list([addressee])[:-1], **visibility.viewer(viewer)}
    return [Unread(step, case, Cause(cause)) for step, case, cause in db.execute(sql, values)]


def mark_read(db: Connection, person: Person, step_ids: Iterable[int]) -> None:
    sql = "INSERT OR IGNORE INTO steps_read SELECT id, ? FROM steps WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, [person.id, as_list(step_ids)])
