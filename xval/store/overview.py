"""What a desk keeps about its checks: titles, writers, checkers and due dates, and each one's summary."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from xval.core.access.people import Person
from xval.core.checks import Version
from xval.core.clock import now
from xval.core.history.progress import Stage, Summary
from xval.core.text.searching import pattern_for
from xval.store import visibility
from xval.store.database import Connection, as_list, insert


@dataclass(frozen=True)
class Details:
    title: str = ""
    writer: str = ""
    checker: str = ""  # who is to check it, by name or address
    due: str = ""  # a date in ISO 8601


@dataclass(frozen=True)
class Row:
    check_id: int
    version_id: int
    number: int
    created_at: str
    is_draft: bool
    confidential: bool
    details: Details
    summary: Summary | None  # None until it has been worked out since the last change


@dataclass(frozen=True)
class Wanted:
    search: str = ""  # in the title, the writer or the checker
    checker: str = ""  # a person's id
    assigned: bool = False  # by someone's choice, and not only by having started the check
    stages: tuple[Stage, ...] = ()
    is_draft: bool | None = None
    due_by: str = ""
    by_due_date: bool = False  # otherwise the latest change comes first
    check_id: int | None = None


def detail(name: str, column: str = "value") -> str:
    """SQL for a detail of the check in `versions`. One given in confidence stays off its open versions."""
    return f"""(SELECT {column} FROM check_details d WHERE d.check_id = versions.check_id AND field = '{name}'
                AND (NOT d.private OR versions.private) ORDER BY d.id DESC LIMIT 1)"""


def _starter(column: str) -> str:
    return f"(SELECT {column} FROM versions v WHERE v.check_id = versions.check_id ORDER BY number LIMIT 1)"


_ROWS = f"""
    SELECT check_id, versions.id AS version_id, number, created_at, draft_text IS NOT NULL AS is_draft,
           viewers IS NOT NULL AS confidential, stage, summary,
           coalesce({detail("title")}, title) AS title, coalesce({detail("writer")}, '') AS writer,
           coalesce({detail("checker")}, {_starter("name")}) AS checker, coalesce({detail("due")}, '') AS due,
           {detail("checker", "assignee")} AS assignee, {_starter("person")} AS starter
    FROM versions LEFT JOIN summaries ON version_id = versions.id
    WHERE {visibility.visible("versions")} AND NOT EXISTS (
        SELECT 1 FROM versions later WHERE later.check_id = versions.check_id AND later.id > versions.id
        AND {visibility.visible("later")})"""
_CONDITIONS = {
    "search": "title || ' ' || writer || ' ' || checker REGEXP :pattern",
    "checker": "coalesce(assignee, starter) = :checker",
    "assigned": "assignee IS NOT NULL AND check_id IN (SELECT check_id FROM check_details WHERE assignee = :checker)",
    "stages": "(stage IS NULL OR stage IN (SELECT value FROM json_each(:stage_list)))",
    "due_by": "due != '' AND due <= :due_by",
    "check_id": "check_id = :check_id",
}


def rows(db: Connection, person: Person, wanted: Wanted, limit: int, offset: int = 0) -> list[Row]:
    """Each check's last version that the person may see. One without a summary may turn out not to be wanted."""
    values = asdict(wanted) | {"pattern": pattern_for(wanted.search), "stage_list": as_list(wanted.stages)}
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    conditions += [] if wanted.is_draft is None else ["is_draft = :is_draft"]
    order = "due = '', due, version_id DESC" if wanted.by_due_date else "version_id DESC"
    sql = f"SELECT * FROM ({_ROWS}) WHERE {' AND '.join(conditions) or 1} ORDER BY {order} LIMIT :limit OFFSET :offset"
    return [
        Row(
            row["check_id"],
            row["version_id"],
            row["number"],
            row["created_at"],
            bool(row["is_draft"]),
            bool(row["confidential"]),
            Details(row["title"], row["writer"], row["checker"], row["due"]),
            row["summary"] and Summary.model_validate_json(row["summary"]),
        )
        for row in db.execute(sql, values | visibility.viewer(person) | {"limit": limit, "offset": offset})
    ]


def describe(db: Connection, version: Version, person: Person, changes: Mapping[str, str]) -> None:
    """One row for each detail, so that colleagues who change different ones lose nothing."""
    by = {
        "check_id": version.check_id,
        "person": person.id,
        "name": person.name,
        "at": now(),
        "private": version.private,
    }
    for field, value in changes.items():
        assignee = Person.named(value).id if field == "checker" else None
        insert(db, "check_details", by | {"field": field, "value": value, "assignee": assignee})


def colleagues(db: Connection, person: Person) -> list[str]:
    """Who has lately checked or decided, as a name or an address that `Person.named` knows them by."""
    sql = f"""SELECT * FROM (
                  SELECT person, name FROM steps WHERE NOT private AND NOT imported ORDER BY id DESC LIMIT 5000)
              UNION SELECT * FROM (
                  SELECT person, name FROM versions WHERE {visibility.visible("versions")}
                  ORDER BY id DESC LIMIT 500)"""
    found = {
        id: name if Person.named(name).id == id else id
        for id, name in db.execute(sql, visibility.viewer(person))
        if id
    }
    return [name for _, name in sorted(found.items())]


def summaries(db: Connection, version_ids: Iterable[int]) -> dict[int, Summary]:
    sql = "SELECT version_id, summary FROM json_each(?) JOIN summaries ON version_id = value"
    return {id: Summary.model_validate_json(text) for id, text in db.execute(sql, [as_list(version_ids)])}


def keep_summary(db: Connection, version_id: int, summary: Summary) -> None:
    sql = "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)"
    db.execute(sql, [version_id, summary.stage, summary.model_dump_json()])
