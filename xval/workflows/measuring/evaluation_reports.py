"""Reads finished evaluations back, each beside the figures from before it."""

from pydantic import BaseModel

from xval.checkers.contract import prompt_version
from xval.core.comparison import Comparison, JudgedCase, Verdicts, compare
from xval.core.review import Usage
from xval.core.scorecards import reviews_behind_label
from xval.store import cases, evaluations, facts, spending
from xval.workflows.measuring.evaluate import Setup
from xval.workflows.workspace import Workspace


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
    compared_with: str
    comparison: Comparison
    usage: Usage
    regressions: list[str]


def recent_evaluations(workspace: Workspace) -> list[Summary]:
    with workspace.database.read() as db:
        return [_summary(stored) for stored in evaluations.newest(db, 20)]


def evaluation_report(
    workspace: Workspace, id: int, min_accuracy: float | None = None, max_drop: float | None = None
) -> EvaluationReport:
    """An evaluation that fails a threshold is never a later one's baseline, so a repeat fails again."""
    with workspace.database.read() as db:
        stored, *older = [evaluation for evaluation in evaluations.newest(db) if evaluation.id <= id]
        baseline = next((other for other in older if other.finished and not other.regressed), None)
        now, earlier = evaluations.outcomes(db, id), evaluations.outcomes(db, baseline.id) if baseline else {}
        judged = []
        for case_id, (state, *_) in sorted(
            facts.of_cases(db, cases.visible_among(db, now, workspace.person)).items()
        ):
            recorded = reviews_behind_label(state)
            before = Verdicts(models=[r.model for r in recorded], verdicts=[r.verdict for r in recorded])
            if state.label:
                judged.append(
                    JudgedCase(
                        case_id=case_id,
                        claim=state.case.claim.text,
                        label=state.label,
                        now=Verdicts.model_validate_json(now[case_id]),
                        before=Verdicts.model_validate_json(earlier[case_id])
                        if case_id in earlier
                        else before,
                    )
                )
        usage = spending.usage_for(db, f"evaluation-{id}")
    comparison = compare(judged)
    if regressions := comparison.regressions(min_accuracy, max_drop):
        with workspace.database.write() as db:
            evaluations.mark_regressed(db, id)
    return EvaluationReport(
        evaluation=_summary(stored),
        compared_with=f"evaluation {baseline.id}" if baseline else "the verdicts recorded with each label",
        comparison=comparison,
        usage=usage,
        regressions=regressions,
    )


def _summary(stored: evaluations.Stored) -> Summary:
    setup = Setup.model_validate_json(stored.setup)
    about = stored._asdict() | {"progress": str(stored.progress or "")}
    return Summary(**about, **setup.model_dump(), prompt_version=prompt_version(setup.contract))
