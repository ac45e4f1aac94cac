"""The questions put to Ask, and the append-only record of what people decided about them."""

import json
from typing import Any, NamedTuple

from xval.core.access.people import Person
from xval.core.ask.models import AskDecision, AskOptions, AskResult
from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.notices import TO_STORE, Notice
from xval.store.database import Connection, insert, update


class Stored(NamedTuple):
    id: int
    created_at: str
    owner_name: str
    question: str
    options: AskOptions
    steps: dict[str, Any]  # the replies that have arrived, until there is a result
    stopped: Notice | None  # why there is no result yet, if that is known
    result: AskResult | None


def add_or_resume(db: Connection, person: Person, question: str, options: AskOptions) -> int:
    """The same person's same question goes on where it stopped. A finished one is asked afresh."""
    same = {"owner": person.id, "question": question, "options": options.model_dump_json()}
    sql = """SELECT id FROM questions
             WHERE result IS NULL AND owner = :owner AND question = :question AND options = :options"""
    row = db.execute(sql, same).fetchone()
    return (
        int(row["id"])
        if row
        else insert(db, "questions", {"created_at": now(), "owner_name": person.name, **same})
    )


def load(db: Connection, id: int) -> Stored:
    row = db.execute("SELECT * FROM questions WHERE id = ?", [id]).fetchone()
    if not row:
        raise InputError("That question does not exist, or it has been deleted.")
    result = AskResult.model_validate_json(row["result"]) if row["result"] else None
    if result:
        sql = "SELECT * FROM question_decisions WHERE question_id = ? ORDER BY id"
        result.decisions = [AskDecision(**decision) for decision in db.execute(sql, [id])]
    options, steps = AskOptions.model_validate_json(row["options"]), json.loads(row["steps"])
    stopped = Notice.model_validate_json(row["stopped"]) if row["stopped"] else None
    return Stored(id, row["created_at"], row["owner_name"], row["question"], options, steps, stopped, result)


def save_step(db: Connection, id: int, name: str, step: str) -> None:
    db.execute(
        "UPDATE questions SET steps = json_set(steps, ?, json(?)) WHERE id = ?", [f"$.{name}", step, id]
    )


def save_stop(db: Connection, id: int, why: Notice | None) -> None:
    update(db, "questions", id, {"stopped": why and why.model_dump_json()})


def save_result(db: Connection, result: AskResult) -> None:
    values = {
        "result": result.model_dump_json(context=TO_STORE, exclude={"notice"}),
        "tier": result.tier,
        "waiting": not result.consensus,
    }
    update(db, "questions", result.id, {"steps": "{}", "stopped": None, **values})


def drop_result(db: Connection, id: int) -> None:
    update(db, "questions", id, {"result": None, "tier": None, "waiting": True})


def append_decision(db: Connection, result: AskResult, decision: AskDecision) -> None:
    insert(db, "question_decisions", {"question_id": result.id, **decision.model_dump()})
    result.decisions.append(decision)
    update(db, "questions", result.id, {"waiting": not result.consensus and not result.decision})


def listing(db: Connection, waiting: bool, offset: int, limit: int) -> list[Stored]:
    """The newest first."""
    sql = "SELECT id FROM questions WHERE waiting = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    return [load(db, id) for (id,) in db.execute(sql, [waiting, limit, offset]).fetchall()]


def count(db: Connection, waiting: bool) -> int:
    return int(db.execute("SELECT count(*) FROM questions WHERE waiting = ?", [waiting]).fetchone()[0])


def decided_ids(db: Connection) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT question_id FROM question_decisions ORDER BY 1")]


def count_decisions(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM question_decisions").fetchone()[0])


def untouched_since(db: Connection, moment: str) -> list[int]:
    """The questions that were asked before `moment`, and not decided since."""
    sql = """SELECT id FROM questions WHERE created_at < ?1
             AND NOT EXISTS (SELECT 1 FROM question_decisions WHERE question_id = questions.id AND at >= ?1)"""
    return [row[0] for row in db.execute(sql, [moment])]


def delete(db: Connection, id: int) -> None:
    db.execute("DELETE FROM questions WHERE id = ?", [id])
