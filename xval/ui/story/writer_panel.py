"""What goes back to the writer: the queries, their Word file with comments, the final text and the report."""

from functools import partial

import streamlit as st

from xval.core.queries import wording
from xval.core.text.markup import escape
from xval.core.translation import in_language, languages, say
from xval.ui import copying, session, text
from xval.ui.files import downloads
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import queries
from xval.workflows.reviewing.report import report_html
from xval.workflows.workspace import Workspace

_SHEET = "max-height: 46vh; font-size: 0.92rem; word-break: keep-all"


def button(view: View) -> None:
    if st.button(say("Queries and text"), "queries_and_text"):
        st.dialog(say("For the writer"), width="large")(_panel)(view.version.id)


def report_download(view: View) -> None:
    workspace, version_id = session.workspace(), view.version.id
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        language = _chosen_language(view, say("Language of the report"), "report")
        downloads.offer(
            say("Download the report"),
            "xval-report.html",
            lambda: [report_html(workspace, version_id, language)],
        )


def _chosen_language(view: View, label: str, place: str) -> str:
    names = languages()
    return st.selectbox(
        label,
        list(names),
        list(names).index(queries.writers_language(view)),
        format_func=names.__getitem__,
        key=f"{place}-language-{view.version.check_id}",
        label_visibility="collapsed",
        placeholder=label,
        width=130,
        persist_state="session",
    )


def _panel(version_id: int) -> None:
    with text.errors_shown():
        workspace = session.workspace()
        view = show_version(workspace, version_id)
        if view.version.superseded:
            text.notice(
                say("A newer version exists. These are the queries and the text of this one."), "warning"
            )
        if view.version.confidential:
            text.notice(say("This check is confidential, and the queries quote its sources."), "warning")
        names = [say("Queries"), say("Final text")]
        asked, final = st.tabs(names, default=names[all(claim.cleared for claim in view.result.claims)])
        with asked:
            _queries(workspace, view)
        with final:
            _final_text(workspace, view)


def _queries(workspace: Workspace, view: View) -> None:
    found, version = queries.queries_of(workspace, view), view.version
    if not found.asked:
        return text.notice(" ".join(wording.closing(found)))
    with st.container(horizontal=True, vertical_alignment="center"):
        language = _chosen_language(view, say("Language of the queries"), "queries")
        with in_language(language):
            words = wording.as_text(version.title, queries.queries_of(workspace, view))
        copying.button(say("Copy the queries"), words)
        downloads.offer(
            say("Download as Word comments"),
            "xval-comments.docx",
            lambda: queries.commented(workspace, version.id, language).data,
        )
        downloads.offer(
            say("Download as text"),
            "xval-queries.txt",
            lambda: [queries.queries_text(workspace, version.id, language)],
        )
    if own := queries.own_file(workspace, view, found):
        number, unplaced = own
        text.minor(
            say(
                "The comments go into the writer's own Word file, as it was uploaded for version {number}.",
                number=number,
            )
        )
        if unplaced:
            text.notice(queries.unplaced_in_words(unplaced), "warning")
    _sheet(words)


def _final_text(workspace: Workspace, view: View) -> None:
    words = queries.final_text(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        copying.button(say("Copy the text"), words)
        word_file = partial(queries.final_word_file, workspace, view.version.id)
        downloads.offer(say("Download for Word"), "xval-text.docx", word_file)
        downloads.offer(say("Download as plain text"), "xval-text.txt", lambda: [words])
    text.minor(view.sign_off_in_words)
    _sheet(words)


def _sheet(words: str) -> None:
    st.html(f'<div class="xval-passage" tabindex="0" style="{_SHEET}">{escape(words)}</div>')
