"""Checks and their versions."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from xval.core.access.people import Person
from xval.core.checks import RunState, Version
from xval.core.errors import InputError
from xval.core.notices import Notice
from xval.core.translation import to_say
from xval.store import log, overview, visibility
from xval.store.database import Connection, as_list, decoded, insert

NOT_FOUND = to_say("That check does not exist, or it is confidential and not yours.")
IS_LATEST = """NOT EXISTS (
    SELECT 1 FROM versions later WHERE later.check_id = versions.check_id AND later.id > versions.id)"""

_JSON_COLUMNS = (
    "options",
    "source_hashes",
    "checkers",
    "notes",
    "draft_unread_pages",
    "citations",
    "progress",
)
# The title that an editor has given comes later in the row, and so replaces the first one.
_SELECT = f"""SELECT versions.*, coalesce({overview.detail("title")}, title) AS title,
                    owner, private_to, marked, hashes AS source_hashes, viewers IS NOT NULL AS confidential,
                    (SELECT max(id) FROM versions other WHERE other.check_id = checks.id) AS latest_id
             FROM versions JOIN checks ON checks.id = check_id JOIN source_sets ON source_sets.id = source_set"""


def create(db: Connection, owner: str, name: str) -> int:
    return insert(db, "checks", {"owner": owner, "name": name or None})


def make_private(db: Connection, check_id: int, person: str, *, marked: bool) -> str:
    """Returns whose confidential work the check is: this person's, unless someone marked it before."""
    sql = """UPDATE checks SET private_to = coalesce(private_to, ?), marked = marked OR ?
             WHERE id = ? RETURNING private_to"""
    return str(db.execute(sql, [person, marked, check_id]).fetchall()[0][0])


def add_version(db: Connection, row: Mapping[str, Any]) -> int:
    """`row` has a value for each column of `versions` that has no default."""
    encoded = {name: json.dumps(value) if name in _JSON_COLUMNS else value for name, value in row.items()}
    return insert(db, "versions", encoded)


def set_state(db: Connection, version_id: int, state: RunState, why: Notice | None = None) -> None:
    db.execute("UPDATE versions SET state = ? WHERE id = ?", [state, version_id])
    set_progress(db, version_id, why)


def set_progress(db: Connection, version_id: int, progress: Notice | None) -> None:
    db.execute(
        "UPDATE versions SET progress = ? WHERE id = ?", [progress and progress.model_dump_json(), version_id]
    )


def stored_title(db: Connection, version_id: int) -> str:
    """The one that the check began with, whatever an editor has called it since."""
    return str(db.execute("SELECT title FROM versions WHERE id = ?", [version_id]).fetchone()[0])


def state_of(db: Connection, version_id: int) -> RunState | None:
    """None once the version is deleted."""
    row = db.execute("SELECT state FROM versions WHERE id = ?", [version_id]).fetchone()
    return RunState(row[0]) if row else None


def load(db: Connection, version_id: int, person: Person) -> Version:
    """Raises `InputError` unless the version exists and the person may see it."""
    found = _select_visible(db, person, "versions.id = :id", {"id": version_id})
    if not found:
        raise InputError(NOT_FOUND)
    return found[0]


def versions(db: Connection, check_id: int, person: Person) -> list[Version]:
    """Those that the person may see, oldest first."""
    return _select_visible(db, person, "check_id = :check ORDER BY number", {"check": check_id})


def named(db: Connection, person: Person, name: str) -> Version | None:
    """The latest version of the person's check of that name."""
    sql = """SELECT max(versions.id) FROM checks JOIN versions ON check_id = checks.id
             WHERE owner = ? AND checks.name = ?"""
    version_id = db.execute(sql, [person.id, name]).fetchone()[0]
    return load(db, version_id, person) if version_id else None


def with_text(db: Connection, person: Person, text_hash: str) -> list[Version]:
    """The person's checks whose latest version has this very draft or list, the newest first."""
    condition = f"text_hash = :hash AND owner = :owner AND {IS_LATEST} ORDER BY versions.id DESC"
    return _select_visible(db, person, condition, {"hash": text_hash, "owner": person.id})


def visible_among(db: Connection, version_ids: Iterable[int | None], person: Person) -> set[int]:
    sql = f"""SELECT versions.id FROM json_each(:ids) JOIN versions ON versions.id = value
              WHERE {visibility.visible("versions")}"""
    return {row[0] for row in db.execute(sql, {"ids": as_list(version_ids), **visibility.viewer(person)})}


def source_wordings(db: Connection, check_id: int) -> list[str]:
    """Of every source that any version of the check has had."""
    sql = """SELECT DISTINCT value FROM versions JOIN source_sets ON source_sets.id = source_set, json_each(wordings)
             WHERE check_id = ?"""
    return [row[0] for row in db.execute(sql, [check_id])]


def unmarked_sources(db: Connection, check_id: int) -> list[str]:
    """The hashes of those that any version of the check has had."""
    sql = """SELECT DISTINCT hash FROM versions JOIN set_members USING (source_set) JOIN sources USING (hash)
             WHERE check_id = ? AND wording NOT IN (SELECT print FROM secrets)"""
    return [row[0] for row in db.execute(sql, [check_id])]


def high_risk_since(db: Connection, check_id: int) -> tuple[Person, set[int]] | None:
    """Who made the check high-risk, and the claims that it has held since. None if it is not."""
    marked = "check_id = ? AND json_extract(options, '$.high_risk')"
    first = db.execute(f"SELECT person, name FROM versions WHERE {marked} ORDER BY id", [check_id]).fetchone()
    sql = f"SELECT claims.id FROM versions JOIN claims ON version_id = versions.id WHERE {marked}"
    return (Person(*first), {row[0] for row in db.execute(sql, [check_id])}) if first else None


def owned_with_words(
    db: Connection, owner: str, words: Iterable[str], source_wordings: Iterable[str]
) -> list[int]:
    """The owner's unmarked checks that hold any of these words against any of these sources."""
    sql = """SELECT DISTINCT checks.id FROM json_each(:words) word CROSS JOIN cases ON words = word.value
             CROSS JOIN claims ON case_id = cases.id JOIN versions ON versions.id = version_id
             JOIN checks ON checks.id = check_id
             WHERE owner = :owner AND NOT marked AND versions.source_set IN (
                 SELECT source_set FROM json_each(:sources) JOIN sources ON wording = value
                 JOIN set_members USING (hash))"""
    values = {"owner": owner, "words": as_list(words), "sources": as_list(source_wordings)}
    return [row[0] for row in db.execute(sql, values)]


def open_to_colleagues(db: Connection, person: str, words: Iterable[str]) -> set[str]:
    """Those of the words that stand in an open check of someone else's."""
    sql = """SELECT value FROM json_each(?) WHERE EXISTS (
                 SELECT 1 FROM cases CROSS JOIN claims ON case_id = cases.id JOIN versions ON versions.id = version_id
                 JOIN checks ON checks.id = check_id
                 WHERE words = value AND versions.viewers IS NULL AND owner NOT IN (?, ''))"""
    return {row[0] for row in db.execute(sql, [as_list(words), person])}


def signed_off_with(db: Connection, source_hashes: Iterable[str]) -> int:
    """How many signed-off checks had one of the sources in any version: a sign-off rests on earlier decisions too."""
    sql = f"""SELECT count(DISTINCT versions.check_id) FROM json_each(?) JOIN set_members ON hash = value
             JOIN versions USING (source_set) CROSS JOIN steps ON steps.check_id = versions.check_id
             AND case_id IS NULL AND action = 'signed_off' AND {log.NOT_UNDONE}"""
    return int(db.execute(sql, [as_list(source_hashes)]).fetchone()[0])


def delete_version(db: Connection, version: Version) -> None:
    """With its claims, reviews and sign-offs. A check goes with its last version."""
    db.execute("DELETE FROM versions WHERE id = ?", [version.id])
    values = {"check": version.check_id, "version": version.id}
    db.execute(
        "DELETE FROM steps WHERE check_id = :check AND case_id IS NULL AND version_id = :version", values
    )
    db.execute(
        "DELETE FROM checks WHERE id = :check AND id NOT IN (SELECT check_id FROM versions WHERE check_id = :check)",
        values,
    )


# For the engine, the index and deletion, which show nothing to anyone.


def unguarded(db: Connection, version_id: int) -> Version:
    return _select(db, "versions.id = :id", {"id": version_id})[0]


def unguarded_versions(db: Connection, check_id: int) -> list[Version]:
    return _select(db, "check_id = :check ORDER BY number", {"check": check_id})


def unguarded_running(db: Connection) -> list[Version]:
    return _select(db, "state = 'running'", {})


def unguarded_paused(db: Connection) -> list[Version]:
    """The latest versions that were started on a page, and wait."""
    condition = (
        f"state = 'waiting' AND json_extract(progress, '$.values.circumstances') IS NOT NULL AND {IS_LATEST}"
    )
    return _select(db, condition, {})


def unguarded_resting_on(db: Connection, source_hash: str) -> Version | None:
    """The oldest version that rests on the source."""
    condition = """source_set IN (SELECT source_set FROM set_members WHERE hash = :hash)
                   ORDER BY versions.id LIMIT 1"""
    return next(iter(_select(db, condition, {"hash": source_hash})), None)


def _select_visible(db: Connection, person: Person, condition: str, values: dict[str, Any]) -> list[Version]:
    return _select(
        db, f"{visibility.visible('versions')} AND {condition}", values | visibility.viewer(person)
    )


def _select(db: Connection, condition: str, values: dict[str, Any]) -> list[Version]:
    return list(map(_version, db.execute(f"{_SELECT} WHERE {condition}", values)))


def _version(row: sqlite3.Row) -> Version:
    return Version.model_validate(decoded(row, _JSON_COLUMNS))
