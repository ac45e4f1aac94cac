"""Cases: a claim's text, its context and its sources. Decisions attach to these."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xval.core.answer import Claim
from xval.core.decisions import Decision, case_key, standing_of, wording_key
from xval.core.people import Person
from xval.core.scorecards import case_scorecard
from xval.core.settlement import Queue, lane_of, queue_of, urgency
from xval.store import claims, decisions, sources, visibility
from xval.store.database import Connection, as_list, insert, update


@dataclass(frozen=True)
class Case:
    id: int
    claim: Claim
    source_hashes: list[str]
    high_risk: bool
    confidential: bool
    example: bool
    spot_check: bool
    claim_id: int | None  # its latest checked claim in a run that is not superseded
    queue: Queue
    urgency: int
    mask_terms: list[str]


@dataclass(frozen=True)
class Marks:
    """What a run or an import says about its cases. The protective marks stick once given."""

    owner: str
    high_risk: bool = False
    confidential: bool = False
    example: bool = False
    spot_check_rate: float = 0
    mask_terms: Sequence[str] = ()


def ensure(db: Connection, claim: Claim, source_hashes: Sequence[str], marks: Marks) -> int:
    key = case_key(claim.text, claim.context, source_hashes)
    if row := db.execute("SELECT id, mask_terms FROM cases WHERE key = ?", [key]).fetchone():
        case_id: int = row[0]
        if marks.mask_terms:
            update(db, "cases", case_id, mask_terms=as_list(sorted({*json.loads(row[1]), *marks.mask_terms})))
        if marks.high_risk or marks.confidential:
            sql = "UPDATE cases SET high_risk = high_risk OR ?, confidential = confidential OR ? WHERE id = ?"
            db.execute(sql, [marks.high_risk, marks.confidential, case_id])
            refresh(db, [case_id])
    else:
        case_id = insert(
            db,
            "cases",
            key=key,
            wording_key=wording_key(claim.text, sources.wordings(db, source_hashes)),
            mask_terms=as_list(sorted(marks.mask_terms)),
            claim=claim.text,
            context=claim.context,
            source_hashes=as_list(source_hashes),
            high_risk=marks.high_risk,
            confidential=marks.confidential,
            example=marks.example,
            spot_check=random.random() < marks.spot_check_rate,
        )
        db.executemany("INSERT INTO case_sources VALUES (?, ?)", [(hash, case_id) for hash in source_hashes])
    _involve(db, case_id, marks.owner)
    if marks.confidential:
        let_see(db, case_id, marks.owner)
    return case_id


def any_confidential(db: Connection, texts: Iterable[str], source_wordings: Sequence[str]) -> bool:
    sql = "SELECT 1 FROM cases WHERE wording_key IN (SELECT value FROM json_each(?)) AND confidential"
    return bool(db.execute(sql, [as_list(wording_key(text, source_wordings) for text in texts)]).fetchone())


def confidential_among(db: Connection, ids: Iterable[int]) -> bool:
    sql = """SELECT id FROM cases INDEXED BY cases_personal
             WHERE (confidential OR queue = 'second_opinion') AND confidential"""
    return not {row[0] for row in db.execute(sql)}.isdisjoint(ids)


def let_see(db: Connection, case_id: int, person: str) -> None:
    db.execute("INSERT OR IGNORE INTO case_viewers VALUES (?, ?)", [case_id, person])


def set_high_risk(db: Connection, case_id: int, high_risk: bool) -> None:
    update(db, "cases", case_id, high_risk=high_risk)
    refresh(db, [case_id])


def by_ids(db: Connection, ids: Iterable[int], person: Person | None = None) -> list[Case]:
    """With a person, only the cases that they may see."""
    rows = db.execute(
        f"SELECT * FROM cases WHERE id IN (SELECT value FROM json_each(:ids)) AND {visibility.CASE if person else 1}",
        {"ids": as_list(ids), **(visibility.viewer(person) if person else {})},
    )
    return [
        Case(
            row["id"],
            Claim(row["claim"], row["context"]),
            json.loads(row["source_hashes"]),
            **{name: bool(row[name]) for name in ("high_risk", "confidential", "example", "spot_check")},
            claim_id=row["claim_id"],
            queue=Queue(row["queue"]),
            urgency=row["urgency"],
            mask_terms=json.loads(row["mask_terms"]),
        )
        for row in rows
    ]


def latest_claim_id(db: Connection, case_id: int) -> int | None:
    """Also among superseded versions, for showing a decided case."""
    latest: int | None = db.execute("SELECT max(id) FROM claims WHERE case_id = ?", [case_id]).fetchone()[0]
    return latest


def record(db: Connection, case_id: int, decision: Decision) -> int:
    """Append a decision, and update all that it moves: the case, its parts, and the same words elsewhere."""
    decision_id = decisions.append(db, case_id, decision)
    update(db, "cases", case_id, retired=False)
    _involve(db, case_id, decision.person)
    rows = db.execute(
        """SELECT id FROM cases WHERE wording_key = (SELECT wording_key FROM cases WHERE id = ?1) UNION
           SELECT part.case_id FROM claims JOIN claims part ON part.part_of = claims.id WHERE claims.case_id = ?1""",
        [case_id],
    )
    refresh(db, [row[0] for row in rows])
    return decision_id


def refresh(db: Connection, ids: Iterable[int]) -> None:
    """Work the derived columns out again, after anything that they depend on has changed."""
    rows = db.execute(
        """SELECT id, spot_check, example, retired, (
               SELECT claims.id FROM claims JOIN runs ON runs.id = run_id
               WHERE case_id = cases.id AND status != 'pending' AND NOT superseded ORDER BY claims.id DESC
           ) AS claim_id FROM cases WHERE id IN (SELECT value FROM json_each(?))""",
        [as_list(ids)],
    ).fetchall()
    latest = {claim.case_id: claim for claim in claims.by_ids(db, (row["claim_id"] for row in rows))}
    histories = decisions.histories(db, (row["id"] for row in rows))
    for row in rows:
        claim, standing = latest.get(row["id"]), standing_of(histories[row["id"]])
        queue = queue_of(claim, standing, row["spot_check"], row["retired"])
        update(
            db,
            "cases",
            row["id"],
            claim_id=row["claim_id"],
            queue=queue,
            lane=lane_of(queue),
            urgency=urgency(claim, queue),
            reasons=" ".join([queue, *(claim.reasons if claim and not queue.blind else [])]),
            label=standing.label,
            decided_by=standing.deciding and standing.deciding.action,
            scorecard=None if row["example"] else case_scorecard(standing, claim),
        )


def _involve(db: Connection, case_id: int, person: str) -> None:
    db.execute("INSERT OR IGNORE INTO case_people VALUES (?, ?)", [case_id, person])
