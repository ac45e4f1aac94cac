"""What the checkers were given of the sources for each claim, so that a later pass or version builds on it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel

from xval.core.clock import now
from xval.core.review import Review
from xval.core.source import Excerpt
from xval.core.verdicts import Status
from xval.store.database import Connection, as_list


class Reading(BaseModel):
    """A `Task`'s views, with each source given by its rank in age, which no later version changes."""

    views: list[list[tuple[int, int, int]]]
    excerpts_only: bool = False
    earlier: int = 0
    may_gather: bool = False
    reopened: bool = False  # an answer showed that these views do not suffice


class Kept(NamedTuple):
    reading: Reading
    went_to_a_person: bool


class Judged(NamedTuple):
    version_id: int
    words: str
    quoted: list[Excerpt]  # by either checker


def find(db: Connection, claims: Iterable[str], sources: Iterable[str]) -> dict[tuple[str, str], Kept]:
    """By the digests of the claim and of the sources."""
    sql = """SELECT claim, sources, reading, (
                 SELECT status FROM claims WHERE case_id = readings.case_id AND status != :pending
                 ORDER BY version_id DESC LIMIT 1)
             FROM readings WHERE claim IN (SELECT value FROM json_each(:claims))
             AND +sources IN (SELECT value FROM json_each(:sources))"""
    values = {"claims": as_list(claims), "sources": as_list(sources), "pending": Status.PENDING}
    return {
        (claim, read): Kept(Reading.model_validate_json(reading), status == Status.HUMAN_REVIEW)
        for claim, read, reading, status in db.execute(sql, values)
    }


def planned_since(db: Connection, moment: str, sources: Iterable[str]) -> list[Reading]:
    sql = """SELECT DISTINCT reading FROM readings
             WHERE planned_at > ? AND sources IN (SELECT value FROM json_each(?))"""
    return [Reading.model_validate_json(row[0]) for row in db.execute(sql, [moment, as_list(sources)])]


def keep(db: Connection, claim: str, sources: str, case_id: int, reading: Reading) -> None:
    """Nothing is kept for a case whose source was deleted meanwhile."""
    sql = "INSERT OR REPLACE INTO readings SELECT ?, ?, id, ?, ? FROM cases WHERE id = ?"
    db.execute(sql, [claim, sources, now(), reading.model_dump_json(exclude_defaults=True), case_id])


def source_history(db: Connection, check_id: int, before_version: int) -> dict[int, list[str]]:
    """The hashes of each earlier version's sources, by its id, oldest first."""
    sql = """SELECT versions.id, hashes FROM versions JOIN source_sets ON source_sets.id = source_set
             WHERE check_id = ? AND versions.id < ? ORDER BY versions.id"""
    return {id: json.loads(hashes) for id, hashes in db.execute(sql, [check_id, before_version])}


def last_judged(db: Connection, version_ids: Iterable[int], claim_ids: Iterable[int]) -> dict[int, Judged]:
    """By claim, from the latest of those versions in which its check was finished."""
    sql = """SELECT id, version_id, text, review FROM (
                 SELECT id, max(version_id) AS version_id, text FROM claims
                 WHERE version_id IN (SELECT value FROM json_each(?)) AND id IN (SELECT value FROM json_each(?))
                 AND status != ? GROUP BY id)
             JOIN reviews USING (version_id) WHERE claim_id = id ORDER BY seat"""
    found: dict[int, Judged] = {}
    for id, version_id, words, body in db.execute(
        sql, [as_list(version_ids), as_list(claim_ids), Status.PENDING]
    ):
        if (review := Review.model_validate_json(body)).verdict:
            judged = found.setdefault(id, Judged(version_id, words, []))
            judged.quoted.extend([*review.spans, *review.conflicting_spans])
    return found
