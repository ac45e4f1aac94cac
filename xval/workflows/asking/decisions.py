"""What people decide about a question's answers, and the export of those decisions."""

import json
from collections.abc import Iterator

from xval.core.ask.models import AskDecision, AskResult, Choice
from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.limits import require_within
from xval.core.text.cells import csv_lines
from xval.core.translation import to_say
from xval.store import questions
from xval.workflows.workspace import Workspace

_LONGEST_TEXT = 15_000
_OF_EACH_ANSWER = ("checker", "model", "answer", "score")
_COLUMNS = [
    *("question_id", "question", "choice", "answer", "picked_checker", "note", "reviewer", "decided_at"),
    *("current", "tier", "decided_by", "suggested_answer"),
    *(f"{field}_{seat}" for seat in (1, 2) for field in _OF_EACH_ANSWER),
]


def decide(
    workspace: Workspace, shown: AskResult, choice: Choice, *, picked: int = 0, own: str = "", note: str = ""
) -> None:
    """`shown` is what the person was looking at, so that nobody overrules a decision they never saw."""
    workspace.person.require_name()
    require_within(to_say("The answer"), len(own), _LONGEST_TEXT, "characters")
    require_within(to_say("The note"), len(note), _LONGEST_TEXT, "characters")
    answer = {Choice.PICKED: shown.answers[picked].answer, Choice.WROTE: own.strip()}.get(choice, "")
    if choice in (Choice.PICKED, Choice.WROTE) and not answer:
        raise InputError("Nothing was saved, because that answer is empty.")
    decision = AskDecision(
        at=now(),
        person=workspace.person.id,
        name=workspace.person.name,
        choice=choice,
        picked=picked if choice == Choice.PICKED else None,
        answer=answer or "",
        note=note.strip(),
    )
    with workspace.database.write() as db:
        result = questions.load(db, shown.id).result
        if not result or [one.answer for one in result.answers] != [one.answer for one in shown.answers]:
            raise InputError(
                "Nothing was saved: the models were asked again meanwhile. Read their answers first."
            )
        if result.decisions != shown.decisions:
            raise InputError(
                "Nothing was saved: this question was decided meanwhile. Read that decision first."
            )
        questions.append_decision(db, result, decision)


def count(workspace: Workspace) -> int:
    with workspace.database.read() as db:
        return questions.count_decisions(db)


def export_lines(workspace: Workspace, suffix: str) -> Iterator[str]:
    """Every decision, also those taken back. `current` marks the one that stands."""
    if suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("The file's name must end in .csv or .jsonl.")
    if suffix.lower() == ".csv":
        return csv_lines(_COLUMNS, _rows(workspace))
    records = (dict(zip(_COLUMNS, row, strict=True)) for row in _rows(workspace))
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _rows(workspace: Workspace) -> Iterator[list[object]]:
    with workspace.database.read() as db:
        ids = questions.decided_ids(db)
    for id in ids:
        with workspace.database.read() as db:  # never held across a yield, as a download may be abandoned
            result = questions.load(db, id).result
        assert result
        for one in result.decisions:
            picked = "" if one.picked is None else result.answers[one.picked].checker
            yield [
                *(id, result.question, one.choice, one.answer, picked, one.note, one.name, one.at),
                *(one is result.decision, result.tier, result.decided_by, result.answer),
                *(getattr(answer, field) for answer in result.answers for field in _OF_EACH_ANSWER),
            ]
