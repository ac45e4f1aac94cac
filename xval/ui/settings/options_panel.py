"""The settings that an admin can change on the page."""

from typing import Any

import streamlit as st

from xval.core.access.people import Role
from xval.core.translation import say
from xval.settings import Settings, from_environment, variable_of
from xval.ui import session, text
from xval.workflows.upkeep import deleting, preferences
from xval.workflows.workspace import Workspace

_WIDGETS: dict[object, Any] = {
    bool: st.checkbox,
    str: st.text_input,
    int: st.number_input,
    float: st.number_input,
}


def show(workspace: Workspace) -> None:
    state, fixed, is_admin = st.session_state, from_environment(), workspace.person.role == Role.ADMIN
    # A field follows the saved value whenever that changes, by this admin's hand or another's.
    saved, shown = workspace.settings.model_dump(), state.get("settings_shown", {})
    if not is_admin:
        text.minor(say(preferences.ONLY_AN_ADMIN))
    with st.form("settings", border=False):
        general, per_provider = st.columns([2, 3], gap="large")
        columns = dict(zip(preferences.key_variables_in_use(), per_provider.columns(3), strict=True))
        for name, field in Settings.model_fields.items():
            kind: Any = field.annotation
            if f"setting-{name}" not in state or shown.get(name) != saved[name]:
                state[f"setting-{name}"] = kind(saved[name])
            hint = say(field.description or "")
            if name in fixed:
                hint = say("Set by {variable} in the environment.", variable=variable_of(name))
            step = {"step": 1} if kind is int else {}
            with columns.get(name.partition("_")[0], general):
                _WIDGETS[kind](
                    say(field.title or name),
                    key=f"setting-{name}",
                    help=hint,
                    disabled=name in fixed or not is_admin,
                    **step,
                )
        state["settings_shown"] = saved
        per_provider.form_submit_button(
            say("Save settings"), key="save-settings", type="primary", disabled=not is_admin, on_click=_submit
        )
        if message := state.pop("settings_message", None):
            with per_provider:
                text.notice(*message)
    if unconfirmed := state.pop("settings_unconfirmed", None):
        st.dialog(say("Delete old work automatically?"))(_confirm_retention)(unconfirmed)


def _submit() -> None:
    """Only the fields that were changed on this screen are saved."""
    state = st.session_state
    changes = {
        name: new for name, old in state["settings_shown"].items() if (new := state[f"setting-{name}"]) != old
    }
    _save(changes, confirmed=False)


def _save(changes: dict[str, Any], *, confirmed: bool) -> None:
    try:
        preferences.save_settings(session.workspace(), changes, confirmed=confirmed)
    except preferences.UnconfirmedError as error:
        st.session_state.update(settings_unconfirmed=changes, settings_message=(str(error), "warning"))
    except Exception as error:
        st.session_state["settings_message"] = (
            " ".join([say("Nothing was saved."), text.explained(error)]),
            "error",
        )
    else:
        st.session_state["settings_message"] = say("Saved."), "success"


def _confirm_retention(changes: dict[str, Any]) -> None:
    with text.errors_shown():
        workspace, days = session.workspace(), changes["retention_days"]
        expired = deleting.past_retention(workspace, days)
        rule = say(
            "Sources and questions that nobody has used for {days:,} days will be deleted for good, with their "
            "checks and decisions.",
            days=days,
        )
        due = say(
            "Due now: {sources:,} sources with {labels:,} labels, and {questions:,} questions.",
            sources=len(expired.sources),
            labels=deleting.loss_from_deleting(workspace, expired.sources).labels,
            questions=len(expired.questions),
        )
        text.notice(f"{rule}\n{due}", "warning")
        if st.button(say("Save, and delete old work"), type="primary"):
            _save(changes, confirmed=True)
            st.rerun()
