"""The dialog in which a label is corrected, and the receipt that can take the correction back."""

from dataclasses import replace

import streamlit as st

from xval.core.history.log import ErrorKind
from xval.core.text.markup import escape
from xval.core.translation import say
from xval.core.verdicts import Verdict
from xval.ui import naming, session, text
from xval.workflows.dataset import labelling
from xval.workflows.reviewing.desk import Desk

_LAST = "dataset-correction"


def open_dialog(case_id: int) -> None:
    with text.errors_shown():
        seen = labelling.open_label(session.workspace(), case_id)
        st.dialog(say("Correct this label"), width="medium")(_ask)(seen)


def show_receipt() -> None:
    if not (last := st.session_state.get(_LAST)):
        return
    claim, (receipt, steps) = last
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        text.notice(f"“{claim[:80]}” {receipt.message}", "warning" if receipt.attention else "success")
        undo = steps and st.button(say("Undo"), key="dataset-undo")
    if undo:
        del st.session_state[_LAST]
        with text.errors_shown():
            labelling.take_back(session.workspace(), steps)
            st.rerun()


@text.errors_shown()
def _ask(seen: Desk) -> None:
    state, key = seen.state, f"correct-{seen.case.id}-{seen.state.revision}"
    text.notice(seen.claim.claim)
    marks = [mark for vote in state.labels[:1] for mark in vote.marks]
    if quotes := [seen.sources[mark.source_hash].text[mark.start : mark.end] for mark in marks]:
        text.passage(" … ".join(quotes))
    text.minor("\n".join(map(state.step_in_words, state.labels)))
    link = f"/review?case={seen.case.id}&amp;list=decided"
    st.html(
        f'<a class="xval-button" href="{link}" target="_blank">{escape(say("Open with its sources"))}</a>'
    )
    verdicts, kinds = list(Verdict), list(ErrorKind)
    verdict = st.radio(
        say("Label"),
        verdicts,
        verdicts.index(state.label) if state.label else None,
        lambda verdict: verdict.words,
        key=f"{key}-label",
        horizontal=True,
    )
    kind = None
    if verdict != Verdict.SUPPORTED:
        kind = st.radio(
            say("Kind of error"),
            kinds,
            kinds.index(state.error_kind) if state.error_kind else None,
            lambda kind: kind.words,
            key=f"{key}-kind",
            horizontal=True,
        )
    note = st.text_input(say("Note"), key=f"{key}-note")
    naming.ask()
    seen = replace(seen, person=session.person())
    if verdict != state.label and any(vote.person != seen.person.id for vote in state.standing.counted):
        text.minor(
            say("This overrules a colleague's label, and is saved as your ruling.")
            if seen.person.is_expert
            else say("This differs from a colleague's label, so an expert has the last word.")
        )
    if st.button(say("Save"), key=f"{key}-save", type="primary") and verdict:
        corrected = labelling.correct_label(session.workspace(), seen, verdict, kind, note)
        st.session_state[_LAST] = seen.claim.claim, corrected
        st.rerun()
