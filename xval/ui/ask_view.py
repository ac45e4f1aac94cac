"""One question: its progress, then both answers side by side and a person's decision."""

import streamlit as st

from xval.core.ask.models import AskDecision, AskResult, Choice
from xval.core.checks import Options
from xval.core.clock import readable
from xval.core.markup import escape
from xval.core.people import Role
from xval.ui import ask_cards, check_form, session, text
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
        st.page_link("pages/ask.py", label="All questions", icon=":material/arrow_back:")
        if workspace.person.role == Role.ADMIN and not under_way:
            with st.popover("Delete", type="tertiary"):
                st.text("This removes the question, its answers and its decisions for good.")
                if st.button("Delete for good"):
                    deleting.delete_questions(session.workspace(), [id])
                    st.switch_page("pages/ask.py")
    if stored.result:
        _result(stored, stored.result)
    elif under_way:
        _wait(id)
    else:
        why = stored.stopped or "This question was interrupted."
        text.notice(f"{why} The replies that had arrived are kept.", "warning")
        if st.button("Go on", type="primary"):
            ask.resume(workspace, id)
            st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
def _wait(id: int) -> None:
    with text.errors_shown():
        if not ask.under_way(session.workspace(), id):
            st.rerun()
        text.notice("The models are answering. You can close this tab; the question goes on.")


def _result(stored: ask.Stored, result: AskResult) -> None:
    st.html(ask_cards.outcome(result))
    text.notice(result.notice, "warning")
    for seat, column in enumerate(st.columns(2)):
        scored = result.answers[seat]
        with column, st.container(gap="xsmall"):
            st.html(ask_cards.card(scored, shown_above=seat == result.chosen))
            if scored.answer:
                with st.container(horizontal=True):
                    if not result.decision:
                        st.button(
                            "Pick this answer",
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
    lines = [f"Judge ({one.model}). {result.opinion_in_words(one)}" for one in result.opinions]
    asked = " ".join(filter(None, ["Asked", result.asked_by and f"by {result.asked_by}", "on"]))
    lines.append(f"{asked} {readable(result.asked_at)}. {result.usage.in_words}.")
    if len(result.decisions) > 1:
        lines += map(_decision_in_words, result.decisions)
    text.minor("\n".join(lines))


def _undecided(result: AskResult) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Your own answer", key=f"own{result.id}", persist_state="session")
        st.text_input("Note, saved with any decision", key=f"note{result.id}", persist_state="session")
        st.button("Save my answer", on_click=_decide, args=(result, Choice.WROTE))
        st.button("Reject both", on_click=_decide, args=(result, Choice.REJECTED))


def _decided(stored: ask.Stored, result: AskResult, decision: AskDecision) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.notice(f"Saved. {_decision_in_words(decision)}", "success")
        if decision.choice == Choice.WROTE:
            _offer_check(stored, decision.answer, "check_own")
        st.button("Undo", on_click=_decide, args=(result, Choice.REOPENED))


def _decision_in_words(decision: AskDecision) -> str:
    answer = f": {decision.answer}" if decision.answer else ""
    note = f" (note: {decision.note})" if decision.note else ""
    return f"{decision.name}, {readable(decision.at)}. {decision.choice.words}{answer}{note}"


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
    if st.button("Check against a source", key):
        # What was hidden from the providers here stays hidden there.
        options = Options(mask_terms=list(stored.options.mask_terms))
        check_form.start_with_draft(ask.as_draft(stored.question, answer), options)
        st.switch_page("pages/check.py")
