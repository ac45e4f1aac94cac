import streamlit as st

from xval.core.errors import EmptyInputError, XvalError
from xval.core.translation import say
from xval.ui import check_form, naming, session, text
from xval.ui.check_form import check_plan, conflicts
from xval.ui.story import version_view
from xval.workflows.checking import check
from xval.workflows.fetching.changes import with_change_notes

if version_id := session.number_in_link("run"):
    version_view.show(version_id)
    check_plan.load_sdks()  # for its first edit
    st.stop()

workspace = session.workspace()
base = check_form.version_being_edited(workspace)

with st.container(horizontal=True, vertical_alignment="center"):
    if base:
        st.header(say("Edit version {number}", number=base.version.number))
        st.button(say("Discard the edit"), on_click=check_form.discard)
    else:
        st.header(say("Check claims against a source"))
        for example, label in {"english": say("English example"), "korean": say("Korean example")}.items():
            st.button(label, on_click=check_form.load_example, args=[example])
        st.button(say("Empty the form"), on_click=check_form.discard, type="tertiary")

check_form.offer_forms_put_aside(workspace)
check_form.inputs(workspace, base)
with text.errors_shown():
    check_form.save(workspace)

with st.container(horizontal=True, vertical_alignment="bottom", key="form_buttons"):
    run = st.button(say("Run check"), "run_check", type="primary")
    look = st.button(say("See what will be sent"), "look")
    beside_run = st.container(horizontal=True, vertical_alignment="bottom")

messages, choices, cited, prepared, problem = st.container(), st.container(), st.container(), None, ""
try:
    entered = check_form.submission(workspace, base, beside_run)
    submission, run = check_form.with_pages(
        workspace, entered, run, check_form.Places(beside_run, messages, cited)
    )
    with choices:
        prepared = conflicts.prepare_with_choices(workspace, submission)
except XvalError as error:
    # A form that is still empty is no error until the editor asks for a run.
    if run or look or not isinstance(error, EmptyInputError):
        problem = f"{error} " + say("What you entered is kept.")

with messages, text.errors_shown():
    check_form.save(workspace, all_drawn=True)  # again, with the pages that were just fetched
    if problem:
        text.notice(problem, "error")
    else:
        check_plan.show_plan(workspace, prepared, st.session_state["confidential"])
    if prepared and prepared.private:
        with beside_run:
            naming.ask()
        if run:
            workspace.person.require_name()  # or it would be everyone's at this computer
    if prepared and run:
        st.query_params.from_dict(
            {"run": str(check.start(workspace, with_change_notes(workspace, prepared)))}
        )
        check_form.note_saved(workspace)
        st.rerun()
    if prepared and look:
        check_plan.show_outgoing(workspace, prepared)

st.page_link("pages/drafts.py", label=say("Find an earlier check"))

check_plan.load_sdks()
