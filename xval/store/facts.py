"""Gathers the stored facts about claims, and has `settle` derive their states."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from pydantic_core import from_json

from xval.core.cases import Case
from xval.core.evidence.adjudication import details_of
from xval.core.evidence.guards import Trip
from xval.core.history.settlement import ROUNDS_BEFORE_EXPERT, ClaimState, Facts, settle
from xval.core.result import ClaimResult
from xval.core.review import Review
from xval.core.verdicts import Reason
from xval.store import cases, claims, log, origins
from xval.store.checks import IS_LATEST
from xval.store.database import Connection, as_list

_ROWS = "SELECT claims.*, check_id FROM claims JOIN versions ON versions.id = version_id"


def of_version(db: Connection, version_id: int, claim_ids: Iterable[int] | None = None) -> list[ClaimState]:
    """All its claims or some, in input order, each sentence followed by the claims under it."""
    some = "" if claim_ids is None else "AND claims.id IN (SELECT value FROM json_each(:ids))"
    sql = f"{_ROWS} WHERE version_id = :version {some} ORDER BY position"
    rows = db.execute(sql, {"version": version_id, "ids": as_list(claim_ids or [])}).fetchall()
    return list(map(settle, _with_surroundings(db, _gather(db, rows))))


def stamps(db: Connection, version_id: int) -> dict[int, int | None]:
    """By claim, in input order. While a claim's stamp stays, so does its state. A pending claim has none."""
    sql = """SELECT claims.id, iif(status = 'pending', NULL, stamp) FROM claims JOIN cases ON cases.id = case_id
             WHERE version_id = ? ORDER BY position"""
    return dict(db.execute(sql, [version_id]).fetchall())


def of_cases(db: Connection, case_ids: Iterable[int]) -> dict[int, list[ClaimState]]:
    """For each case, the claims that hold it in a latest version, the one that most needs a person first.

    A case that no latest version holds has one state: as the last version held it, or as it was imported.
    """
    ids = list(case_ids)
    rows = db.execute(
        f"""{_ROWS} WHERE case_id IN (SELECT value FROM json_each(?)) AND {IS_LATEST}""", [as_list(ids)]
    ).fetchall()
    retired = set(ids) - {row["case_id"] for row in rows}
    rows += _last_held(db, retired)
    found = defaultdict(list)
    imported = retired - {row["case_id"] for row in rows}
    for facts in _with_surroundings(db, _gather(db, rows, imported)):
        found[facts.case.id].append(settle(_retired(db, facts) if facts.case.id in retired else facts))
    return {id: sorted(states, key=lambda state: state.need) for id, states in found.items()}


def _last_held(db: Connection, case_ids: Collection[int]) -> list[sqlite3.Row]:
    last = (
        "SELECT (SELECT rowid FROM claims WHERE case_id = value ORDER BY version_id DESC) FROM json_each(?)"
    )
    sql = f"{_ROWS} WHERE claims.rowid IN ({last})"
    return db.execute(sql, [as_list(case_ids)]).fetchall() if case_ids else []


def _retired(db: Connection, facts: Facts) -> Facts:
    later = _last_held(db, cases.successors(db, facts.case.id)) if facts.version_id and facts.steps else []
    return replace(facts, retired=True, successors=_gather(db, later) if later else ())


def _gather(db: Connection, rows: Sequence[sqlite3.Row], imported: Iterable[int] = ()) -> list[Facts]:
    ids = {row["case_id"] for row in rows}.union(imported)
    earlier, rejected = cases.earlier(db, ids), cases.with_same_words(db, ids, rejected=True)
    related = ids.union(rejected, *earlier.values())
    known, steps = cases.by_ids(db, related), log.on_cases(db, related)
    reviews = claims.reviews(db, ((row["version_id"], row["id"]) for row in rows))
    twins = defaultdict(list)
    for id in rejected:
        twins[known[id].words].append(id)
    held_back = [case for case in known.values() if case.words in twins]
    signs = origins.of(db, {hash for case in held_back for hash in case.source_hashes}) if held_back else {}

    def facts_of(case: Case, claim: ClaimResult, check_id: int | None, version_id: int | None) -> Facts:
        # What followed a claim through its rewording in one check is not another check's affair.
        lineage = [
            id
            for id in (case.id, *earlier[case.id])
            if known[id].words == case.words or claims.was_in(db, id, check_id)
        ]
        own = sorted((step for id in lineage for step in steps[id]), key=lambda step: step.id)
        elsewhere = [steps[id] for id in twins[case.words] if id not in lineage]
        rewritten = any(known[id].words != case.words for id in lineage)
        cited = {s.id: claims.cites_of(db, s.version_id, s.case_id) for s in own if claim.cites and s.clears}
        return Facts(
            claim, case, check_id, version_id, own, elsewhere, known, signs, rewritten, cited_at=cited
        )

    found = []
    for row in rows:
        case = known[row["case_id"]]
        claim = _claim(row, case, list(reviews[row["version_id"], row["id"]].values()))
        found.append(facts_of(case, claim, row["check_id"], row["version_id"]))
    for case in (known[id] for id in imported if id in known):
        claim = ClaimResult(id=0, case_id=case.id, claim=case.claim.text, context=case.claim.context)
        found.append(facts_of(case, claim, None, None))
    return found


def _with_surroundings(db: Connection, found: list[Facts]) -> list[Facts]:
    """Adds what few claims have: a sentence above them, or earlier wordings."""
    return [_with_rewrites(db, _with_sentence(db, facts)) for facts in found]


def _with_sentence(db: Connection, facts: Facts) -> Facts:
    claim = facts.claim
    if not claim.part_of:
        return facts
    sentence = db.execute(
        f"{_ROWS} WHERE version_id = ? AND claims.id = ?", [facts.version_id, claim.part_of]
    )
    first = db.execute(
        "SELECT min(version_id) FROM claims WHERE id = ? AND text = ?", [claim.id, claim.claim]
    )
    return replace(facts, sentence=_gather(db, sentence.fetchall())[0], since_version=first.fetchone()[0])


def _with_rewrites(db: Connection, facts: Facts) -> Facts:
    if not facts.rewritten:
        return facts
    sql = """SELECT claims.*, check_id, words FROM claims JOIN versions ON versions.id = version_id
             JOIN cases ON cases.id = case_id WHERE claims.id = ? AND version_id <= ? ORDER BY version_id DESC"""
    rows = db.execute(sql, [facts.claim.id, facts.version_id])
    last_of_each = [next(run) for _, run in groupby(rows, key=lambda row: row["words"])]
    if len(last_of_each) <= ROUNDS_BEFORE_EXPERT:
        return facts
    return replace(facts, rewritten_from=_gather(db, last_of_each[1 : 1 + ROUNDS_BEFORE_EXPERT]))


def _claim(row: sqlite3.Row, case: Case, reviews: list[Review]) -> ClaimResult:
    trips = [Trip(Reason(reason), detail) for reason, detail in from_json(row["trips"])]
    return ClaimResult(
        id=row["id"],
        case_id=case.id,
        claim=row["text"],
        context=case.claim.context,
        draft_span=claims.span_of(row),
        part_of=row["part_of"],
        cites=from_json(row["cites"]),
        status=row["status"],
        reasons=[trip.reason for trip in trips],
        reason_details=details_of(trips, reviews) if trips else {},
        reviews=reviews,
        figures=from_json(row["figures"]),
    )
