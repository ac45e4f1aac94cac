"""The ways to supply a cited page: the editor's own copy, another try, or the web archive's copy."""

from dataclasses import replace

import streamlit as st

from xval.core.citations import Cite
from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.unavailable import Unavailable
from xval.settings import fetch_settings
from xval.ui import progress, text
from xval.ui.check_form import pages
from xval.workflows import files
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import fetch_all
from xval.workflows.workspace import Workspace

_NOT_FOR_THE_ARCHIVE = (None, Unavailable.NOT_WEB, Unavailable.PRIVATE_ADDRESS)


def offer(workspace: Workspace, given: Submission, chosen: Cite, failed: list[Cite]) -> None:
    again = [cite.label for cite in failed if cite.unavailable != Unavailable.NOT_WEB]
    archives = [] if chosen.unavailable in _NOT_FOR_THE_ARCHIVE else [fetch_settings().archive_url]
    with st.container(horizontal=True):
        taken = st.session_state.get("copies_taken", 0)  # in the keys, so that the fields start empty again
        with st.popover("Give a copy", key=f"copy-{chosen.key}-{taken}"), text.errors_shown():
            if copy := _copy_given(f"{chosen.key}-{taken}"):
                st.session_state["copies_taken"] = taken + 1
                _keep(chosen, replace(copy, url=chosen.url or copy.url))
        from_archive = bool(archives) and st.button("Get an archived copy")
        retry = bool(again) and st.button("Try again" if len(again) == 1 else f"Try all {len(again)} again")

    if retry and pages.kept().may_fetch(workspace, given, again):
        pages.kept().fetch(again)
        st.rerun()
    if from_archive and pages.kept().may_fetch(workspace, given, archives):
        with progress.bar() as report:
            (outcome,) = fetch_all([chosen.label], report, archived=True).values()
        if isinstance(outcome, Source):
            _keep(chosen, outcome)
        else:
            text.notice(f"No archived copy was fetched. {outcome.words}", "error")
    pages.kept().warn(workspace, given, [*again, *archives])


def _copy_given(key: str) -> Source | None:
    file = st.file_uploader("A saved copy", files.SUFFIXES, key=f"copy-file-{key}")
    pasted = st.text_area("Or its text", key=f"copy-text-{key}")
    if st.button("Use this text"):
        copy = Source(pasted)
    elif file:
        with progress.bar() as report:
            copy = files.read_bytes(file.name, file.getvalue(), None, report)
    else:
        return None
    if not copy.text.strip() or links.addresses_in(copy.text):
        raise InputError("Give the text of the page itself.")
    return copy


def _keep(cite: Cite, copy: Source) -> None:
    pages.kept().keep(cite.key, copy)
    st.rerun()
