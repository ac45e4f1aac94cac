"""The log as a file: what the models made of each claim in each version, and then every step that people took.

All of Quality's figures on claims can be counted again from it.
"""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from xval.core.history.log import Step
from xval.core.history.settlement import Facts
from xval.core.review import Review
from xval.store import cases, facts, labels, log
from xval.workflows.dataset import formats
from xval.workflows.workspace import Workspace

CHECKED = "checked"  # the action of a row that holds the models' outcome

_STEPS_PER_READ = 500


class Event(BaseModel):
    action: str
    step_id: int | None = None
    at: str = ""
    reviewer: str = ""
    check_id: int | None = None
    run_id: int | None = None
    claim_id: int | None = None
    case_id: int | None = None
    claim: str = ""
    example: bool = False
    spot_check: bool = False  # the case was drawn as one, which counts if the models agree
    status: str = ""
    reasons: list[str] = []  # as the models left it, or for a step, why it was queued
    models: list[str] = []
    verdicts: list[str] = []  # one for each model, and empty where it gave none
    verdict: str | None = None
    blind: bool = False
    imported: bool = False
    carried_over: bool = False
    lifts: list[int] = []  # the steps that it undoes or replaces
    error_kind: str | None = None
    note: str = ""


def export_lines(workspace: Workspace, with_confidential: bool, suffix: str) -> Iterator[str | bytes]:
    def cells(event: Event) -> Iterator[object]:
        return (json.dumps(value) if isinstance(value, list) else value for value in vars(event).values())

    return formats.written(Event, _events(workspace, with_confidential), suffix, cells)


def _events(workspace: Workspace, with_confidential: bool) -> Iterator[Event]:
    database, person = workspace.database, workspace.person
    with database.read() as db:
        versions = dict.fromkeys(labels.visible_versions(db, person, with_confidential))
    for version_id in versions:
        with database.read() as db:
            states = facts.of_version(db, version_id)
        yield from (_checked(state.facts) for state in states)
    last = 0
    while True:
        with database.read() as db:
            if not (steps := log.after(db, last, _STEPS_PER_READ)):
                return
            confidential = cases.visible_among(db, {step.case_id for step in steps}, person)
            known = cases.by_ids(
                db, [id for id, secret in confidential.items() if with_confidential or not secret]
            )
        last = steps[-1].id
        for step in steps:
            if (case := known.get(step.case_id)) and (confidential[case.id] or not step.private):
                yield _taken(step, case.claim.text)
            elif not step.case_id and step.version_id in versions:
                yield _taken(step, "")


def _checked(facts: Facts) -> Event:
    claim = facts.claim
    return Event(
        action=CHECKED,
        check_id=facts.check_id,
        run_id=facts.version_id,
        claim_id=claim.id,
        example=facts.case.example,
        spot_check=facts.case.spot_check,
        **claim.model_dump(include={"case_id", "claim", "status", "reasons"}),
        **_said(claim.reviews),
    )


def _taken(step: Step, claim: str) -> Event:
    return Event(
        step_id=step.id,
        reviewer=step.name,
        run_id=step.version_id,
        claim=claim,
        reasons=step.queued_for.split(),
        **step.model_dump(include=set(Event.model_fields)),
        **_said(step.reviews),
    )


def _said(reviews: list[Review]) -> dict[str, Any]:
    return {"models": [r.model for r in reviews], "verdicts": [r.verdict or "" for r in reviews]}
