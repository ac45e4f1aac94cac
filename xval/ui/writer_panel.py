"""What goes back to the writer: the queries, their Word file with comments, and the final text."""

from functools import partial

import streamlit as st

from xval.core.markup import escape
from xval.core.queries import wording
from xval.ui import copying, downloads, session, text
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import queries
from xval.workflows.workspace import Workspace

_SHEET = "max-height: 46vh; font-size: 0.92rem"


def button(view: View) -> None:
    if st.button("Queries and text"):
        _panel(view.version.id)


@st.dialog("For the writer", width="large")
def _panel(version_id: int) -> None:
    with text.errors_shown():
        workspace = session.workspace()
        view = show_version(workspace, version_id)
        if view.version.superseded:
            text.notice("A newer version exists. These are the queries and the text of this one.", "warning")
        if view.version.confidential:
            text.notice("This check is confidential, and the queries quote its sources.", "warning")
        names = ["Queries", "Final text"]
        asked, final = st.tabs(names, default=names[all(claim.cleared for claim in view.result.claims)])
        with asked:
            _queries(workspace, view)
        with final:
            _final_text(workspace, view)


def _queries(workspace: Workspace, view: View) -> None:
    found, version = queries.queries_of(workspace, view), view.version
    if not found.asked:
        return text.notice(" ".join(wording.closing(found)))
    words = wording.as_text(version.title, found)
    with st.container(horizontal=True, vertical_alignment="center"):
        copying.button("Copy the queries", words)
        downloads.offer(
            "Download as Word comments",
            "xval-comments.docx",
            lambda: queries.commented(workspace, version.id).data,
        )
        downloads.offer(
            "Download as text", "xval-queries.txt", lambda: [queries.queries_text(workspace, version.id)]
        )
    if own := queries.own_file(workspace, view, found):
        number, unplaced = own
        text.minor(
            f"The comments go into the writer's own Word file, as it was uploaded for version {number}."
        )
        if unplaced:
            text.notice(queries.unplaced_in_words(unplaced), "warning")
    _sheet(words)


def _final_text(workspace: Workspace, view: View) -> None:
    words = queries.final_text(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        copying.button("Copy the text", words)
        word_file = partial(queries.final_word_file, workspace, view.version.id)
        downloads.offer("Download for Word", "xval-text.docx", word_file)
        downloads.offer("Download as plain text", "xval-text.txt", lambda: [words])
    text.minor(view.sign_off_in_words)
    _sheet(words)


def _sheet(words: str) -> None:
    st.html(f'<div class="xval-passage" tabindex="0" style="{_SHEET}">{escape(words)}</div>')
