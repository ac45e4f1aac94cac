"""Runs, and the drafts whose versions they are."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from xval.core.clock import now
from xval.core.decisions import wording_key
from xval.core.errors import InputError
from xval.core.people import Person
from xval.core.runs import Run, RunOptions, SignOff
from xval.store import cases, visibility
from xval.store.database import Connection, as_list, insert, update

_TELLING_SENTENCE = 20  # characters; a shorter one, such as "Introduction", stands in many drafts
_JSON_COLUMNS = ("options", "source_hashes", "notes", "draft_unread_pages")


def create(db: Connection, options: RunOptions, source_hashes: Sequence[str], **values: Any) -> int:
    run_id = insert(
        db,
        "runs",
        created_at=now(),
        options=options.model_dump_json(),
        confidential=options.confidential,
        source_hashes=as_list(source_hashes),
        **_encoded(values),
    )
    db.executemany("INSERT INTO run_sources VALUES (?, ?)", [(hash, run_id) for hash in source_hashes])
    return run_id


def change(db: Connection, run_id: int, **values: Any) -> None:
    update(db, "runs", run_id, **_encoded(values))


def load(db: Connection, run_id: int, person: Person | None = None) -> Run:
    found = _select(db, "id = :id", person, id=run_id)
    if not found:
        raise InputError("That check does not exist, or it is confidential and not yours.")
    return found[0]


def state_of(db: Connection, run_id: int) -> tuple[str, bool] | None:
    """The run's state and whether it is confidential, or None once it is deleted."""
    row = db.execute("SELECT state, confidential FROM runs WHERE id = ?", [run_id]).fetchone()
    return (row[0], bool(row[1])) if row else None


def unfinished(db: Connection, fingerprint: str) -> Run | None:
    found = _select(
        db, "fingerprint = :print AND state != 'done' AND NOT superseded LIMIT 1", None, print=fingerprint
    )
    return found[0] if found else None


def has_fingerprint(db: Connection, run_id: int, fingerprint: str) -> bool:
    return bool(
        db.execute("SELECT 1 FROM runs WHERE id = ? AND fingerprint = ?", [run_id, fingerprint]).fetchone()
    )


def running(db: Connection) -> list[Run]:
    return _select(db, "state = 'running'", None)


def recent(db: Connection, person: Person, limit: int = 12) -> list[Run]:
    return _select(db, "NOT superseded ORDER BY id DESC LIMIT :limit", person, limit=limit)


def draft_named(db: Connection, owner: str, name: str) -> int | None:
    row = db.execute("SELECT id FROM drafts WHERE owner = ? AND name = ?", [owner, name]).fetchone()
    return row[0] if row else None


def draft_with_text(db: Connection, owner: str, text_hash: str, source_hashes: Sequence[str]) -> int | None:
    """A draft whose latest version is this very text, against these sources or some of them."""
    found = _select(
        db, "draft_hash = :hash AND owner = :owner AND NOT superseded", None, hash=text_hash, owner=owner
    )
    return next((run.draft_id for run in found[::-1] if set(run.source_hashes) <= set(source_hashes)), None)


def create_draft(db: Connection, owner: str, name: str) -> int:
    return insert(db, "drafts", owner=owner, name=name or None)


def versions(db: Connection, draft_id: int, person: Person | None = None) -> list[Run]:
    """The oldest first."""
    return _select(db, "draft_id = :draft ORDER BY version", person, draft=draft_id)


def latest_versions(
    db: Connection, person: Person, search: str = "", limit: int = 10, offset: int = 0
) -> list[Run]:
    condition = """draft_id IS NOT NULL AND NOT superseded AND instr(lower(title), lower(:search))
                   ORDER BY id DESC LIMIT :limit OFFSET :offset"""
    return _select(db, condition, person, search=search, limit=limit, offset=offset)


def supersede(db: Connection, run_id: int) -> None:
    """The version's claims leave the queue."""
    update(db, "runs", run_id, superseded=True)
    sql = (
        "UPDATE cases SET retired = 1 WHERE id IN (SELECT case_id FROM claims WHERE run_id = ?) RETURNING id"
    )
    cases.refresh(db, [row[0] for row in db.execute(sql, [run_id]).fetchall()])


def restore_latest_versions(db: Connection) -> None:
    """After a deletion, each draft's newest remaining version is its latest again."""
    restored = db.execute(
        """UPDATE runs SET superseded = 0 WHERE superseded
           AND id IN (SELECT max(id) FROM runs WHERE draft_id IS NOT NULL GROUP BY draft_id) RETURNING id"""
    ).fetchall()
    sql = "SELECT case_id FROM claims WHERE run_id IN (SELECT value FROM json_each(?))"
    cases.refresh(db, [row[0] for row in db.execute(sql, [as_list(row[0] for row in restored)])])


def keep_secret(db: Connection, run_id: int, sentences: Iterable[str]) -> None:
    rows = [(run_id, wording_key(text)) for text in sentences if len(text) >= _TELLING_SENTENCE]
    db.executemany("INSERT OR IGNORE INTO confidential_sentences VALUES (?, ?)", rows)


def any_secret(db: Connection, sentences: Iterable[str]) -> bool:
    sql = "SELECT 1 FROM confidential_sentences WHERE wording_key IN (SELECT value FROM json_each(?))"
    return bool(db.execute(sql, [as_list(map(wording_key, sentences))]).fetchone())


def mark_draft_confidential(db: Connection, draft_id: int) -> None:
    """Earlier versions hold much the same words, so the mark covers them too."""
    db.execute("UPDATE runs SET confidential = 1 WHERE draft_id = ?", [draft_id])
    of_draft = "FROM claims JOIN runs ON runs.id = run_id WHERE draft_id = ?"
    db.execute(f"UPDATE cases SET confidential = 1 WHERE id IN (SELECT case_id {of_draft})", [draft_id])
    db.execute(f"INSERT OR IGNORE INTO case_viewers SELECT case_id, owner {of_draft}", [draft_id])


def add_sign_off(db: Connection, run_id: int, person: Person, text_hash: str) -> None:
    db.execute(
        """INSERT INTO sign_offs VALUES (NULL, ?1, ?2, ?3, ?4, ?5,
           (SELECT coalesce(max(id), 0) FROM decisions), (SELECT max(id) FROM claims WHERE run_id = ?1))""",
        [run_id, person.id, person.name, now(), text_hash],
    )


def latest_sign_off(db: Connection, run_id: int) -> SignOff | None:
    row = db.execute(
        """SELECT name, at, text_hash, EXISTS (
               SELECT 1 FROM claims LEFT JOIN decisions USING (case_id) WHERE claims.run_id = sign_offs.run_id
               AND (claims.id > last_claim_id OR decisions.id > last_decision_id
                    AND (action IN ('reopened', 'undone', 'referred') OR verdict != 'supported'))
           ) AS void FROM sign_offs WHERE run_id = ? ORDER BY id DESC""",
        [run_id],
    ).fetchone()
    return SignOff(**row) if row else None


def signed_off_with(db: Connection, source_hashes: list[str]) -> int:
    """How many drafts have a signed-off version that rests on one of the sources."""
    sql = """SELECT count(DISTINCT draft_id) FROM run_sources JOIN sign_offs USING (run_id)
             JOIN runs ON runs.id = run_id WHERE hash IN (SELECT value FROM json_each(?))"""
    return int(db.execute(sql, [as_list(source_hashes)]).fetchone()[0])


def _select(db: Connection, condition: str, person: Person | None, **values: Any) -> list[Run]:
    visible, viewer = (visibility.RUN, visibility.viewer(person)) if person else ("1", {})
    return [
        _run(row)
        for row in db.execute(f"SELECT * FROM runs WHERE {visible} AND {condition}", values | viewer)
    ]


def _run(row: sqlite3.Row) -> Run:
    return Run(**{**row, **{name: json.loads(row[name]) for name in _JSON_COLUMNS}})


def _encoded(values: dict[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name in _JSON_COLUMNS else value for name, value in values.items()}
