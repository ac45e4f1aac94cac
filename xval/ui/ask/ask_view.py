"""One question: its progress, then both answers side by side and a person's decision."""

import streamlit as st

from xval.core.access.people import Role
from xval.core.ask.drafting import as_draft
from xval.core.ask.models import NO_SOURCE, AskDecision, AskResult, Choice
from xval.core.checks import Options
from xval.core.text.markup import escape
from xval.core.translation import say, say_time
from xval.ui import check_form, naming, session, text
from xval.ui.ask import ask_cards
from xval.workflows.asking import ask
from xval.workflows.asking import decisions as ask_decisions
from xval.workflows.upkeep import deleting

_POLL_SECONDS = 0.3


def show(id: int) -> None:
    workspace = session.workspace()
    under_way = ask.under_way(workspace, id)
    stored = ask.show(workspace, id)
    st.html(ask_cards.STYLES)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<p class="ask-answer">{escape(stored.question)}</p>')
        st.page_link("pages/ask.py", label=say("All questions"), icon=":material/arrow_back:")
        if stored.result and not under_way:
            _offer_retry(stored.result)
        if workspace.person.role == Role.ADMIN and not under_way:
            with st.popover(say("Delete"), type="tertiary"):
                st.text(say("This removes the question, its answers and its decisions for good."))
                if st.button(say("Delete for good"), "delete_question"):
                    deleting.delete_questions(session.workspace(), [id])
                    st.switch_page("pages/ask.py")
    if stored.result:
        _result(stored, stored.result)
    elif under_way:
        _wait(id)
    else:
        why = stored.stopped or say("This question was interrupted.")
        text.notice(say("{why} The replies that had arrived are kept.", why=why), "warning")
        if st.button(say("Go on"), "go_on", type="primary"):
            ask.resume(workspace, id)
            st.rerun()


def _offer_retry(result: AskResult) -> None:
    with text.errors_shown():
        if result.can_be_completed:
            hint = say("Asks only the model that failed.")
            if st.button(say("Try again"), "try_again", help=hint, type="primary"):
                ask.resume(session.workspace(), result.id)
                st.rerun()
        elif st.button(
            say("Ask again"), "ask_again", help=say("Asks both models afresh, as a new question.")
        ):
            st.query_params["question"] = str(ask.ask_again(session.workspace(), result.id))
            st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
def _wait(id: int) -> None:
    with text.errors_shown():
        if not ask.under_way(session.workspace(), id):
            st.rerun()
        text.notice(say("The models are answering. You can close this tab; the question goes on."))
        if pace := ask.show(session.workspace(), id).stopped:
            text.notice(str(pace))


def _result(stored: ask.Stored, result: AskResult) -> None:
    st.html(ask_cards.outcome(result))
    text.notice(say(NO_SOURCE), "warning")
    for seat, column in enumerate(st.columns(2)):
        scored = result.answers[seat]
        with column, st.container(gap="xsmall"):
            st.html(ask_cards.card(result, seat))
            if scored.answer:
                with st.container(horizontal=True):
                    if not result.decision:
                        st.button(
                            say("Pick this answer"),
                            f"pick{seat}",
                            on_click=_decide,
                            args=(result, Choice.PICKED, seat),
                        )
                    _offer_check(stored, scored.answer, f"check{seat}")
    if error := st.session_state.pop("ask_error", ""):
        text.notice(error, "error")
    if result.decision:
        _decided(stored, result, result.decision)
    else:
        _undecided(result)
    lines = [
        say("Judge ({model}). {opinion}", model=one.model, opinion=result.opinion_in_words(one))
        for one in result.opinions
    ]
    time, name = say_time(result.asked_at), result.asked_by
    asked = (
        say("Asked by {name} on {time}.", name=name, time=time)
        if name
        else say("Asked on {time}.", time=time)
    )
    lines.append(f"{asked} {result.usage.in_words}.")
    if len(result.decisions) > 1:
        lines += map(_decision_in_words, result.decisions)
    text.minor("\n".join(lines))


def _undecided(result: AskResult) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="own_answer"):
        naming.ask()
        st.text_input(say("Your own answer"), key=f"own{result.id}", persist_state="session")
        st.text_input(say("Note, saved with any decision"), key=f"note{result.id}", persist_state="session")
        st.button(say("Save my answer"), "save_own", on_click=_decide, args=(result, Choice.WROTE))
        st.button(say("Reject both"), "reject_both", on_click=_decide, args=(result, Choice.REJECTED))


def _decided(stored: ask.Stored, result: AskResult, decision: AskDecision) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.notice(say("Saved. {decision}", decision=_decision_in_words(decision)), "success")
        if decision.choice == Choice.WROTE:
            _offer_check(stored, decision.answer, "check_own")
        st.button(say("Undo"), "undo_answer", on_click=_decide, args=(result, Choice.REOPENED))


def _decision_in_words(decision: AskDecision) -> str:
    answer = f": {decision.answer}" if decision.answer else ""
    note = say("(note: {note})", note=decision.note) if decision.note else ""
    return f"{decision.name}, {say_time(decision.at)}. {decision.choice.words}{answer} {note}".rstrip()


def _decide(shown: AskResult, choice: Choice, picked: int = 0) -> None:
    """A callback, so that `shown` is the result that was on the screen."""
    state = st.session_state
    own, note = state.get(f"own{shown.id}", ""), state.get(f"note{shown.id}", "")
    try:
        ask_decisions.decide(session.workspace(), shown, choice, picked=picked, own=own, note=note)
    except Exception as error:
        state["ask_error"] = text.explained(error)
    else:
        state[f"note{shown.id}"] = ""


def _offer_check(stored: ask.Stored, answer: str, key: str) -> None:
    if st.button(say("Check against a source"), key):
        # What was hidden from the providers here stays hidden there.
        options = Options(mask_terms=list(stored.options.mask_terms))
        check_form.start_with_draft(as_draft(stored.question, answer), options)
        st.switch_page("pages/check.py")
