"""The providers' keys, on the Settings page."""

import streamlit as st

from xval.checkers.providers import PROVIDERS
from xval.checkers.roster import checker_named
from xval.core.errors import XvalError
from xval.core.translation import say
from xval.ui import naming, plan_question, session, text, visits
from xval.workflows.upkeep import preferences


def show(provider: str, variable: str) -> None:
    """`variable` is set where the key comes from the environment."""
    label = PROVIDERS[provider].label
    st.subheader(label)
    if variable:
        text.minor(say("The key comes from {variable}, for everyone on this server.", variable=variable))
    else:
        # In no form, so that the test sees a key that was only typed.
        st.text_input(
            say("{provider} API key", provider=label),
            key=f"key-{provider}",
            type="password",
            autocomplete="off",
        )
        st.checkbox(say("Save it, encrypted, for my later visits"), key=f"keep-{provider}")
        if provider == next((one for one in PROVIDERS if st.session_state.get(f"keep-{one}")), None):
            naming.ask()  # a saved key belongs to a name
        st.button(say("Use this key"), key=f"use-{provider}", on_click=_take, args=[provider])
        _show_state(provider)
    workspace = session.workspace()
    if workspace.keys[provider]:
        plan_question.show_answer(checker_named(provider, workspace.settings, workspace.keys))


def take_typed_keys() -> None:
    for provider in PROVIDERS:
        if st.session_state.get(f"key-{provider}"):
            _take(provider)


def _take(provider: str) -> None:
    state = st.session_state
    try:
        if state[f"keep-{provider}"]:
            preferences.save_key(session.workspace(), provider, state[f"key-{provider}"])
            visits.current().keys.pop(provider, None)
        else:
            visits.current().keys[provider] = preferences.checked_key(state[f"key-{provider}"])
    except XvalError as error:
        state[f"key-error-{provider}"] = str(error)
    else:
        state[f"key-{provider}"] = ""


def _show_state(provider: str) -> None:
    if error := st.session_state.pop(f"key-error-{provider}", ""):
        text.notice(error, "error")
    if not session.workspace().keys[provider]:
        return text.minor(say("No key yet."))
    if provider in visits.current().keys:
        text.notice(say("Your key is set for this visit."), "success")
        visits.remember_browser()
    else:
        text.notice(say("Your key is saved."), "success")
    if st.button(say("Forget my key"), key=f"forget-{provider}"):
        visits.current().keys.pop(provider, None)
        preferences.forget_key(session.workspace(), provider)
        st.rerun()
