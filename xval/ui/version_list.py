"""A check's versions, the newest first. What an earlier one changed is read when it is asked for."""

import streamlit as st

from xval.core.checks import Version
from xval.core.log import Step
from xval.core.markup import escape
from xval.core.progress import Summary
from xval.core.translation import say, say_as
from xval.ui import check_list, revision_table, text
from xval.workflows.checking.results import show_version
from xval.workflows.reviewing import overview, versions
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, check_id: int) -> None:
    found = versions.versions(workspace, check_id)[::-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(say("Versions"))
        st.button(say("Back to all checks"), on_click=_leave)
    st.text(
        found[0][0].title if found else say("That check does not exist, or it is confidential and not yours.")
    )
    headings = {}
    for position, (version, edit) in enumerate(found):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                headings[version.id] = st.html(_heading(version, edit, None))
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
    # After an edit or a decision, each version's state is worked out anew. The list does not wait for that.
    summaries = overview.summaries(workspace, headings)
    for version, edit in found:
        headings[version.id].html(_heading(version, edit, summaries.get(version.id)))


def _heading(version: Version, edit: Step | None, summary: Summary | None) -> str:
    name = escape(say("Version {number}", number=version.number))
    badge, counts = (check_list.badge(summary), summary.counts_in_words) if summary else ("", "…")
    origin = escape(versions.origin_in_words(version, edit))
    return f'<b>{name}</b> · {origin}<div class="xval-minor">{badge} {counts}</div>'


def _leave() -> None:
    st.query_params.pop("draft", None)
