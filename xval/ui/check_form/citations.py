"""The list of what the draft cites, and the ways to supply a page that could not be fetched."""

from dataclasses import replace

import streamlit as st

from xval.core.citations import Citation, Cite, matched
from xval.core.clock import readable
from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.unavailable import Unavailable
from xval.settings import fetch_settings
from xval.ui import text
from xval.ui.check_form import pages
from xval.ui.check_form.details import described
from xval.workflows import files
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import fetch_all
from xval.workflows.workspace import Workspace

_ROWS = 300
_NEVER_ASKED = (Unavailable.NOT_WEB, Unavailable.PRIVATE_ADDRESS)


def show(workspace: Workspace, given: Submission) -> None:
    outcomes = pages.kept().outcomes
    whole = links.with_outcomes(given, outcomes)
    known = {key: got.hash if isinstance(got, Source) else got for key, got in outcomes.items()}
    cited, typed = links.citations_of(whole), matched(links.source_addresses(given), whole.sources, known)
    rows = {cite.key: cite for cite in (*cited, *typed)}
    if not rows:
        return
    failed = [key for key, cite in rows.items() if cite.unavailable]
    with st.expander(_counted(cited, typed, len(failed)), expanded=bool(failed)):
        listing, chosen = st.columns([3, 2], gap="medium")
        with listing.container(key="citations"):
            unread_first = sorted(
                rows.values(), key=lambda cite: (not cite.unavailable, cite.source is not None)
            )
            text.table(["Citation", "Source"], ([c.label, _state(c, whole)] for c in unread_first[:_ROWS]))
        with chosen:
            # By label, since the browser sends a choice back by its name.
            labels = {cite.label: cite for cite in unread_first}
            # With each page that fails or is supplied, it moves to the first one that is still unavailable.
            label = st.selectbox("Look at, or supply", labels, key=f"citation-{len(failed)}")
            _supply(workspace, given, labels[label])
        if isinstance(source := outcomes.get(labels[label].key), Source) and source not in given.sources:
            pages.kept().described[source.hash] = described(source, f"page-{source.hash}")


def _counted(cited: list[Cite], typed: list[Cite], failed: int) -> str:
    counts = []
    if cited:
        counts += [f"{len(cited):,} cited", f"{sum(cite.source is not None for cite in cited):,} supplied"]
    if typed:
        counts += [
            f"{sum(cite.source is not None for cite in typed):,} of {len(typed):,} source addresses read"
        ]
    return ", ".join([*counts, f"{failed:,} unavailable"] if failed else counts)


def _state(cite: Cite, whole: Submission) -> str:
    if cite.unavailable:
        return f"✗ {cite.unavailable.words}"
    if cite.source is None:
        return "Not fetched yet" if cite.on_the_web else "No address to fetch. Give a copy."
    source = whole.sources[cite.source]
    if source.archived_at:
        return f"✓ {source.label} (archived copy from {readable(source.archived_at)})"
    return (
        f"✓ {source.label} (fetched {readable(source.fetched_at)})"
        if source.fetched_at
        else f"✓ {source.label}"
    )


def _supply(workspace: Workspace, given: Submission, cite: Cite) -> None:
    state = st.session_state
    with st.container(horizontal=True):
        round_ = f"{cite.key}-{state.get('copies_taken', 0)}"  # empty fields after each copy
        with st.popover("Give a copy", key=f"copy-{round_}"):
            upload, pasted = f"copy-file-{round_}", f"copy-text-{round_}"
            st.file_uploader(
                "A saved copy", files.SUFFIXES, key=upload, on_change=_take_copy, args=(cite, upload)
            )
            st.text_area("Or its text", key=pasted)
            st.button("Use this text", on_click=_take_copy, args=(cite, pasted))
        if cite.unavailable and cite.unavailable != Unavailable.NOT_WEB:
            st.button("Try again", on_click=_fetch, args=(cite, False))
        if offers_archive := cite.unavailable and cite.unavailable not in _NEVER_ASKED:
            st.button("Get an archived copy", on_click=_fetch, args=(cite, True))
    if offers_archive and (
        warning := links.exposure(workspace, given, [cite.label, fetch_settings().archive_url])
    ):
        text.notice(str(warning), "warning")
    if problem := state.pop("copy_problem", None):
        text.notice(problem, "error")


def _take_copy(citation: Citation, field: str) -> None:
    state, given = st.session_state, st.session_state[field]
    try:
        copy = Source(given) if isinstance(given, str) else files.read_bytes(given.name, given.getvalue())
        if not copy.text.strip() or links.addresses_in(copy.text):
            raise InputError("Paste the text of the page itself.")
    except Exception as error:
        state["copy_problem"] = text.explained(error) if given is not None else None
    else:
        pages.kept().keep(citation.key, replace(copy, url=citation.url or copy.url))
        state["copies_taken"] = state.get("copies_taken", 0) + 1


def _fetch(cite: Cite, archived: bool) -> None:
    with text.errors_shown(), st.spinner("Fetching"):
        (outcome,) = fetch_all([cite.label], archived=archived).values()
        if archived and isinstance(outcome, Unavailable):
            st.session_state["copy_problem"] = f"No archived copy was fetched. {outcome.words}"
        else:
            pages.kept().keep(cite.key, outcome)
