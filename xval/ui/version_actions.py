"""The buttons above a version: steer it, edit it, sign it off, download its report."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from xval.core.checks import RunState
from xval.core.verdicts import Gate
from xval.ui import check_form, downloads, refetching, revision_table, session, text, writer_panel
from xval.ui.desk.sitting import Sitting
from xval.workflows.checking import check
from xval.workflows.checking.results import View
from xval.workflows.reviewing import editing, report, versions
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.steps import Receipt
from xval.workflows.upkeep.preferences import month_in_words
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, view: View, desk: Desk, sitting: Sitting) -> None:
    version, result = view.version, view.result

    def button(label: str, action: Callable[[Workspace, int], Receipt | None], primary: bool = False) -> None:
        def act() -> None:
            with sitting.errors_kept():
                if receipt := action(session.workspace(), version.id):
                    sitting.accept(receipt)

        st.button(label, on_click=act, type="primary" if primary else "secondary")

    if version.state == RunState.RUNNING:
        button("Cancel", check.cancel)
    elif version.state != RunState.DONE:
        button("Resume", check.resume, primary=True)
    elif any(review.worth_retrying for claim in result.claims for review in claim.reviews):
        button("Retry failed claims", check.retry_failed)
    if result.unread:
        button("I have read those pages", versions.vouch_for_unread)
    if view.sign_off and view.signed_off:
        st.text(f"✓ Signed off by {view.sign_off.name}")
    elif result.gate == Gate.PASS and not version.superseded:
        unread = result.unread_citations
        label = f"Sign off, with {unread:,} of its citations unread" if unread else "Sign off this text"
        button(label, partial(versions.sign_off, revision=view.revision), primary=True)
    if st.button("Edit list" if version.draft_text is None else "Edit draft"):
        check_form.clear()
        st.query_params.from_dict({"edit": str(version.id)})
        st.rerun()
    if version.number > 1 and st.button("What changed"):
        st.dialog("What changed since the last version", width="large")(revision_table.show)(workspace, view)
    refetching.button(view, sitting)
    writer_panel.button(view)
    with st.popover("Report and more"):
        downloads.offer(
            "Download the report", "xval-report.html", lambda: [report.report_html(workspace, version.id)]
        )
        downloads.offer(
            "Download the findings as JSON",
            "xval-findings.json",
            lambda: [report.findings_json(workspace, version.id)],
        )
        with st.form("add", clear_on_submit=True, border=False):
            added = st.text_input("Another claim to check")
            if st.form_submit_button("Add claim"):
                with text.errors_shown():
                    sitting.accept(editing.add_claim(workspace, version.id, added, desk.claim))
                    st.rerun()
        if view.pages_read:
            button("Count those pages as unread", versions.withdraw_vouching)
        about = [view.sign_off_in_words, f"Checkers: {', '.join(result.checkers)}", *result.notes]
        text.minor("\n".join([*about, month_in_words(workspace)]))
    if st.button("New check"):
        check_form.clear()
        st.query_params.clear()
        st.rerun()


@st.dialog("Change the wording")
def reword(desk: Desk, sitting: Sitting) -> None:
    words = st.text_area("Wording", desk.claim.claim)
    if st.button("Check the new wording", type="primary"):
        with text.errors_shown():
            sitting.accept(editing.reword_claim(session.workspace(), desk, words))
            st.rerun()
