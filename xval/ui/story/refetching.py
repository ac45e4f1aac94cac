"""The button that fetches a version's pages again."""

import streamlit as st

from xval.core.translation import say
from xval.ui import progress, session, text
from xval.ui.desk.sitting import Sitting
from xval.workflows.checking.results import View
from xval.workflows.fetching import changes, links


def button(view: View, sitting: Sitting) -> None:
    """Shown where the version has a fetched page, or cites one that went unread."""
    fetched = any(source.fetched_at for source in view.sources.values())
    unread = any(cite.on_the_web and cite.source is None for cite in view.version.citations)
    label = say("Fetch again") if fetched else say("Fetch the links")
    if (fetched or unread) and st.button(label, "fetch_again"):
        st.dialog(label)(_confirm)(view.version.id, sitting)


def _confirm(version_id: int, sitting: Sitting) -> None:
    with text.errors_shown():
        workspace = session.workspace()
        content = changes.latest_content(workspace, version_id)
        addresses = changes.addresses_of(content)
        text.minor(say("If a page has changed, this makes a new version, and its claims are checked again."))
        text.passage("\n".join(addresses))
        if warning := links.exposure(workspace, content, addresses):
            text.notice(str(warning), "warning")
        if st.button(say("Fetch"), "confirm_fetch_again", type="primary"):
            with progress.bar() as report:
                sitting.accept(changes.fetch_again(workspace, version_id, report))
            st.rerun()
