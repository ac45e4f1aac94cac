"""A provider's key, on the Settings page."""

import streamlit as st

from xval.ui import session, text
from xval.ui.desk.cards import name_of
from xval.workflows.upkeep import preferences


def show(provider: str, variable: str) -> None:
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
