"""Cases, and which earlier cases each one followed."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from xval.core.access.people import Person
from xval.core.cases import Case, Claim, case_key, words_key
from xval.store import visibility
from xval.store.database import Connection, as_list, insert

_CONTINUATIONS = """successions JOIN cases old ON old.id = earlier JOIN cases later ON later.id = case_id
    AND later.words = old.words AND later.private_to IS old.private_to"""
_HAS_STEPS = "EXISTS (SELECT 1 FROM steps WHERE steps.case_id = {}.id)"


@dataclass(frozen=True)
class Origin:
    """What a version or an imported row says about the cases that it brings."""

    source_set: int
    source_hashes: Sequence[str]
    person: str
    private_to: str | None
    example: bool
    spot_check_rate: float = 0
    cut: bool = False


def ensure(db: Connection, claim: Claim, origin: Origin) -> int:
    """The case's id. A new case is visible to nobody until the index has been refreshed for it."""
    if found := find(db, claim, origin.source_hashes, origin.private_to):
        return found
    row = {
        "key": case_key(claim, origin.source_hashes, origin.private_to),
        "words": words_key(claim.text),
        "claim": claim.text,
        "context": claim.context,
        "source_set": origin.source_set,
        "private_to": origin.private_to,
        "created_by": origin.person,
        "example": origin.example,
        "spot_check": random.random() < origin.spot_check_rate,
        "cut": origin.cut,
    }
    return insert(db, "cases", row)


def find(db: Connection, claim: Claim, source_hashes: Sequence[str], private_to: str | None) -> int | None:
    row = db.execute("SELECT id FROM cases WHERE key = ?", [case_key(claim, source_hashes, private_to)])
    return next((id for (id,) in row), None)


def by_ids(db: Connection, ids: Iterable[int | None]) -> dict[int | None, Case]:
    rows = db.execute(
        """SELECT cases.id, claim, context, words, hashes, private_to, created_by, example, spot_check, cut
           FROM json_each(?) JOIN cases ON cases.id = value JOIN source_sets ON source_sets.id = source_set""",
        [as_list(ids)],
    )
    return {
        id: Case(
            id,
            Claim(claim, context),
            words,
            _sources(hashes),
            owner,
            by,
            bool(example),
            bool(spot),
            bool(cut),
        )
        for id, claim, context, words, hashes, owner, by, example, spot, cut in rows
    }


def visible_among(db: Connection, ids: Iterable[int | None], person: Person) -> dict[int, bool]:
    """The cases that the person may see, each with whether it is confidential."""
    sql = f"""SELECT cases.id, viewers IS NOT NULL FROM json_each(:ids) JOIN cases ON cases.id = value
              WHERE {visibility.visible("cases")}"""
    return {
        id: bool(secret) for id, secret in db.execute(sql, {"ids": as_list(ids), **visibility.viewer(person)})
    }


def follow(db: Connection, case_id: int, earlier: Iterable[int]) -> None:
    rows = [(case_id, other) for other in earlier if other != case_id]
    db.executemany("INSERT OR IGNORE INTO successions VALUES (?, ?)", rows)


def earlier(db: Connection, ids: Iterable[int]) -> defaultdict[int, list[int]]:
    found = defaultdict(list)
    sql = "SELECT case_id, earlier FROM json_each(?) JOIN successions ON case_id = value"
    for case_id, other in db.execute(sql, [as_list(ids)]):
        found[case_id].append(other)
    return found


def successors(db: Connection, case_id: int) -> list[int]:
    """The cases that followed it with the same words and the same privacy, and have steps of their own."""
    sql = f"SELECT later.id FROM {_CONTINUATIONS} WHERE old.id = ? AND {_HAS_STEPS.format('later')}"
    return [row[0] for row in db.execute(sql, [case_id])]


def with_same_words(db: Connection, ids: Iterable[int], *, rejected: bool = False) -> list[int]:
    """Those that a rejection could pass between: in one check, or on versions of one source.

    The cases themselves are among them. With `rejected`, only those that someone has ever rejected.
    The others are left out, since a desk may put the same claims to thousands of sources.
    """
    sql = """WITH given AS (SELECT cases.id, words, source_set FROM json_each(?) JOIN cases ON cases.id = value),
             texts AS (SELECT hash FROM set_members WHERE source_set IN (SELECT source_set FROM given)),
             versions_of_texts AS (
                 SELECT copy.hash FROM texts JOIN sources USING (hash) JOIN sources copy USING (wording) UNION
                 SELECT other.hash FROM texts JOIN source_origins USING (hash) JOIN source_origins other USING (sign)),
             their_checks AS (
                 SELECT check_id FROM given JOIN claims ON case_id = given.id JOIN versions ON versions.id = version_id
                 UNION SELECT check_id FROM given JOIN steps ON case_id = given.id)
             SELECT twin.id FROM cases twin WHERE words IN (SELECT words FROM given)
             AND (+twin.id IN (SELECT id FROM given)
                  OR +source_set IN (SELECT source_set FROM set_members WHERE hash IN versions_of_texts)
                  OR +twin.id IN (
                      SELECT case_id FROM versions JOIN claims ON version_id = versions.id
                      WHERE check_id IN their_checks UNION SELECT case_id FROM steps WHERE check_id IN their_checks))
             AND (NOT ? OR EXISTS (SELECT 1 FROM steps WHERE case_id = twin.id AND verdict != 'supported'))"""
    return [row[0] for row in db.execute(sql, [as_list(ids), rejected])]


def with_dependants(db: Connection, ids: Iterable[int]) -> list[int]:
    """The cases, those that followed them, the claims under any of these, and earlier labels that they bear on."""
    rows = db.execute(
        f"""WITH RECURSIVE moved(id) AS (
               SELECT value FROM json_each(?) UNION SELECT case_id FROM moved JOIN successions ON earlier = id)
           SELECT id FROM moved UNION
           SELECT part.case_id FROM moved CROSS JOIN claims ON claims.case_id = moved.id
           CROSS JOIN claims part ON part.version_id = claims.version_id AND part.part_of = claims.id UNION
           SELECT old.id FROM {_CONTINUATIONS}
           WHERE case_id IN moved AND {_HAS_STEPS.format("later")} AND {_HAS_STEPS.format("old")}""",
        [as_list(ids)],
    )
    return [row[0] for row in rows]


def resting_on(db: Connection, source_hashes: Iterable[str], limit: int = -1) -> list[int]:
    sql = """SELECT id FROM cases
             WHERE source_set IN (SELECT source_set FROM json_each(?) JOIN set_members ON hash = value) LIMIT ?"""
    return [row[0] for row in db.execute(sql, [as_list(source_hashes), limit])]


def delete(db: Connection, ids: Iterable[int]) -> None:
    """With their steps and cached answers. No version may hold them any more."""
    db.execute("DELETE FROM cases WHERE id IN (SELECT value FROM json_each(?))", [as_list(ids)])


@lru_cache(maxsize=64)
def _sources(hashes: str) -> tuple[str, ...]:
    return tuple(json.loads(hashes))
