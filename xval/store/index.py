"""The derived columns that make queues, lists and figures fast. `rebuild` works all of them out again."""

import json
import random
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from xval.core.access.secrecy import viewers_of
from xval.core.history.calls import calls_of
from xval.core.history.log import Step
from xval.core.history.settlement import ClaimState
from xval.core.measuring.scorecards import case_scorecard, claim_scorecard, is_read
from xval.core.source import Source
from xval.core.text.language import language_of
from xval.core.verdicts import Reason, Status
from xval.store import cases, checks, claims, facts, log, origins
from xval.store.database import Connection, as_list, update

_CASES_AT_ONCE = 500
_STAMPS = random.Random()  # of its own, since a program may seed the shared one


def record(db: Connection, steps: Sequence[Step]) -> list[ClaimState]:
    """Append steps to the log, and update every case whose state they can move. Returns those states."""
    for step in steps:
        log.append(db, step)
        if not step.case_id:
            _drop_summaries(db, step.check_id)
    case_ids = with_same_words_if_rejected(db, [step.case_id for step in steps if step.case_id])
    return [
        state for some in _in_batches(cases.with_dependants(db, case_ids)) for state in _write_cases(db, some)
    ]


def with_same_words_if_rejected(db: Connection, case_ids: Sequence[int]) -> list[int]:
    """A rejection also holds back other cases with its words."""
    rejected = set(cases.with_same_words(db, case_ids, rejected=True)).intersection(case_ids)
    return [*case_ids, *cases.with_same_words(db, rejected)] if rejected else list(case_ids)


def refresh_cases(db: Connection, case_ids: Iterable[int]) -> None:
    """After anything about these cases has changed: a step, an answer, or the versions that hold them."""
    for some in _in_batches(cases.with_dependants(db, case_ids)):
        _write_cases(db, some)


def refresh_claims(db: Connection, version_id: int, claim_ids: Iterable[int]) -> None:
    """After the reviews or the adjudication of these claims have changed."""
    sql = "SELECT rowid, * FROM claims WHERE version_id = ? AND id IN (SELECT value FROM json_each(?))"
    rows = db.execute(sql, [version_id, as_list(claim_ids)]).fetchall()
    _write_claims(db, version_id, rows)
    refresh_cases(db, (row["case_id"] for row in rows))


def refresh_check(db: Connection, check_id: int, also: Sequence[int] = ()) -> None:
    """After the check has gained or lost a version, or become confidential. `also` are cases that it lost."""
    changed = _write_versions(db, check_id)
    _drop_summaries(db, check_id)
    sql = "SELECT id FROM versions WHERE check_id = ? ORDER BY id DESC LIMIT 2"
    last_two = [row[0] for row in db.execute(sql, [check_id])]
    refresh_cases(db, [*claims.case_ids(db, [*changed, *last_two]), *also])
    if also:  # they may have stood for a claim of any earlier version
        _write_repeats(db, (row["case_id"] for row in claims.past_of(db, check_id)))


def refresh_source(db: Connection, wording: str) -> None:
    """After a source has been marked confidential. The mark reaches its copies in other spacing too."""
    hashes = [row[0] for row in db.execute("SELECT hash FROM sources WHERE wording = ?", [wording])]
    sql = """SELECT DISTINCT check_id FROM json_each(?) JOIN set_members ON hash = value
             JOIN versions USING (source_set)"""
    for (check_id,) in db.execute(sql, [as_list(hashes)]).fetchall():
        refresh_check(db, check_id)
    refresh_cases(db, cases.resting_on(db, hashes))


def record_origin(db: Connection, source: Source) -> None:
    """After a source has been saved. Under a new name, it may turn out to be a version of another."""
    if origins.note(db, source):
        rejected = cases.with_same_words(db, cases.resting_on(db, [source.hash]), rejected=True)
        refresh_cases(db, cases.with_same_words(db, rejected))


def rebuild(db: Connection) -> None:
    db.execute("DELETE FROM summaries")
    for (check_id,) in db.execute("SELECT id FROM checks").fetchall():
        _write_versions(db, check_id)
    for (id,) in db.execute("SELECT id FROM versions").fetchall():
        _write_claims(db, id, db.execute("SELECT rowid, * FROM claims WHERE version_id = ?", [id]).fetchall())
    for some in _in_batches([row[0] for row in db.execute("SELECT id FROM cases")]):
        _write_cases(db, some)
    db.execute(
        """UPDATE queue_sizes SET cases = (
               SELECT count(*) FROM cases WHERE queue = queue_sizes.queue AND coalesce(viewers, not_for) IS NULL)"""
    )


def _drop_summaries(db: Connection, check_id: int | None) -> None:
    db.execute(
        "DELETE FROM summaries WHERE version_id IN (SELECT id FROM versions WHERE check_id = ?)", [check_id]
    )


def _write_versions(db: Connection, check_id: int) -> list[int]:
    """Returns the versions whose viewers changed."""
    sql = """SELECT 1 FROM checks JOIN versions ON check_id = checks.id WHERE checks.id = ? AND (
                 private_to IS NOT NULL
                 OR EXISTS (SELECT 1 FROM secret_sets s WHERE s.source_set = versions.source_set))"""
    if not db.execute(sql, [check_id]).fetchone():
        opened = "UPDATE versions SET viewers = NULL WHERE check_id = ? AND viewers IS NOT NULL RETURNING id"
        return [row[0] for row in db.execute(opened, [check_id]).fetchall()]
    versions, worked = checks.unguarded_versions(db, check_id), log.worked_openly(db, check_id)
    sql = "UPDATE versions SET viewers = ?1 WHERE id = ?2 AND viewers IS NOT ?1"
    return [
        version.id
        for version in versions
        if db.execute(sql, [_names(viewers_of(version, versions, worked)), version.id]).rowcount
    ]


def _write_claims(db: Connection, version_id: int, rows: Sequence[sqlite3.Row]) -> None:
    reviews = claims.reviews(db, ((version_id, row["id"]) for row in rows))
    (day,) = db.execute(
        "SELECT substr(created_at, 1, 10) FROM versions WHERE id = ?", [version_id]
    ).fetchone()
    for row in rows:
        finished = list(reviews[version_id, row["id"]].values()) if row["status"] != Status.PENDING else []
        if (scorecard := claim_scorecard(day, finished)) != row["scorecard"]:
            db.execute("UPDATE claims SET scorecard = ? WHERE rowid = ?", [scorecard, row["rowid"]])


def _in_batches(case_ids: Sequence[int]) -> list[Sequence[int]]:
    return [case_ids[at : at + _CASES_AT_ONCE] for at in range(0, len(case_ids), _CASES_AT_ONCE)]


def _write_cases(db: Connection, case_ids: Sequence[int]) -> list[ClaimState]:
    holders = defaultdict(list)
    sql = """SELECT DISTINCT case_id, person, viewers
             FROM json_each(?) JOIN claims ON case_id = value JOIN versions ON versions.id = version_id"""
    for row in db.execute(sql, [as_list(case_ids)]):
        holders[row["case_id"]].append(row)
    sql = """SELECT cases.*, EXISTS (SELECT 1 FROM secret_sets s WHERE s.source_set = cases.source_set) AS secret
             FROM json_each(?) JOIN cases ON cases.id = value"""
    states = facts.of_cases(db, case_ids)
    for row in db.execute(sql, [as_list(case_ids)]).fetchall():
        columns = _case_columns(states[row["id"]], holders[row["id"]], row["secret"])
        changed = {name: value for name, value in columns.items() if value != row[name]}
        update(db, "cases", row["id"], changed | {"stamp": _STAMPS.getrandbits(62)})
    _write_repeats(db, case_ids)
    sql = """DELETE FROM summaries
             WHERE version_id IN (SELECT version_id FROM json_each(?) JOIN claims ON case_id = value)"""
    db.execute(sql, [as_list(case_ids)])
    return [state for of_one_case in states.values() for state in of_one_case]


def _write_repeats(db: Connection, case_ids: Iterable[int]) -> None:
    """A claim's foremost case in each wording stands for it: by precedence, and then by version.

    A case that stands for none of its claims is a repeat.
    """
    db.execute(
        """WITH given AS (
               SELECT cases.id FROM json_each(?) JOIN cases ON cases.id = value WHERE repeats
               OR EXISTS (SELECT 1 FROM cases twin WHERE twin.words = cases.words AND twin.id != cases.id))
           UPDATE cases SET repeats = NOT repeats
           WHERE id IN (SELECT id FROM given UNION
                        SELECT case_id FROM claims WHERE id IN (SELECT id FROM claims WHERE case_id IN given))
           AND repeats != (
               SELECT coalesce(min(EXISTS (
                   SELECT 1 FROM claims same CROSS JOIN cases other ON other.id = same.case_id
                   WHERE same.id = held.id AND other.words = cases.words AND other.private_to IS cases.private_to
                   AND (other.precedence, same.version_id) > (cases.precedence, held.last))), 0)
               FROM (SELECT id, max(version_id) AS last FROM claims WHERE case_id = cases.id GROUP BY id) held)""",
        [as_list(case_ids)],
    )


def _case_columns(
    states: Sequence[ClaimState], holders: Sequence[sqlite3.Row], secret_source: bool
) -> dict[str, Any]:
    """`holders` have the `person` and the `viewers` of each version that holds the case."""
    state = states[0]
    case, standing = state.case, state.standing
    calls = sorted({call for each in states for call in calls_of(each)})
    own = [step for step in state.facts.steps if step.case_id == case.id and not step.imported]
    makers = {case.created_by, *(holder["person"] for holder in holders)}
    held_in_secret = bool(holders) and all(holder["viewers"] for holder in holders)
    viewers = None
    if case.private_to is not None or secret_source or held_in_secret:
        named = {*makers, *(step.person for step in own if not step.private)} - {""}
        named |= {share.recipient for share in state.shares}
        of_checks = [json.loads(holder["viewers"] or "[]") for holder in holders]
        viewers = _names(named.union(*of_checks) if holders else named | {case.created_by})
    return {
        "queue": state.queue,
        "urgency": state.urgency,
        "reasons": state.blind_for or " ".join(state.claim.reasons),
        "viewers": viewers,
        "not_for": _names(standing.voters) if state.blind_for == Reason.SECOND_OPINION else None,
        "people": _names(makers | {step.person for step in own}),
        **_dataset_columns(state),
        "scorecard": case_scorecard(state),
        "calls": as_list(calls) if calls else None,
    }


def _dataset_columns(state: ClaimState) -> dict[str, Any]:
    """A label from reading takes precedence over any other, that over answers alone, and those over nothing."""
    label = state.labels[0] if state.labels else None
    return {
        "label": state.label,
        "decided_by": label and label.action,
        "decided": label and f"{label.at} {label.id:012}",
        "labellers": label and "\n".join(step.name for step in state.labels),
        "language": label and language_of(state.case.claim.text),
        "error_kind": label and state.error_kind,
        "precedence": 3 if is_read(state) else 2 if label else int(state.claim.status != Status.PENDING),
    }


def _names(people: Iterable[str]) -> str:
    return as_list(sorted(people))
