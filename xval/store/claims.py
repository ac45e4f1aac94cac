"""The claims of each version, and the checkers' reviews of them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter

from xval.core.cases import Claim
from xval.core.checks import Entry
from xval.core.citing.citations import Cite
from xval.core.evidence.adjudication import Adjudication
from xval.core.review import Review
from xval.core.source import Span
from xval.core.verdicts import Status
from xval.store.database import Connection, as_list

Place = tuple[int, int]  # a version's id and a claim's

_CITES = TypeAdapter(list[Cite])


def add(db: Connection, version_id: int, entries: Sequence[Entry], case_ids: Sequence[int]) -> list[int]:
    """Store a version's claims in order. Returns their ids, which are new for the entries that had none."""
    last = db.execute("SELECT coalesce(max(id), 0) FROM claims").fetchone()[0]
    new_ids = iter(range(last + 1, last + 1 + len(entries)))
    ids = [entry.id or next(new_ids) for entry in entries]
    db.executemany(
        """INSERT INTO claims (version_id, id, position, case_id, part_of, split, draft_start, draft_end, text, cites)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            (
                version_id,
                id,
                position,
                case_id,
                e.part_of,
                e.split,
                *(e.span or (None, None)),
                e.claim.text,
                _CITES.dump_json(list(e.cites)).decode(),
            )
            for position, (id, e, case_id) in enumerate(zip(ids, entries, case_ids, strict=True))
        ],
    )
    return ids


def entries(db: Connection, version_id: int) -> list[Entry]:
    sql = "SELECT claims.*, context FROM claims JOIN cases ON cases.id = case_id WHERE version_id = ? ORDER BY position"
    return [
        Entry(row["id"], Claim(row["text"], row["context"]), span_of(row), row["part_of"], bool(row["split"]))
        for row in db.execute(sql, [version_id])
    ]


def span_of(row: sqlite3.Row) -> Span | None:
    return Span(row["draft_start"], row["draft_end"]) if row["draft_end"] else None


def cites_of(db: Connection, version_id: int | None, case_id: int | None) -> list[list[Cite]]:
    """The citations of each sentence that was this case in that version."""
    sql = "SELECT cites FROM claims WHERE case_id = ? AND version_id = ?"
    return [_CITES.validate_json(cites) for (cites,) in db.execute(sql, [case_id, version_id])]


def past_of(db: Connection, check_id: int) -> list[sqlite3.Row]:
    """The `id`, `case_id` and `text` of every case that a claim of the check has been, the latest last."""
    sql = """SELECT claims.id, case_id, text, part_of FROM versions JOIN claims ON version_id = versions.id
             WHERE check_id = ? GROUP BY claims.id, case_id ORDER BY max(version_id), position"""
    return db.execute(sql, [check_id]).fetchall()


def case_ids(db: Connection, version_ids: Iterable[int]) -> list[int]:
    sql = "SELECT DISTINCT case_id FROM json_each(?) JOIN claims ON version_id = value"
    return [row[0] for row in db.execute(sql, [as_list(version_ids)])]


def is_held_by(db: Connection, case_id: int, owner: str) -> bool:
    sql = """SELECT 1 FROM claims JOIN versions ON versions.id = version_id JOIN checks ON checks.id = check_id
             WHERE case_id = ? AND owner = ?"""
    return bool(db.execute(sql, [case_id, owner]).fetchone())


def reviews(db: Connection, places: Iterable[Place]) -> defaultdict[Place, dict[int, Review]]:
    """Each claim's reviews by seat, in the order of the seats."""
    found: defaultdict[Place, dict[int, Review]] = defaultdict(dict)
    sql = """SELECT version_id, claim_id, seat, review FROM json_each(?) CROSS JOIN reviews
             ON version_id = json_extract(value, '$[0]') AND claim_id = json_extract(value, '$[1]')
             WHERE NOT asked_again ORDER BY seat"""
    for version_id, claim_id, seat, review in db.execute(sql, [as_list(places)]):
        found[version_id, claim_id][seat] = Review.model_validate_json(review)
    return found


def with_reviews(db: Connection, version_id: int, claim_ids: Iterable[int], at_least: int) -> list[int]:
    sql = """SELECT claim_id FROM reviews WHERE version_id = ? AND claim_id IN (SELECT value FROM json_each(?))
             AND NOT asked_again GROUP BY claim_id HAVING count(*) >= ?"""
    return [row[0] for row in db.execute(sql, [version_id, as_list(claim_ids), at_least])]


def save_review(db: Connection, place: Place, seat: int, review: Review) -> None:
    """If the checker was asked again, the attempts behind its earlier review are kept."""
    sql = "SELECT review FROM reviews WHERE version_id = ? AND claim_id = ? AND seat = ?"
    for (body,) in db.execute(sql, [*place, seat]):
        earlier = [a for a in Review.model_validate_json(body).attempts if a not in review.attempts]
        review = review.model_copy(update={"attempts": earlier + review.attempts})
    body = review.to_store()
    db.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, 0, ?)", [*place, seat, body])


def save_adjudication(db: Connection, place: Place, outcome: Adjudication) -> None:
    sql = "UPDATE claims SET status = ?, trips = ?, figures = ? WHERE version_id = ? AND id = ?"
    figures = [figure.model_dump(mode="json", exclude_defaults=True) for figure in outcome.figures]
    db.execute(
        sql, [outcome.status, json.dumps(outcome.trips), json.dumps(figures, ensure_ascii=False), *place]
    )


def ask_again(db: Connection, place: Place, seats: Iterable[int]) -> None:
    """Make the claim pending again, without the reviews of those seats."""
    sql = "UPDATE reviews SET asked_again = 1 WHERE version_id = ? AND claim_id = ? AND seat = ?"
    db.executemany(sql, [(*place, seat) for seat in seats])
    save_adjudication(db, place, Adjudication(Status.PENDING))


def pending(db: Connection, version_id: int) -> set[int]:
    return {
        row[0]
        for row in db.execute(
            "SELECT id FROM claims WHERE version_id = ? AND status = 'pending'", [version_id]
        )
    }


def progress(db: Connection, version_id: int) -> tuple[int, int]:
    """How many of the version's claims are finished, and how many there are."""
    sql = "SELECT count(*) FILTER (WHERE status != 'pending'), count(*) FROM claims WHERE version_id = ?"
    finished, total = db.execute(sql, [version_id]).fetchone()
    return finished, total


def was_in(db: Connection, case_id: int, check_id: int | None) -> bool:
    sql = "SELECT 1 FROM claims CROSS JOIN versions ON versions.id = version_id WHERE case_id = ? AND check_id = ?"
    return db.execute(sql, [case_id, check_id]).fetchone() is not None
