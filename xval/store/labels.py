"""The labelled cases, and the counts behind the quality figures."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from xval.core.access.people import Person
from xval.core.text.searching import pattern_for
from xval.store import visibility
from xval.store.database import Connection, as_list

_CONDITIONS = {
    "label": "label = :label",
    "decided_by": "decided_by = :decided_by",
    "search": "claim REGEXP :pattern",
    "reviewer": "labellers REGEXP :name_pattern",
    "language": "language = :language",
    "error_kind": "error_kind = :error_kind",
    "evidence_only": "NOT example AND decided_by != 'bulk_approval'",
}


@dataclass(frozen=True)
class Selection:
    label: str | None = None
    decided_by: str | None = None
    search: str = ""
    reviewer: str = ""  # who gave the label, or agreed with it
    language: str | None = None
    error_kind: str | None = None
    evidence_only: bool = False  # without bulk approvals and the built-in examples
    with_confidential: bool = False


def count(db: Connection, person: Person, wanted: Selection) -> int:
    where, values = _where(person, wanted)
    sql = f"SELECT count(*) FROM cases INDEXED BY cases_labelled WHERE {where}"
    return int(db.execute(sql, values).fetchone()[0])


def balance(db: Connection, person: Person, wanted: Selection) -> list[tuple[str, str, str | None, int]]:
    """The number of cases for each label, language and kind of error that occur together."""
    where, values = _where(person, wanted)
    sql = f"""SELECT label, language, error_kind, count(*) FROM cases INDEXED BY cases_labelled
              WHERE {where} GROUP BY 1, 2, 3"""
    return list(map(tuple, db.execute(sql, values)))


def later_wordings(db: Connection, case_ids: Iterable[int]) -> dict[int, int]:
    """For each case whose claim now has other words, or had them last, the case of those words."""
    sql = """SELECT was.id, now.id FROM json_each(?) JOIN cases was ON was.id = value JOIN cases now ON now.id = (
                 SELECT case_id FROM claims WHERE case_id != was.id AND (id, version_id) IN (
                     SELECT id, (SELECT max(version_id) FROM claims last WHERE last.id = held.id)
                     FROM claims held WHERE case_id = was.id)
                 ORDER BY version_id DESC)
             WHERE now.words != was.words"""
    return dict(db.execute(sql, [as_list(case_ids)]).fetchall())


def resting_on(db: Connection, source_hashes: list[str]) -> int:
    sql = """SELECT count(*) FROM cases WHERE label IS NOT NULL AND NOT repeats
             AND source_set IN (SELECT source_set FROM json_each(?) JOIN set_members ON hash = value)"""
    return int(db.execute(sql, [as_list(source_hashes)]).fetchone()[0])


def ids_after(db: Connection, person: Person, wanted: Selection, after: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases NOT INDEXED WHERE {where} AND id > :after ORDER BY id LIMIT :limit"
    return [row[0] for row in db.execute(sql, values | {"after": after, "limit": limit})]


def newest_ids(db: Connection, person: Person, wanted: Selection, offset: int, limit: int) -> list[int]:
    where, values = _where(person, wanted)
    sql = f"SELECT id FROM cases WHERE {where} ORDER BY decided DESC LIMIT :limit OFFSET :offset"
    return [row[0] for row in db.execute(sql, values | {"offset": offset, "limit": limit})]


def visible_versions(db: Connection, person: Person, with_confidential: bool) -> list[int]:
    visible = visibility.visible("versions") if with_confidential else "viewers IS NULL"
    sql = f"SELECT id FROM versions WHERE {visible} ORDER BY id"
    return [id for (id,) in db.execute(sql, visibility.viewer(person))]


def case_scorecards(db: Connection, person: Person) -> Iterator[tuple[Any, bool, int]]:
    """Each distinct scorecard, whether its cases repeat a claim, and how many of them the person may see."""
    sql = f"""SELECT scorecard, repeats, count(*) FROM cases INDEXED BY cases_by_scorecard
              WHERE scorecard IS NOT NULL AND {visibility.visible("cases")} GROUP BY scorecard, repeats"""
    rows = db.execute(sql, visibility.viewer(person))
    return ((json.loads(card), bool(repeats), number) for card, repeats, number in rows)


def claim_scorecards(db: Connection, person: Person) -> Iterator[tuple[Any, int]]:
    """The same for claims. Counting all and taking away the hidden few spares reading each one's version."""
    counted = "SELECT scorecard, count(*) FROM {} WHERE scorecard IS NOT NULL {} GROUP BY scorecard"
    every = Counter(dict(db.execute(counted.format("claims", "")).fetchall()))
    hidden = counted.format(
        "versions CROSS JOIN claims ON version_id = versions.id",
        f"AND viewers IS NOT NULL AND NOT {visibility.visible('versions')}",
    )
    every -= Counter(dict(db.execute(hidden, visibility.viewer(person)).fetchall()))
    return ((json.loads(card), number) for card, number in every.items())


def _where(person: Person, wanted: Selection) -> tuple[str, dict[str, Any]]:
    values = asdict(wanted) | {
        "pattern": pattern_for(wanted.search),
        "name_pattern": pattern_for(wanted.reviewer),
    }
    conditions = [sql for name, sql in _CONDITIONS.items() if values[name]]
    visible = visibility.visible("cases") if wanted.with_confidential else "viewers IS NULL"
    return " AND ".join(
        ["label IS NOT NULL AND NOT repeats", visible, *conditions]
    ), values | visibility.viewer(person)
