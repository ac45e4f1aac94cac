"""A run's claims, with their reviews, read back as people's decisions have settled them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from xval.core.adjudication import Adjudication
from xval.core.clock import now
from xval.core.decisions import removal_scope, standing_of
from xval.core.result import ClaimResult, DraftSpan, Review
from xval.core.scorecards import claim_scorecard
from xval.core.settlement import settle
from xval.core.source import Span
from xval.store import decisions
from xval.store.database import Connection, as_list, insert, update

_AMONG = "claims.id IN (SELECT value FROM json_each(?))"


class Handling(NamedTuple):
    """What the engine needs to know about a claim beyond its result."""

    run_id: int
    previous_id: int | None
    added: bool
    must_check: bool
    read_whole: bool
    open_rounds: int


def add(db: Connection, run_id: int, case_id: int, text: str, span: Span | None = None, **links: Any) -> int:
    start, end = span or (None, None)
    return insert(
        db, "claims", run_id=run_id, case_id=case_id, text=text, draft_start=start, draft_end=end, **links
    )


def change(db: Connection, claim_id: int, **values: Any) -> None:
    update(db, "claims", claim_id, **values)


def of_run(db: Connection, run_id: int) -> list[ClaimResult]:
    """In input order, each sentence followed by its parts."""
    return _load(db, "claims.run_id = ?", run_id)


def by_ids(db: Connection, ids: Iterable[int]) -> list[ClaimResult]:
    return _load(db, _AMONG, as_list(ids))


def handling(db: Connection, ids: Iterable[int]) -> dict[int, Handling]:
    rows = db.execute(f"SELECT id, {', '.join(Handling._fields)} FROM claims WHERE {_AMONG}", [as_list(ids)])
    return {row[0]: Handling(*row[1:]) for row in rows}


def reviews_by_seat(db: Connection, ids: Iterable[int]) -> defaultdict[int, dict[int, Review]]:
    found: defaultdict[int, dict[int, Review]] = defaultdict(dict)
    sql = "SELECT * FROM reviews WHERE claim_id IN (SELECT value FROM json_each(?)) ORDER BY claim_id, seat"
    for claim_id, seat, review in db.execute(sql, [as_list(ids)]):
        found[claim_id][seat] = Review.model_validate_json(review)
    return found


def save_review(db: Connection, claim_id: int, seat: int, review: Review) -> None:
    body = review.model_dump_json(exclude_defaults=True)
    db.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", [claim_id, seat, body])


def save_adjudication(db: Connection, claim_id: int, outcome: Adjudication, reviews: list[Review]) -> None:
    scorecard = claim_scorecard(now()[:10], reviews)
    change(db, claim_id, status=outcome.status, trips=json.dumps(outcome.trips), scorecard=scorecard)


def reset(db: Connection, claim_id: int, seats: Iterable[int] = ()) -> None:
    """Make the claim pending again, without the reviews of those seats."""
    db.executemany(
        "DELETE FROM reviews WHERE claim_id = ? AND seat = ?", [(claim_id, seat) for seat in seats]
    )
    change(db, claim_id, status="pending", trips="[]")


def progress(db: Connection, run_id: int) -> tuple[int, int]:
    """How many of the run's claims are finished, and how many there are."""
    sql = "SELECT count(*) FILTER (WHERE status != 'pending'), count(*) FROM claims WHERE run_id = ?"
    finished, total = db.execute(sql, [run_id]).fetchone()
    return finished, total


def _load(db: Connection, condition: str, value: object) -> list[ClaimResult]:
    rows = db.execute(
        f"""SELECT claims.*, cases.context, cases.high_risk, runs.draft_id, sentence.case_id AS sentence_case_id,
                EXISTS (SELECT 1 FROM cases twin WHERE twin.wording_key = cases.wording_key
                        AND twin.id != cases.id AND twin.label != 'supported') AS rejected_before
            FROM claims JOIN cases ON cases.id = claims.case_id JOIN runs ON runs.id = claims.run_id
            LEFT JOIN claims sentence ON sentence.id = claims.part_of
            WHERE {condition} ORDER BY coalesce(claims.part_of, claims.id), claims.id""",
        [value],
    ).fetchall()
    reviews = reviews_by_seat(db, (row["id"] for row in rows))
    histories = decisions.histories(
        db, {row[name] for row in rows for name in ("case_id", "sentence_case_id")}
    )
    claims = []
    for row in rows:
        trips = dict(json.loads(row["trips"]))
        claim = ClaimResult(
            **{name: row[name] for name in ("id", "case_id", "context", "part_of", "status", "high_risk")},
            claim=row["text"],
            scope=removal_scope(
                row["run_id"], row["draft_id"], bool(row["draft_end"] and not row["part_of"])
            ),
            draft_span=DraftSpan(start=row["draft_start"], end=row["draft_end"])
            if row["draft_end"]
            else None,
            reasons=list(trips),
            reason_details={reason: detail for reason, detail in trips.items() if detail},
            reviews=list(reviews[row["id"]].values()),
        )
        sentence = standing_of(histories[row["sentence_case_id"]])
        removed = removal_scope(row["run_id"], row["draft_id"], True) in sentence.removals
        decided = sentence.read_by_a_person or bool(sentence.waiver) or removed
        settle(claim, standing_of(histories[row["case_id"]]), decided, bool(row["rejected_before"]))
        claims.append(claim)
    return claims
