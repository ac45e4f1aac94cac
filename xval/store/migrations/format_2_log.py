"""Builds format 2's log from format 1's decisions, sign-offs, viewers and flags."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sqlite_utils import Database

from xval.core.history.log import DECISIONS, Action, Step
from xval.core.review import Review
from xval.core.source import Excerpt
from xval.store import log

_COPIED = (
    *("verdict", "person", "name", "at", "note", "case_id"),
    *("queued_for", "blind", "marked_by_person", "imported", "carried_over"),
)
_NOBODY: dict[str, Any] = {
    "person": "",
    "name": "",
    "private": True,
}  # format 1 did not record who set a flag


def build_log(db: Database, earlier: Mapping[int, set[int]]) -> None:
    """`earlier` has the cases that came before each case, in a draft's earlier versions."""
    _copy_high_risk_marks(db, earlier)
    for step in _flags(db):
        log.append(db.conn, step)

    # A sign-off stands after the last decision that it saw.
    sign_offs = defaultdict(list)
    sql = """SELECT old_sign_offs.*, check_id, private_to IS NOT NULL AS private,
                    EXISTS (SELECT 1 FROM old_claims c WHERE c.run_id = versions.id AND c.id > last_claim_id) AS void
             FROM old_sign_offs JOIN versions ON versions.id = run_id JOIN checks ON checks.id = check_id
             ORDER BY old_sign_offs.id"""
    for row in db.execute(sql).fetchall():
        sign_offs[row["last_decision_id"]].append(row)
    decisions = _Decisions(db, earlier)
    for id in sorted({*sign_offs, *(row[0] for row in db.execute("SELECT id FROM old_decisions"))}):
        decisions.copy(id)
        for row in sign_offs[id]:
            _sign_off(db, row)


def _sign_off(db: Database, row: sqlite3.Row) -> None:
    where = {"check_id": row["check_id"], "version_id": row["run_id"], "private": row["private"]}
    id = log.append(
        db.conn, Step(action=Action.SIGN_OFF, person=row["person"], name=row["name"], at=row["at"], **where)
    )
    if row["void"]:  # a claim was added since, which made no version then
        log.append(db.conn, Step(action=Action.UNDO, person="", name="", at=row["at"], lifts=[id], **where))


def _copy_high_risk_marks(db: Database, earlier: Mapping[int, set[int]]) -> None:
    """Each version got a copy of the mark, so a claim without the one that it had before had it taken off."""
    marks = {
        id: log.append(db.conn, _flag(db, Action.HIGH_RISK, id))
        for (id,) in db.execute("SELECT id FROM old_cases WHERE high_risk").fetchall()
    }
    sql = "SELECT DISTINCT case_id FROM old_claims JOIN old_runs ON old_runs.id = run_id WHERE NOT superseded"
    for (id,) in db.execute(sql).fetchall():
        if id not in marks and (lifts := [marks[other] for other in earlier.get(id, ()) if other in marks]):
            log.append(db.conn, _flag(db, Action.NOT_HIGH_RISK, id).model_copy(update={"lifts": lifts}))


def _flag(db: Database, action: Action, case_id: int) -> Step:
    """In the last version that holds the case: a step outside any check would put an old case back in a queue."""
    sql = """SELECT check_id, run_id FROM old_claims JOIN versions ON versions.id = run_id
             WHERE case_id = ? ORDER BY run_id DESC"""
    check_id, version_id = db.execute(sql, [case_id]).fetchone() or (None, None)
    return Step(action=action, case_id=case_id, check_id=check_id, version_id=version_id, **_NOBODY)


def _flags(db: Database) -> Iterator[Step]:
    sql = """SELECT case_id, old_case_viewers.person FROM old_case_viewers JOIN cases ON cases.id = case_id
             WHERE old_case_viewers.person NOT IN (created_by, '') AND old_case_viewers.person NOT LIKE 'import:%'
             AND NOT EXISTS (SELECT 1 FROM old_claims c JOIN versions ON versions.id = run_id
                             WHERE c.case_id = cases.id AND versions.person = old_case_viewers.person)"""
    for case_id, person in db.execute(sql).fetchall():
        yield _flag(db, Action.SHARE, case_id).model_copy(update={"shared_with": person})
    for action, flag in {Action.CHECK_ANYWAY: "must_check", Action.READ_WHOLE: "read_whole"}.items():
        sql = f"SELECT case_id, check_id, run_id FROM old_claims JOIN versions ON versions.id = run_id WHERE {flag}"
        for case_id, check_id, run_id in db.execute(sql).fetchall():
            yield Step(action=action, case_id=case_id, check_id=check_id, version_id=run_id, **_NOBODY)
    sql = """SELECT id, check_id, unread_vouched_by FROM versions JOIN old_runs USING (id)
             WHERE unread_vouched_by != ''"""
    for run_id, check_id, name in db.execute(sql).fetchall():
        yield Step(action=Action.PAGES_READ, check_id=check_id, version_id=run_id, **_NOBODY | {"name": name})


class _Decisions:
    """Copies decisions in order, and works out which earlier steps each one lifted."""

    def __init__(self, db: Database, earlier: Mapping[int, set[int]]) -> None:
        self.db, self.earlier = db, earlier
        self.new_ids: dict[int, list[int]] = {}
        self.on_case: defaultdict[int, list[tuple[int, Action, str]]] = defaultdict(list)

    def copy(self, old_id: int) -> None:
        sql = """SELECT old_decisions.*, confidential, source_hashes FROM old_decisions
                 JOIN old_cases ON old_cases.id = case_id WHERE old_decisions.id = ?"""
        if not (old := self.db.execute(sql, [old_id]).fetchone()):
            return
        hashes = json.loads(old["source_hashes"])
        step = Step(
            **{name: old[name] for name in _COPIED},
            # A removal left the words in the text, and showed as a waiver.
            action=Action.WAIVE if old["action"] == "removed" else old["action"],
            private=old["confidential"],
            marks=[Excerpt(hashes.index(mark["source_hash"]), **mark) for mark in json.loads(old["marks"])],
            reviews=[
                Review(evidence=[said["quote"]] if said["quote"] else [], **said)
                for said in json.loads(old["judgements"])
            ],
        )
        if step.action == Action.UNDO:
            steps = [step.model_copy(update={"lifts": [id]}) for id in self.new_ids[old["undoes"]]]
        else:
            step.lifts = self._lifted_by(step, old["case_id"])
            steps = [step.model_copy(update=place) for place in self._places(old, step)]
        self.new_ids[old_id] = [log.append(self.db.conn, each) for each in steps]
        self.on_case[old["case_id"]] += [(id, step.action, step.person) for id in self.new_ids[old_id]]

    def _lifted_by(self, step: Step, case_id: int) -> list[int]:
        lineage = [case_id, *self.earlier.get(case_id, ())]
        earlier = [entry for id in lineage for entry in self.on_case[id] if entry[1] in DECISIONS]
        if step.action == Action.REOPEN:
            return [id for id, _, _ in earlier]
        if step.is_ruling:
            return [id for id, action, _ in earlier if action == Action.REFER]
        votes = (Action.APPROVE, Action.CHOOSE, Action.OVERRIDE)
        return [
            id for id, action, by in earlier if step.action in votes and action in votes and by == step.person
        ]

    def _places(self, old: sqlite3.Row, step: Step) -> list[dict[str, int | None]]:
        """A waiver held in every check with its case, and now holds in one, so each of them gets its own."""
        sql = """SELECT check_id, max(versions.id), private_to IS NOT NULL FROM old_claims
                 JOIN versions ON versions.id = run_id JOIN checks ON checks.id = check_id
                 WHERE case_id = :case AND (:scope = '' OR :scope = 'run-' || run_id
                                            OR :scope LIKE 'draft-' || check_id || '-%')
                 GROUP BY check_id ORDER BY 2 DESC"""
        holders = self.db.execute(sql, {"case": old["case_id"], "scope": old["scope"]}).fetchall()
        places: list[dict[str, int | None]] = [
            {"check_id": check, "version_id": version, "private": bool(hidden)}
            for check, version, hidden in holders
        ]
        if step.imported or not places:
            return [{}]
        return places if step.action == Action.WAIVE else places[:1]
