"""A check's versions, the newest first. What an earlier one changed is read when it is asked for."""

import streamlit as st

from xval.core.markup import escape
from xval.ui import check_list, revision_table, text
from xval.workflows.checking.results import show_version
from xval.workflows.reviewing import overview, versions
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, check_id: int) -> None:
    found = versions.versions(workspace, check_id)[::-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Versions")
        st.button("Back to all checks", on_click=_leave)
    st.text(found[0][0].title if found else "That check does not exist, or it is confidential and not yours.")
    summaries = overview.summaries(workspace, [version.id for version, _ in found])
    for position, (version, edit) in enumerate(found):
        if not (summary := summaries.get(version.id)):
            continue  # deleted just now
        origin = escape(versions.origin_in_words(version, edit))
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(
                    f"{check_list.badge(summary)} <b>Version {version.number}</b> · {origin}"
                    f'<div class="xval-minor">{summary.counts_in_words}</div>'
                )
                is_open = position == 0 or st.toggle("What changed", key=f"changes-{version.id}")
                st.page_link("pages/check.py", label="Open", query_params={"run": str(version.id)})
            if is_open:
                view = show_version(workspace, version.id)
                if view.sign_off:
                    text.minor(view.sign_off_in_words)
                if version is not found[-1][0]:
                    revision_table.show(workspace, view)


def _leave() -> None:
    st.query_params.pop("draft", None)
