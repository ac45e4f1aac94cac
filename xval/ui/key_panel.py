"""The parts of the Settings page."""

from typing import Any

import streamlit as st

from xval.core.people import Role
from xval.settings import Settings, from_environment, variable_of
from xval.ui import session, text
from xval.ui.desk.cards import name_of
from xval.workflows.upkeep import library, preferences
from xval.workflows.workspace import Workspace


def key_panel(provider: str, variable: str) -> None:
    """`variable` is set where the key comes from the environment."""
    st.subheader(name_of(provider))
    if variable:
        text.minor(f"The key comes from {variable}, for everyone on this server.")
        return
    with st.form(f"key-{provider}", clear_on_submit=True, border=False):
        key = st.text_input(f"{name_of(provider)} API key", type="password", autocomplete="off")
        keep = st.checkbox("Save it, encrypted, for my later visits")
        submitted = st.form_submit_button("Use this key")
    with text.errors_shown():
        if submitted and keep:
            preferences.save_key(session.workspace(), provider, key)
            session.visit_keys().pop(provider, None)
        elif submitted:
            session.visit_keys()[provider] = preferences.checked_key(key)
    if not session.workspace().keys[provider]:
        text.minor("No key yet.")
        return
    text.notice(
        "Your key is set for this visit." if provider in session.visit_keys() else "Your key is saved.",
        "success",
    )
    if st.button("Forget my key", key=f"forget-{provider}"):
        session.visit_keys().pop(provider, None)
        preferences.forget_key(session.workspace(), provider)
        st.rerun()


def options_panel(workspace: Workspace) -> None:
    fixed, is_admin = from_environment(), workspace.person.role == Role.ADMIN
    values: dict[str, object] = {}
    with st.form("settings", border=False):
        general, per_provider = st.columns([2, 3], gap="large")
        columns = dict(zip(preferences.key_variables_in_use(), per_provider.columns(3), strict=True))
        for name, field in Settings.model_fields.items():
            place, value = columns.get(name.partition("_")[0], general), getattr(workspace.settings, name)
            hint = f"Set by {variable_of(name)} in the environment." if name in fixed else field.description
            widgets = {
                bool: place.checkbox,
                str: place.text_input,
                int: place.number_input,
                float: place.number_input,
            }
            kind: Any = field.annotation
            values[name] = widgets[kind](
                field.title, value=kind(value), help=hint, disabled=name in fixed or not is_admin
            )  # type: ignore[operator]
        if per_provider.form_submit_button("Save settings", type="primary", disabled=not is_admin):
            with per_provider, text.errors_shown():
                preferences.save_settings(workspace, values)
                text.notice("Saved.", "success")


def deletion_panel(workspace: Workspace) -> None:
    if workspace.person.role != Role.ADMIN:
        text.minor("Only an admin can delete a source.")
        return
    names = {
        source.hash: source.in_words
        for source in library.stored_sources(workspace, st.text_input("Find a source"))
    }
    chosen = st.multiselect("Sources to delete", names, format_func=names.__getitem__)
    if st.button("Delete…", disabled=not chosen):
        _confirm_deletion(chosen)
    if spared := library.past_retention(workspace)[1]:
        text.notice(
            f"{len(spared)} sources are past the retention period, and were kept for signed-off drafts."
        )
        if st.button("Delete those too…"):
            _confirm_deletion(spared)


@st.dialog("Delete for good?")
def _confirm_deletion(hashes: list[str]) -> None:
    loss = library.loss_from_deleting(session.workspace(), hashes)
    text.notice(
        f"Sources: {len(hashes):,}. Every check, draft version and decision that rests on them goes too.\n"
        f"Labels lost: {loss.labels:,}. Signed-off drafts lost: {loss.signed_off_drafts:,}.\n"
        "This cannot be undone. Earlier backups and exports are not touched.",
        "warning",
    )
    if st.button("Delete for good", type="primary"):
        with text.errors_shown():
            library.delete_sources(session.workspace(), hashes)
            st.rerun()
