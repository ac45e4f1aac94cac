"""The buttons above a version: steer its run, write to its writer, edit it, download its report."""

from collections.abc import Callable

import streamlit as st

from xval.core.checks import RunState
from xval.core.translation import say
from xval.ui import check_form, session, text
from xval.ui.desk.sitting import Sitting
from xval.ui.drafts import revision_table
from xval.ui.files import downloads
from xval.ui.story import dialogs, refetching, writer_panel
from xval.workflows.checking import check
from xval.workflows.checking.results import View
from xval.workflows.reviewing import report, versions
from xval.workflows.reviewing.steps import Receipt
from xval.workflows.upkeep.preferences import month_in_words
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, view: View, sitting: Sitting) -> None:
    version, result = view.version, view.result

    def button(label: str, action: Callable[[Workspace, int], Receipt | None], primary: bool = False) -> None:
        def act() -> None:
            with sitting.errors_kept():
                if receipt := action(session.workspace(), version.id):
                    sitting.accept(receipt)

        st.button(label, action.__name__, on_click=act, type="primary" if primary else "secondary")

    if version.state == RunState.RUNNING:
        button(say("Cancel"), check.cancel)
    elif version.state != RunState.DONE:
        button(say("Resume"), check.resume, primary=True)
    elif any(review.worth_retrying for claim in result.claims for review in claim.reviews):
        button(say("Retry failed claims"), check.retry_failed)
    if result.unread:
        button(say("I have read those pages"), versions.vouch_for_unread)
    refetching.button(view, sitting)
    writer_panel.button(view)
    if st.button(say("Edit list") if version.draft_text is None else say("Edit draft"), "edit_version"):
        check_form.clear()
        st.query_params.from_dict({"edit": str(version.id)})
        st.rerun()
    # It is filled only while it is open, so that what it says is up to date.
    with st.popover(say("Report and more"), key="report_and_more", on_change="rerun") as popover:
        if popover.open:
            _more(workspace, view)
            if view.pages_read:
                button(say("Count those pages as unread"), versions.withdraw_vouching)
            about = [
                view.sign_off_in_words,
                say("Checkers: {names}", names=", ".join(result.checkers)),
                result.usage.in_words,
            ]
            text.minor("\n".join([*about, *result.notes, month_in_words(workspace)]))
    if st.button(say("New check"), "new_check"):
        check_form.clear()
        st.query_params.clear()
        st.rerun()
    match st.session_state.pop("version_dialog", None):
        case "upload":
            dialogs.open_next_version(view, sitting)
        case "changes":
            st.dialog(say("What changed since the last version"), width="large")(revision_table.show)(
                workspace, view
            )


def _more(workspace: Workspace, view: View) -> None:
    version_id = view.version.id
    writer_panel.report_download(view)
    with st.container(horizontal=True):
        downloads.offer(
            say("Download the findings as JSON"),
            "xval-findings.json",
            lambda: [report.findings_json(workspace, version_id)],
        )
        st.button(say("Upload the next version"), on_click=_leave_popover, args=["upload"])
        if view.version.number > 1:
            st.button(say("What changed"), on_click=_leave_popover, args=["changes"])


def _leave_popover(for_dialog: str) -> None:
    """It would lie over the dialog, and stay open afterwards."""
    st.session_state.update(report_and_more=False, version_dialog=for_dialog)
