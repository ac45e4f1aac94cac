"""Forms that were filled in and not yet run. Each is a few named parts: its fields, its files, its fetched pages."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from xval.core.clock import now
from xval.store import erasing
from xval.store.database import Connection, as_list

FIELDS = "fields"  # the part that is a JSON object
HELD = "held_sources"  # in it, the hashes of the texts that the form has a copy of


class Form(NamedTuple):
    token: str
    label: str
    editing: int | None  # the version that it is an edit of
    check_id: int | None = None  # of that version


class Copy(NamedTuple):
    """Of a source, in a form or in the version that the form is an edit of."""

    source_hash: str
    owner: str
    token: str


def save(db: Connection, owner: str, form: Form, changed: Mapping[str, bytes], names: Iterable[str]) -> bool:
    """`names` are those of all its parts. Returns whether it is whole: not if it was discarded meanwhile."""
    db.execute(
        """INSERT INTO forms VALUES (?1, ?2, ?3, ?4, (SELECT id FROM versions WHERE id = ?5)) ON CONFLICT DO UPDATE
           SET saved_at = ?3, label = ?4, editing = excluded.editing""",
        [form.token, owner, now(), form.label, form.editing],
    )
    db.executemany(
        "INSERT OR REPLACE INTO form_parts VALUES (?, ?, ?)",
        ((form.token, *part) for part in changed.items()),
    )
    wanted = list(names)
    sql = "DELETE FROM form_parts WHERE token = ? AND name NOT IN (SELECT value FROM json_each(?))"
    db.execute(sql, [form.token, as_list(wanted)])
    return bool(
        db.execute("SELECT count(*) FROM form_parts WHERE token = ?", [form.token]).fetchone()[0]
        == len(wanted)
    )


def of(db: Connection, owner: str) -> list[Form]:
    """The latest first."""
    sql = """SELECT token, label, editing, check_id FROM forms LEFT JOIN versions ON versions.id = editing
             WHERE owner = ? ORDER BY saved_at DESC, forms.rowid DESC"""
    return [Form(*row) for row in db.execute(sql, [owner])]


def parts(db: Connection, owner: str, token: str) -> dict[str, bytes]:
    sql = """SELECT name, content FROM forms JOIN form_parts USING (token)
             WHERE owner = ? AND token = ? ORDER BY form_parts.rowid"""
    return dict(db.execute(sql, [owner, token]).fetchall())


def discard(db: Connection, owner: str, token: str) -> None:
    db.execute("DELETE FROM forms WHERE owner = ? AND token = ?", [owner, token])


def copies_of(db: Connection, source_hashes: Iterable[str]) -> list[Copy]:
    sql = f"""SELECT value, owner, token FROM forms JOIN form_parts USING (token),
              json_each(iif(name = '{FIELDS}', CAST(content AS TEXT), '{{}}'), '$.{HELD}')
              WHERE value IN (SELECT value FROM json_each(?1))
              UNION SELECT hash, owner, token FROM forms JOIN versions ON versions.id = editing
              JOIN set_members USING (source_set) WHERE hash IN (SELECT value FROM json_each(?1))"""
    return [Copy(*row) for row in db.execute(sql, [as_list(source_hashes)])]


def picked(db: Connection) -> set[str]:
    """The stored sources that any form has chosen."""
    sql = f"""SELECT value FROM form_parts,
              json_each(iif(name = '{FIELDS}', CAST(content AS TEXT), '{{}}'), '$.picked')"""
    return {hash for (hash,) in db.execute(sql)}


def discard_older(db: Connection, moment: str) -> None:
    if db.execute("DELETE FROM forms WHERE saved_at < ?", [moment]).rowcount:
        erasing.note_deletion(db)
