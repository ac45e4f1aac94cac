import streamlit as st

from xval.core.translation import say
from xval.ui import session, text
from xval.ui.settings import deletion_panel, key_panel, options_panel
from xval.workflows.upkeep import preferences
from xval.workflows.upkeep.doctor import diagnose

st.header(say("Settings"))
keys, options, deletion = st.tabs([say("Keys"), say("Models, limits and privacy"), say("Delete sources")])

with keys:
    text.minor(say("A key that you enter is used for your own checks only, and is never shown again."))
    providers = preferences.key_variables_in_use()
    for column, (provider, variable) in zip(
        st.columns(len(providers), gap="large"), providers.items(), strict=True
    ):
        with column:
            key_panel.show(provider, variable)
    if st.button(say("Test keys, models and database"), type="primary", on_click=key_panel.take_typed_keys):
        with st.spinner(say("Having each provider check one claim")):
            diagnoses = diagnose(session.workspace())
        for diagnosis in diagnoses:
            text.notice(
                str(diagnosis), "info" if diagnosis.ok is None else "success" if diagnosis.ok else "error"
            )

with options:
    text.minor(preferences.month_in_words(session.workspace()))
    options_panel.show(session.workspace())

with deletion:
    deletion_panel.show(session.workspace())
