"""Deleting sources, on the Settings page."""

import streamlit as st

from xval.core.people import Role
from xval.ui import session, text
from xval.workflows.upkeep import deleting
from xval.workflows.workspace import Workspace

TRACES = (
    "Pieces of deleted text may still be in the database file. The running app removes them as soon as "
    "nobody is saving and the disk has room for a copy of that file."
)


def show(workspace: Workspace) -> None:
    is_admin = workspace.person.role == Role.ADMIN
    if deleted := st.session_state.pop("deleted", 0):
        text.notice(f"Deleted: {deleted:,} of the stored sources, with all that rested on them.", "success")
    if deleting.traces_remain(workspace):
        text.notice(TRACES, "warning")
    if not is_admin:
        text.minor("Only an admin can delete a source, other than your own confidential ones.")
    found = deleting.deletable_sources(workspace, st.text_input("Find a source"))
    names = {source.hash: source.in_words for source in found}
    chosen = st.multiselect("Sources to delete", names, format_func=names.__getitem__)
    if st.button("Delete…", disabled=not chosen):
        _confirm(chosen, [names[hash] for hash in chosen])
    if is_admin and (spared := deleting.past_retention(workspace, workspace.settings.retention_days).spared):
        text.notice(
            f"{len(spared)} sources are past the retention period, and were kept for signed-off checks."
        )
        if st.button("Delete those too…"):
            _confirm(spared, [names[hash] for hash in spared if hash in names])


@st.dialog("Delete for good?")
def _confirm(hashes: list[str], names: list[str]) -> None:
    with text.errors_shown():
        loss = deleting.loss_from_deleting(session.workspace(), hashes)
        text.passage("\n".join(names))
        text.notice(
            f"Sources: {len(hashes):,}. Every check, version and decision that rests on them goes too.\n"
            f"Labels lost: {loss.labels:,}. Signed-off checks lost: {loss.signed_off_checks:,}.\n"
            "This cannot be undone. Earlier backups and exports are not touched.",
            "warning",
        )
        if st.button("Delete for good", type="primary"):
            with st.spinner("Deleting"):
                deleting.delete_sources(session.workspace(), hashes)
            st.session_state["deleted"] = len(hashes)
            st.rerun()
