"""A check's versions, the newest first. What an earlier one changed is read when it is asked for."""

import streamlit as st

from xval.core.checks import Version
from xval.core.history.log import Step
from xval.core.history.progress import Summary
from xval.core.text.markup import escape
from xval.core.translation import say, say_as, say_count
from xval.ui import text
from xval.ui.drafts import check_list, revision_table
from xval.workflows.checking.results import show_version
from xval.workflows.reviewing import overview, versions
from xval.workflows.workspace import Workspace

_AT_FIRST = 10  # after an edit or a decision, the state of each that is shown is worked out anew


def show(workspace: Workspace, check_id: int) -> None:
    found = versions.versions(workspace, check_id)[::-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(say("Versions"))
        st.button(say("Back to all checks"), on_click=_leave)
    st.text(
        found[0][0].title if found else say("That check does not exist, or it is confidential and not yours.")
    )
    shown = found if st.session_state.get("all_versions_of") == check_id else found[:_AT_FIRST]
    summaries = overview.summaries(workspace, [version.id for version, _ in shown])
    for position, (version, edit) in enumerate(shown):
        if not (summary := summaries.get(version.id)):
            continue  # deleted just now
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(_heading(version, edit, summary))
                is_open = position == 0 or st.toggle(say("What changed"), key=f"changes-{version.id}")
                st.page_link(
                    "pages/check.py", label=say_as("button", "Open"), query_params={"run": str(version.id)}
                )
            if is_open:
                view = show_version(workspace, version.id)
                if view.sign_off:
                    text.minor(view.sign_off_in_words)
                if version is not found[-1][0]:
                    revision_table.show(workspace, view)
    if earlier := len(found) - len(shown):
        st.button(
            say_count("Show {count:,} earlier version", "Show {count:,} earlier versions", earlier),
            on_click=st.session_state.update,
            kwargs={"all_versions_of": check_id},
        )


def _heading(version: Version, edit: Step | None, summary: Summary) -> str:
    name = escape(say("Version {number}", number=version.number))
    return (
        f"{check_list.badge(summary)} <b>{name}</b> · {escape(versions.origin_in_words(version, edit))}"
        f'<div class="xval-minor">{summary.counts_in_words}</div>'
    )


def _leave() -> None:
    st.query_params.pop("draft", None)
    st.session_state.pop("all_versions_of", None)
