"""Starts an evaluation from the Quality page, and shows its report."""

import streamlit as st

from xval.core.clock import readable
from xval.ui import session, text
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.measuring.evaluation_reports import evaluation_report, recent_evaluations
from xval.workflows.workspace import Workspace


def show(workspace: Workspace) -> None:
    text.minor(
        "Runs the labelled cases afresh, ignoring the cache and all decisions. Providers charge for this."
    )
    with st.form("evaluation", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            checkers = st.text_input("Checkers", placeholder="gemini,claude:claude-opus-5")
            size = st.number_input("Claims a request", 1, 8, None, placeholder="As in the settings")
            batch = st.checkbox("Batch: half price, up to a day")
            started = st.form_submit_button("Run evaluation", type="primary")
        contract = st.expander("Prompt").text_area(
            "Instructions for this evaluation", Setup().contract, height=300
        )
    if started:
        with text.errors_shown():
            setup = Setup(checkers=checkers, contract=contract, claims_per_request=size, batch=batch)
            plan_evaluation(workspace, setup).start()

    evaluations = {evaluation.id: evaluation for evaluation in recent_evaluations(workspace)}
    names = {
        id: f"{id}: {readable(e.created_at)}, {', '.join(e.checkers)}, prompt {e.prompt_version}"
        for id, e in evaluations.items()
    }
    if names and (chosen := st.selectbox("Evaluation", names, format_func=names.__getitem__)):
        _report(workspace, chosen) if evaluations[chosen].finished else _progress(chosen)


@st.fragment(run_every=1)
def _progress(id: int) -> None:
    evaluation = next(
        evaluation for evaluation in recent_evaluations(session.workspace()) if evaluation.id == id
    )
    if evaluation.finished:
        st.rerun()
    text.notice(
        f"{evaluation.progress or 'Starting'}. If it has stopped, run it again with the same set-up to go on."
    )


def _report(workspace: Workspace, id: int) -> None:
    report = evaluation_report(workspace, id)
    comparison = report.comparison
    text.minor(f"Compared with {report.compared_with}. {report.usage.in_words}.")
    text.table(
        ["Model", "Accuracy now", "Earlier", "Failures"],
        [(s.model, s.accuracy, s.earlier, s.failures) for s in comparison.scores],
    )
    text.minor(
        f"True claims cleared: {comparison.true_cleared}\nFalse claims cleared: {comparison.false_cleared}"
    )
    st.markdown(f"**Verdicts that flipped: {len(comparison.flips):,}**")
    rows = [
        (
            flip.claim,
            flip.model,
            *(verdict.words if verdict else "failed" for verdict in (flip.label, flip.before, flip.now)),
        )
        for flip in comparison.flips[:200]
    ]
    if rows:
        text.table(["Claim", "Model", "Label", "Before", "Now"], rows)
