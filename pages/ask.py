import streamlit as st

from xval.core.ask.models import NO_SOURCE, AskOptions
from xval.core.errors import EmptyInputError, XvalError
from xval.core.translation import say, say_list
from xval.settings import listed
from xval.ui import plan_question, session, text, visits
from xval.ui.ask import ask_lists, ask_view
from xval.workflows.asking import ask
from xval.workflows.asking.setup import choose_models, plan
from xval.workflows.upkeep.preferences import masking_in_words, month_in_words

if question_id := session.number_in_link("question"):
    ask_view.show(question_id)
    st.stop()

workspace = session.workspace()

st.header(say("Ask two models a question"))
purpose = say("For a question that has no source yet. Questions are visible to the whole team.")
text.minor(f"{purpose} {say(NO_SOURCE)}")
visit = visits.current()
st.session_state.setdefault("ask_question", visit.question)
question = visit.question = st.text_area(say("Question"), key="ask_question", height=90)
visits.remember_browser()

with st.container(horizontal=True):
    run = st.button(say("Ask both models"), "ask_both", type="primary")
    look = st.button(say("See what will be sent"), "ask_look")
    with st.popover(say("More options")):
        terms = st.text_input(
            say("Names and terms to mask"),
            key="ask_terms",
            help=say("Separated by commas."),
            persist_state="session",
        )
        options = AskOptions(
            mask_terms=listed(terms),
            pattern=st.text_input(
                say("Pattern that the answer must match"),
                key="ask_pattern",
                help=say("A regular expression for the whole answer."),
                placeholder=r"\d{4}",
                persist_state="session",
            ),
            checkers=listed(
                st.text_input(
                    say("Models"), key="ask_models", placeholder="openai,claude", persist_state="session"
                )
            ),
            judge=st.text_input(
                say("Judge"), key="ask_judge", placeholder=say("Automatic"), persist_state="session"
            ),
        )

try:
    choose_models(workspace, options)  # a missing key is told before the question is typed
    planned = plan(workspace, question, options)
except XvalError as error:
    if run or look or not isinstance(error, EmptyInputError):
        text.notice(str(error), "error" if run or look else "warning")
else:
    text.notice(f"{ask.plan_in_words(planned)} {month_in_words(workspace)}. {masking_in_words(workspace)}")
    plan_question.ask([*planned.answerers, planned.judge])
    if run:
        st.query_params.from_dict({"question": str(ask.start(workspace, planned))})
        st.rerun()
    if look:
        requests = list(ask.outgoing(workspace, planned))
        text.minor(say("To {recipients}:", recipients=say_list(request.recipient for request in requests)))
        text.passage("\n\n".join([*requests[0].prompt.texts, requests[0].prompt.system]))
        text.minor(say("A second round and the judge get the same question, with the models' own replies."))

ask_lists.show(workspace)
