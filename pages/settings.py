import streamlit as st

from xval.ui import session, settings_panels, text
from xval.workflows.upkeep import preferences
from xval.workflows.upkeep.doctor import diagnose

st.header("Settings")
keys, options, deletion = st.tabs(["Keys", "Models, limits and privacy", "Delete sources"])

with keys:
    text.minor("A key that you enter is used for your own checks only, and is never shown again.")
    providers = preferences.key_variables_in_use()
    for column, (provider, variable) in zip(
        st.columns(len(providers), gap="large"), providers.items(), strict=True
    ):
        with column:
            settings_panels.key_panel(provider, variable)
    text.notice(
        "On Gemini's unpaid tier, Google may read what you send and train on it. Use a paid key for unpublished text.",
        "warning",
    )
    if st.button("Test keys, models and database", type="primary"):
        with st.spinner("Sending one tiny request to each provider"):
            findings = diagnose(session.workspace())
        for finding in findings:
            text.notice(str(finding), "info" if finding.ok is None else "success" if finding.ok else "error")

with options:
    text.minor(preferences.month_in_words(session.workspace()))
    settings_panels.options_panel(session.workspace())

with deletion:
    settings_panels.deletion_panel(session.workspace())
