import streamlit as st

from xval.core.clock import readable
from xval.ui import revision_table, session, text
from xval.workflows.checking.results import show_run
from xval.workflows.reviewing import drafts

PER_PAGE = 10

workspace = session.workspace()


def line(state: drafts.DraftState, label: str) -> None:
    run, open_claims = state.run, sum(not claim.cleared for claim in state.result.claims)
    st.html(f'<span class="xval-state {state.result.gate}">{state.in_words}</span>', width=130)
    st.text(label, width="stretch")
    st.text(f"{open_claims} open · {readable(run.created_at)}")
    st.page_link("pages/check.py", label="Open", query_params={"run": str(run.id)})


if draft_id := session.number_in_link("draft"):
    versions = drafts.versions(workspace, draft_id)
    st.header("Versions")
    st.text(
        versions[-1].title if versions else "That draft does not exist, or it is confidential and not yours."
    )
    for version in reversed(versions):
        run, result = show_run(workspace, version.id)
        state = drafts.draft_state(workspace, run, result)
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                line(state, f"Version {run.version}")
            if state.sign_off:
                text.minor(state.sign_off_in_words)
            if run.version != 1:
                revision_table.show(workspace, run, result)
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Drafts")
    search = st.text_input(
        "Search titles", placeholder="Search titles", label_visibility="collapsed", width=260
    )
    page = st.number_input("Page", min_value=1, width=130)

found = drafts.list_drafts(workspace, search, PER_PAGE, (page - 1) * PER_PAGE)
for state in found:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        line(state, state.run.title + " (confidential)" * state.run.confidential)
        versions_label = f"Versions ({state.run.version})"
        st.page_link("pages/drafts.py", label=versions_label, query_params={"draft": str(state.run.draft_id)})
if not found:
    text.notice("No drafts here. On the Check page, choose Draft and paste one beside its sources.")
