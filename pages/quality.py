import streamlit as st

from xval.core.translation import say
from xval.ui import session
from xval.ui.quality import evaluation_panel, quality_panels
from xval.workflows.measuring.quality import measure

workspace = session.workspace()
quality = measure(workspace)

st.header(say("Quality"))
left, right = st.columns(2, gap="large")
with left:
    quality_panels.cleared_claims(quality)
with right:
    quality_panels.needed_people(quality)
with st.container():
    quality_panels.reasons(quality, workspace.settings.heed_doubts)

left, right = st.columns(2, gap="large")
with left:
    quality_panels.models(quality)
    quality_panels.reviewers(quality)
with right:
    quality_panels.agreements(quality)
    quality_panels.answers(quality)

st.subheader(say("Try another model or prompt"))
evaluation_panel.show(workspace)
