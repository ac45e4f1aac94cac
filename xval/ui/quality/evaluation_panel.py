"""Starts an evaluation from the Quality page, and shows its report."""

import streamlit as st

from xval.core.translation import say, say_time
from xval.ui import checker_picker, choices, frames, session, text
from xval.workflows.measuring import evaluation_reports as reports
from xval.workflows.measuring.evaluate import Setup, is_running, plan_evaluation
from xval.workflows.workspace import Workspace

_FLIPS_SHOWN = 200


def show(workspace: Workspace) -> None:
    choices.relabel("eval-checkers")
    text.minor(
        say(
            "Runs the labelled cases afresh, ignoring the cache and all decisions. Providers charge for this."
        )
    )
    with st.form("evaluation", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            checkers = checker_picker.show("eval-checkers")
            size = st.number_input(
                say("Claims a request"), 1, 8, None, placeholder=say("As in the settings"), key="eval-size"
            )
            batch = st.checkbox(say("Batch: half price, up to a day"), key="eval-batch")
            started = st.form_submit_button(say("Run evaluation"), type="primary", key="eval-run")
        contract = st.expander(say("Prompt")).text_area(
            say("Instructions for this evaluation"), Setup().contract, height=300, key="eval-prompt"
        )
    if started:
        with text.errors_shown():
            setup = Setup(checkers=checkers, contract=contract, claims_per_request=size, batch=batch)
            st.session_state["eval-shown"] = _start(setup)

    evaluations = {evaluation.id: evaluation for evaluation in reports.recent_evaluations(workspace)}
    if not evaluations:
        return
    names = {id: _name(evaluation) for id, evaluation in evaluations.items()}
    pickers = st.container(horizontal=True)
    chosen = pickers.selectbox(say("Evaluation"), names, format_func=names.__getitem__, key="eval-shown")
    if not evaluations[chosen].finished:
        return _progress(chosen)
    baselines = {reports.RECORDED: say("The verdicts recorded with each label")}
    baselines |= {id: name for id, name in names.items() if id != chosen and evaluations[id].finished}
    baseline = pickers.selectbox(
        say("Compare with"),
        baselines,
        None,
        baselines.__getitem__,
        placeholder=say("The last one that suits"),
        key=f"eval-baseline-{chosen}",
    )
    _report(reports.evaluation_report(workspace, chosen, baseline=baseline))


def _start(setup: Setup) -> int:
    evaluation = plan_evaluation(session.workspace(), setup)
    evaluation.start()
    return evaluation.id


def _name(evaluation: reports.Summary) -> str:
    return say(
        "{number}: {time}, {checkers}, prompt {prompt}",
        number=evaluation.id,
        time=say_time(evaluation.created_at),
        checkers=", ".join(evaluation.checkers),
        prompt=evaluation.prompt_version,
    )


@st.fragment(run_every=1)
def _progress(id: int) -> None:
    workspace = session.workspace()
    running = is_running(workspace, id)  # asked first, since it is marked as finished before it lets go
    evaluation = next(each for each in reports.recent_evaluations(workspace) if each.id == id)
    if evaluation.finished:
        st.rerun()
    if running:
        return text.notice(evaluation.progress)
    text.notice(evaluation.progress, "error")
    text.minor(say("This evaluation has stopped, and is no baseline. The answers that had arrived are kept."))
    if st.button(say("Resume"), key="eval-resume"):
        with text.errors_shown():
            _start(reports.setup_of(workspace, id))


def _report(report: reports.EvaluationReport) -> None:
    comparison = report.comparison
    baseline = say("Baseline: {baseline}", baseline=reports.baseline_in_words(report.baseline))
    text.minor(f"{baseline} · {report.usage.in_words}")
    scores = ((s.model, str(s.accuracy), s.earlier_in_words, s.failures_in_words) for s in comparison.scores)
    frames.show(frames.of([say("Model"), say("Accuracy now"), say("Earlier"), say("Failures")], scores))
    flipped = say("Verdicts that flipped: {count:,}", count=len(comparison.flips))
    st.text("\n".join([*comparison.in_words, flipped]))
    rows = [
        (flip.claim, label, f"{flip.earlier_model}: {before}", f"{flip.model}: {now}")
        for flip in comparison.flips[:_FLIPS_SHOWN]
        for label, before, now in [flip.in_words]
    ]
    if rows:
        frames.show(frames.of([say("Claim"), say("Label"), say("Earlier"), say("Now")], rows))
