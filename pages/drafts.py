import streamlit as st

from xval.core.clock import readable
from xval.ui import revision_table, session, text
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import versions

PER_PAGE = 10

workspace = session.workspace()


def line(view: View, label: str, about: str) -> None:
    open_claims = sum(not claim.cleared for claim in view.result.claims)
    st.html(f'<span class="xval-state {view.result.gate}">{view.in_words}</span>', width=130)
    st.text(label, width="stretch")
    st.text(" · ".join(filter(None, [f"{open_claims} open", about])))
    st.page_link("pages/check.py", label="Open", query_params={"run": str(view.version.id)})


if check_id := session.number_in_link("draft"):
    found = versions.versions(workspace, check_id)
    st.header("Versions")
    st.text(
        found[-1][0].title if found else "That check does not exist, or it is confidential and not yours."
    )
    for version, edit in reversed(found):
        view = show_version(workspace, version.id)
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                line(view, f"Version {version.number} · {versions.origin_in_words(version, edit)}", "")
            if view.sign_off:
                text.minor(view.sign_off_in_words)
            if version is not found[0][0]:
                revision_table.show(workspace, view)
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Drafts and lists")
    search = st.text_input(
        "Search titles", placeholder="Search titles", label_visibility="collapsed", width=260
    )
    page = st.number_input("Page", min_value=1, width=130)

latest = versions.list_checks(workspace, search, PER_PAGE, (page - 1) * PER_PAGE)
for view in latest:
    version = view.version
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        line(
            view,
            f"{version.title} (confidential)" if version.confidential else version.title,
            readable(version.created_at),
        )
        st.page_link(
            "pages/drafts.py",
            label=f"Versions ({version.number})",
            query_params={"draft": str(version.check_id)},
        )
if not latest:
    text.notice("Nothing here. On the Check page, paste a draft or some claims beside their sources.")
