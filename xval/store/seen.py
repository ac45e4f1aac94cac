"""Who has been shown which verdicts. A decision is blind only if its maker had not."""

from collections.abc import Iterable

from xval.store.database import Connection, as_list


def note_cases(db: Connection, case_ids: Iterable[int], person: str) -> None:
    sql = "INSERT OR IGNORE INTO cases_seen SELECT id, ? FROM cases WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, [person, as_list(case_ids)])


def note_version(db: Connection, version_id: int, person: str) -> None:
    db.execute(
        "INSERT OR IGNORE INTO versions_seen SELECT id, ? FROM versions WHERE id = ?", [person, version_id]
    )


def has_seen_version(db: Connection, version_id: int, person: str) -> bool:
    sql = "SELECT 1 FROM versions_seen WHERE version_id = ? AND person = ?"
    return bool(db.execute(sql, [version_id, person]).fetchone())


def has_seen_case(db: Connection, case_id: int, person: str) -> bool:
    sql = """SELECT 1 FROM cases_seen WHERE case_id = ?1 AND person = ?2 UNION ALL
             SELECT 1 FROM claims JOIN versions_seen USING (version_id) WHERE case_id = ?1 AND person = ?2"""
    return bool(db.execute(sql, [case_id, person]).fetchone())
