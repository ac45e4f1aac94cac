"""What the editor is told before a run: who checks, what it should cost, and what would be sent."""

from functools import partial
from itertools import islice

import streamlit as st

from xval.checkers.roster import Checker
from xval.core.notices import Code
from xval.core.review import Usage
from xval.core.translation import say, say_list
from xval.ui import plan_question, session, text
from xval.ui.check_form import model_download
from xval.ui.desk.cards import name_of
from xval.workflows.checking import check, preview
from xval.workflows.checking.preparation import Prepared, default_lineup
from xval.workflows.threads import in_background
from xval.workflows.upkeep.preferences import masking_in_words, month_in_words
from xval.workflows.workspace import Workspace


def show_plan(workspace: Workspace, prepared: Prepared | None, confidential: bool) -> None:
    if confidential and not prepared:
        return text.notice(Code.CONFIDENTIAL.words)
    if prepared and prepared.unchanged and prepared.given.base_id:
        return text.notice(say("Nothing has changed, so this makes no new version."))
    checkers, notes = (prepared.checkers, prepared.notes) if prepared else default_lineup(workspace)
    lines = [say("Checked by {checkers}.", checkers=say_list(map(_described, checkers))), *map(str, notes)]
    if not all(checker.on_device for checker in checkers):
        if prepared:
            about = prepared.text_hash, prepared.setup, len(prepared.entries)
            with st.spinner(say("Estimating the cost")):
                usage = _estimate(workspace, prepared, about)
            lines.append(say("Estimated cost: {cost}.", cost=usage.cost_in_words))
        lines += [f"{month_in_words(workspace)}.", masking_in_words(workspace)]
    else:
        lines.append(say("Your text stays on this computer, and checking is free."))
    text.notice(" ".join(lines), "warning" if notes else "info")
    model_download.show(checkers, prepared)
    plan_question.ask(checkers)


def load_sdks() -> None:
    """Once a visit. Call it last, so that the page is drawn first."""
    if not st.session_state.get("sdks_loading"):
        st.session_state["sdks_loading"] = True
        in_background(partial(check.load_sdks, session.workspace()))


def show_outgoing(workspace: Workspace, prepared: Prepared) -> None:
    st.dialog(say("What will be sent"), width="large")(_outgoing)(workspace, prepared)


def _outgoing(workspace: Workspace, prepared: Prepared) -> None:
    with text.errors_shown():
        number = st.number_input(say("Request"), min_value=1, width=160)
        requests = list(islice(preview.outgoing(workspace, prepared), number - 1, number + 1))
        if not requests:
            none = say(
                "Nothing will be sent: the checkers run on this computer, or all answers are in the cache."
            )
            text.notice(none if number == 1 else say("There are no more requests."), "success")
            return
        recipient, prompt = requests[0]
        more = say("More requests follow.") if requests[1:] else say("This is the last request.")
        text.notice(" ".join([say("To {recipient}.", recipient=recipient), more]))
        for block in (*prompt.texts, prompt.system):
            text.passage(block)
        text.minor(say("Later requests may repeat this text with the model's own reply."))


@st.cache_data(max_entries=2, scope="session", show_spinner=False)
def _estimate(_workspace: Workspace, _prepared: Prepared, about: object) -> Usage:
    return preview.estimate(_workspace, _prepared)


def _described(checker: Checker) -> str:
    return name_of(checker.name) if checker.on_device else f"{name_of(checker.name)} ({checker.model})"
