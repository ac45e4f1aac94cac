"""The writer's own Word file, kept with the version that was read from it. It is deleted with that version."""

from xval.core.access.people import Person
from xval.core.checks import Version
from xval.store import checks
from xval.store.database import Connection


def keep(db: Connection, version_id: int, data: bytes | None) -> None:
    """None records that the version came from a file of another kind, so that no earlier Word file serves it."""
    db.execute("INSERT OR REPLACE INTO word_files (version_id, file) VALUES (?, ?)", [version_id, data])


def origin_of(db: Connection, version: Version, person: Person) -> Version | None:
    """The version whose Word file serves this one: itself, or the one that it was edited from."""
    sql = """SELECT version_id, length(file) FROM versions JOIN word_files ON version_id = versions.id
             WHERE check_id = ? AND version_id <= ? ORDER BY version_id DESC"""
    latest = db.execute(sql, [version.check_id, version.id]).fetchone()
    if not latest or not latest[1]:
        return None
    return next((v for v in checks.versions(db, version.check_id, person) if v.id == latest[0]), None)


def load(db: Connection, origin: Version) -> bytes:
    return bytes(db.execute("SELECT file FROM word_files WHERE version_id = ?", [origin.id]).fetchone()[0])
