"""Reads finished evaluations back, each beside the figures from before it."""

from pydantic import BaseModel

from xval.checkers.contract import prompt_version
from xval.core.errors import InputError
from xval.core.measuring.comparison import Comparison, JudgedCase, Verdicts, compare
from xval.core.measuring.scorecards import reviews_behind_label
from xval.core.review import Usage
from xval.core.translation import ENGLISH, in_language, say
from xval.store import cases, evaluations, facts, spending
from xval.store.database import Connection
from xval.workflows.measuring.evaluate import Setup
from xval.workflows.workspace import Workspace

RECORDED = 0  # as a baseline: the verdicts that were recorded with each label


class Summary(BaseModel):
    id: int
    created_at: str
    checkers: list[str]
    prompt_version: str
    claims_per_request: int | None
    finished: bool
    progress: str


class EvaluationReport(BaseModel):
    evaluation: Summary
    baseline: int
    compared_with: str  # in English, for programs
    comparison: Comparison
    usage: Usage
    regressions: list[str]


def recent_evaluations(workspace: Workspace) -> list[Summary]:
    with workspace.database.read() as db:
        return [_summary(stored) for stored in evaluations.newest(db, 20)]


def setup_of(workspace: Workspace, id: int) -> Setup:
    with workspace.database.read() as db:
        return Setup.model_validate_json(next(e.setup for e in evaluations.newest(db) if e.id == id))


def baseline_in_words(baseline: int) -> str:
    if baseline == RECORDED:
        return say("the verdicts recorded with each label")
    return say("evaluation {number}", number=baseline)


def require_baseline(workspace: Workspace, baseline: int | None) -> None:
    """To be asked before anything is paid for."""
    with workspace.database.read() as db:
        finished = [stored.id for stored in evaluations.newest(db) if stored.finished]
    if baseline and baseline not in finished:
        choices = ", ".join(map(str, [RECORDED, *finished[:20][::-1]]))
        raise InputError(
            "There is no finished evaluation {number}. Choose from: {choices}.",
            number=baseline,
            choices=choices,
        )


def evaluation_report(
    workspace: Workspace,
    id: int,
    min_accuracy: float | None = None,
    max_drop: float | None = None,
    baseline: int | None = None,
) -> EvaluationReport:
    """`baseline` is another evaluation's id, or `RECORDED`. By default it is the last one that suits."""
    require_baseline(workspace, baseline)
    with workspace.database.read() as db:
        every = {stored.id: stored for stored in evaluations.newest(db)}
        now = _outcomes(db, every[id])
        if baseline is None:
            suitable = (old.id for old in every.values() if old.id < id and _suits(db, old, now))
            baseline = next(suitable, RECORDED)
        earlier = _outcomes(db, every[baseline]) if baseline else {}
        judged = [
            JudgedCase(
                case_id=case_id,
                claim=state.case.claim.text,
                label=state.label,
                now=now[case_id],
                before=earlier.get(case_id) or Verdicts.of([] if baseline else reviews_behind_label(state)),
            )
            for case_id, (state, *_) in sorted(
                facts.of_cases(db, cases.visible_among(db, now, workspace.person)).items()
            )
            if state.label
        ]
        usage = spending.usage_for(db, f"evaluation-{id}")
    comparison = compare(judged)
    if regressions := comparison.regressions(min_accuracy, max_drop):
        with workspace.database.write() as db:
            evaluations.mark_regressed(db, id)
    with in_language(ENGLISH):
        compared_with = baseline_in_words(baseline)
    return EvaluationReport(
        evaluation=_summary(every[id]),
        baseline=baseline,
        compared_with=compared_with,
        comparison=comparison,
        usage=usage,
        regressions=regressions,
    )


def _outcomes(db: Connection, stored: evaluations.Stored) -> dict[int, Verdicts]:
    names = [spec.partition(":")[0] for spec in Setup.model_validate_json(stored.setup).checkers]
    return {
        case_id: Verdicts.model_validate_json(outcome).model_copy(update={"checkers": names})
        for case_id, outcome in evaluations.outcomes(db, stored.id).items()
    }


def _suits(db: Connection, old: evaluations.Stored, now: dict[int, Verdicts]) -> bool:
    """One that failed a threshold never does, so that a repeat fails again. Nor does one of other checkers."""
    if not old.finished or old.regressed:
        return False
    pairs = [(now[id], then) for id, then in _outcomes(db, old).items() if id in now]
    if not pairs:
        return False
    new, then = pairs[0]
    seats = new.counterparts(then).values()
    answered = all(any(each.verdicts[seat] for _, each in pairs) for seat in seats)
    return answered and len(seats) == len(new.models) and not set(new.checkers).isdisjoint(then.checkers)


def _summary(stored: evaluations.Stored) -> Summary:
    setup = Setup.model_validate_json(stored.setup)
    about = stored._asdict() | {"progress": str(stored.progress or "")}
    return Summary(**about, **setup.model_dump(), prompt_version=prompt_version(setup.contract))
