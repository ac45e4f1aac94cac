"""The button that fetches a version's pages again."""

import streamlit as st

from xval.ui import progress, session, text
from xval.ui.desk.sitting import Sitting
from xval.workflows.checking.results import View
from xval.workflows.fetching import changes, links


def button(view: View, sitting: Sitting) -> None:
    """Shown where the version has a fetched page, or cites one that went unread."""
    unread = any(cite.on_the_web and cite.source is None for cite in view.version.citations)
    if (unread or any(source.fetched_at for source in view.sources.values())) and st.button("Fetch again"):
        _confirm(view.version.id, sitting)


@st.dialog("Fetch the pages again")
def _confirm(version_id: int, sitting: Sitting) -> None:
    with text.errors_shown():
        workspace = session.workspace()
        content = changes.latest_content(workspace, version_id)
        addresses = changes.addresses_of(content)
        text.minor("If a page has changed, this makes a new version, and its claims are checked again.")
        text.passage("\n".join(addresses))
        if warning := links.exposure(workspace, content, addresses):
            text.notice(str(warning), "warning")
        if st.button("Fetch", type="primary"):
            with progress.bar() as report:
                sitting.accept(changes.fetch_again(workspace, version_id, report))
            st.rerun()
