"""The buttons above a run: steer it, sign it off, download its report."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from xval.core.result import Result
from xval.core.runs import Run, RunState
from xval.core.verdicts import Gate
from xval.ui import check_form, revision_table, session, text
from xval.ui.desk.component import Sitting
from xval.workflows.checking import check, results
from xval.workflows.reviewing import drafts, report
from xval.workflows.reviewing.desk import Desk
from xval.workflows.upkeep.preferences import month_in_words
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, run: Run, result: Result, desk: Desk, sitting: Sitting) -> None:
    def button(label: str, action: Callable[[Workspace, int], object], primary: bool = False) -> None:
        def act() -> None:
            try:
                action(session.workspace(), run.id)
            except Exception as error:
                sitting.message = text.explained(error), "error"

        st.button(label, on_click=act, type="primary" if primary else "secondary")

    if run.state == RunState.RUNNING:
        button("Cancel", check.cancel)
    elif run.state != RunState.DONE:
        button("Resume", check.resume, primary=True)
    elif any(review.worth_retrying for claim in result.claims for review in claim.reviews):
        button("Retry failed claims", check.retry_failed)
    if result.unread:
        button("I have read those pages", results.vouch_for_unread)

    if run.draft_text:
        state = drafts.draft_state(workspace, run, result)
        if state.sign_off and state.signed_off:
            st.text(f"✓ Signed off by {state.sign_off.name}")
        elif result.gate == Gate.PASS and not run.superseded:
            button("Sign off this text", drafts.sign_off, primary=True)
        if st.button("Edit draft"):
            check_form.start_from(run)
            st.query_params.from_dict({"draft": str(run.draft_id)})
            st.rerun()
        if run.version != 1 and st.button("What changed"):
            st.dialog("What changed since the last version", width="large")(revision_table.show)(
                workspace, run, result
            )
    with st.popover("Report and more"):
        st.download_button(
            "Download the report",
            partial(report.report_html, workspace, run.id),
            "xval-report.html",
            "text/html",
            on_click="ignore",
        )
        st.download_button(
            "Download the findings as JSON",
            partial(report.findings_json, workspace, run.id),
            "xval-findings.json",
            "application/json",
            on_click="ignore",
        )
        with st.form("add", clear_on_submit=True, border=False):
            added = st.text_input("Another claim to check")
            if st.form_submit_button("Add claim"):
                with text.errors_shown():
                    drafts.add_claim(workspace, run.id, added, desk.claim)
                    st.rerun()
        sign_off = [state.sign_off_in_words] if run.draft_text else []
        text.minor(
            "\n".join(
                [
                    *sign_off,
                    f"Checkers: {', '.join(result.checkers)}",
                    *result.notes,
                    month_in_words(workspace),
                ]
            )
        )
    if st.button("New check"):
        check_form.clear()
        st.query_params.clear()
        st.rerun()


@st.dialog("Edit this claim")
def reword(run: Run, desk: Desk, sitting: Sitting) -> None:
    words = st.text_area("Claim", desk.claim.claim)
    if st.button("Check the edited claim", type="primary"):
        with text.errors_shown():
            sitting.accept(drafts.reword_claim(session.workspace(), run.id, desk, words))
            st.rerun()
