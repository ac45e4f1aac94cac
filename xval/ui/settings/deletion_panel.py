"""Deleting sources, on the Settings page."""

from collections import Counter

import streamlit as st

from xval.core.access.people import Role
from xval.core.translation import say, say_count
from xval.ui import session, text
from xval.workflows.upkeep import deleting
from xval.workflows.workspace import Workspace

_CHOSEN, _DELETED = "sources_to_delete", "sources_deleted"


def show(workspace: Workspace) -> None:
    is_admin = workspace.person.role == Role.ADMIN
    if deleted := st.session_state.pop(_DELETED, None):
        done = say_count(
            "Deleted {count:,} source, with all that rested on it:",
            "Deleted {count:,} sources, with all that rested on them:",
            len(deleted),
        )
        text.notice(done, "success")
        text.passage("\n".join(deleted))
    if deleting.traces_remain(workspace):
        traces = say(
            "Pieces of deleted text may still be in the database file. The running app removes them as soon as "
            "nobody is saving and the disk has room for a copy of that file."
        )
        text.notice(traces, "warning")
    if not is_admin:
        text.minor(say(deleting.ONLY_AN_ADMIN))
    names = {source.hash: source.in_words for source in deleting.deletable_sources(workspace)}
    chosen = _choose(workspace, names)
    if st.button(say("Delete…"), key="delete_sources", disabled=not chosen):
        _ask(chosen, names)
    if is_admin and (spared := deleting.past_retention(workspace, workspace.settings.retention_days).spared):
        text.notice(
            say_count(
                "{count:,} source is past the retention period, and was kept for a signed-off check.",
                "{count:,} sources are past the retention period, and were kept for signed-off checks.",
                len(spared),
            )
        )
        if st.button(say("Delete those too…"), key="delete_spared"):
            _ask(spared, names)


def _choose(workspace: Workspace, names: dict[str, str]) -> list[str]:
    """What is chosen stays chosen through another search, unless it has been deleted meanwhile."""
    hint = say("Words from its title or its text")
    search = st.text_input(say("Find a source"), key="find_to_delete", placeholder=hint).strip()
    found = [source.hash for source in deleting.deletable_sources(workspace, search)] if search else names
    if search:
        text.minor(say_count("{count:,} source found.", "{count:,} sources found.", len(found)))
    kept = st.session_state[_CHOSEN] = [hash for hash in st.session_state.get(_CHOSEN, []) if hash in names]
    # Streamlit tells options apart by their words, and two sources may be described alike.
    repeated = {words for words, count in Counter(names.values()).items() if count > 1}
    return st.multiselect(
        say("Sources to delete"),
        [hash for hash in dict.fromkeys([*found, *kept]) if hash in names],
        key=_CHOSEN,
        format_func=lambda hash: f"{names[hash]} {hash[:8]}" if names[hash] in repeated else names[hash],
        placeholder=say("Choose sources"),
    )


def _ask(hashes: list[str], names: dict[str, str]) -> None:
    st.dialog(say("Delete for good?"))(_confirm)({hash: names[hash] for hash in hashes if hash in names})


def _confirm(names: dict[str, str]) -> None:
    with text.errors_shown():
        loss = deleting.loss_from_deleting(session.workspace(), list(names))
        text.passage("\n".join(names.values()))
        warning = say(
            "Sources: {sources:,}. Every check, version and decision that rests on them goes too.\n"
            "Labels lost: {labels:,}. Signed-off checks affected: {signed_off_checks:,}.\n"
            "This cannot be undone. Earlier backups and exports are not touched.",
            sources=len(names),
            labels=loss.labels,
            signed_off_checks=loss.signed_off_checks,
        )
        if loss.forms:
            warning += "\n" + say_count(
                "{count:,} form that was never run holds a copy, and goes too.",
                "{count:,} forms that were never run hold a copy, and go too.",
                loss.forms,
            )
        text.notice(warning, "warning")
        if st.button(say("Delete for good"), key="delete_for_good", type="primary"):
            with st.spinner(say("Deleting")):
                deleting.delete_sources(session.workspace(), list(names))
            st.session_state[_DELETED] = list(names.values())
            st.rerun()
