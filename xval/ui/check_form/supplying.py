"""The ways to supply a cited page: the editor's own copy, another try, the archive's copy, or the page as it is."""

import streamlit as st

from xval.core.citing.citations import Cite
from xval.core.citing.unavailable import Unavailable
from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.translation import say
from xval.settings import fetch_settings
from xval.ui import progress, text
from xval.ui.check_form import pages
from xval.workflows import files
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import as_copy, fetch_all
from xval.workflows.workspace import Workspace

_NOT_FOR_THE_ARCHIVE = (None, Unavailable.NOT_WEB, Unavailable.PRIVATE_ADDRESS)
_BY_ITS_LOOKS = (
    Unavailable.DEAD_LINK,
    Unavailable.SIGN_IN,
    Unavailable.PAYWALL,
    Unavailable.COOKIE_WALL,
    Unavailable.BOT_CHECK,
    Unavailable.NEEDS_JAVASCRIPT,
    Unavailable.NOTICE,
    Unavailable.SITE_ERROR,
)


def offer(workspace: Workspace, given: Submission, chosen: Cite, failed: list[Cite]) -> None:
    kept, again = pages.kept(), [cite.label for cite in failed if cite.unavailable != Unavailable.NOT_WEB]
    archives = [] if chosen.unavailable in _NOT_FOR_THE_ARCHIVE else [fetch_settings().archive_url]
    with st.container(horizontal=True):
        taken = st.session_state.get("copies_taken", 0)  # in the keys, so that the fields start empty again
        with st.popover(say("Give a copy"), key=f"copy-{chosen.key}-{taken}"), text.errors_shown():
            if copy := _copy_given(f"{chosen.key}-{taken}"):
                st.session_state["copies_taken"] = taken + 1
                _keep(chosen, as_copy(copy, chosen.url or ""))
        from_archive = bool(archives) and st.button(say("Get an archived copy"), "fetch_archived")
        anyway = chosen.unavailable in _BY_ITS_LOOKS and st.button(say("Read it anyway"), "fetch_anyway")
        label = say("Try again") if len(again) == 1 else say("Try all {count:,} again", count=len(again))
        retry = bool(again) and st.button(label, "fetch_failed")

    if retry and kept.may_fetch(workspace, given, again):
        kept.fetch(again)
        st.rerun()
    if (from_archive or anyway) and kept.may_fetch(workspace, given, again if anyway else archives):
        with progress.bar() as report:
            (outcome,) = fetch_all([chosen.label], report, archived=from_archive, anyway=anyway).values()
        if isinstance(outcome, Source):
            _keep(chosen, outcome)
        elif anyway:
            text.notice(say("The site sent no page to read. {cause}", cause=outcome.words), "error")
        else:
            text.notice(say("No archived copy was fetched. {cause}", cause=outcome.words), "error")
    kept.warn(workspace, given, [*again, *archives])


def _copy_given(key: str) -> Source | None:
    file = st.file_uploader(say("A saved copy"), files.SUFFIXES, key=f"copy-file-{key}")
    pasted = st.text_area(say("Or its text"), key=f"copy-text-{key}")
    if st.button(say("Use this text"), "use_copy"):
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
