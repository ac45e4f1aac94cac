"""What the editor is told before a run: who checks, what it should cost, and what would be sent."""

from itertools import islice

import streamlit as st

from xval.checkers.roster import Checker
from xval.core.notices import Code
from xval.ui import plan_question, text
from xval.ui.desk.cards import name_of
from xval.workflows.checking import preview
from xval.workflows.checking.preparation import Prepared, default_lineup
from xval.workflows.upkeep.preferences import masking_in_words, month_in_words
from xval.workflows.workspace import Workspace


def show_plan(workspace: Workspace, prepared: Prepared | None, confidential: bool) -> None:
    if confidential and not prepared:
        return text.notice(Code.CONFIDENTIAL.words)
    if prepared and prepared.unchanged and prepared.given.base_id:
        return text.notice("Nothing has changed, so this makes no new version.")
    checkers, notes = (prepared.checkers, prepared.notes) if prepared else default_lineup(workspace)
    lines = [f"Checked by {' and '.join(map(_described, checkers))}.", *map(str, notes)]
    if not all(checker.on_device for checker in checkers):
        if prepared:
            about = prepared.text_hash, prepared.setup, len(prepared.entries)
            lines.append(f"Estimated cost: {_estimate(workspace, prepared, about)}.")
        lines += [f"{month_in_words(workspace)}.", masking_in_words(workspace)]
    else:
        lines.append(
            "The models download on first use (1.5 to 2 GB). Your text stays on this computer, and checking is free."
        )
    text.notice(" ".join(lines), "warning" if notes else "info")
    plan_question.ask(checkers)


@st.dialog("What will be sent", width="large")
def show_outgoing(workspace: Workspace, prepared: Prepared) -> None:
    with text.errors_shown():
        number = st.number_input("Request", min_value=1, width=160)
        requests = list(islice(preview.outgoing(workspace, prepared), number - 1, number + 1))
        if not requests:
            none = "Nothing will be sent: the checkers run on this computer, or all answers are in the cache."
            text.notice(none if number == 1 else "There are no more requests.", "success")
            return
        recipient, prompt = requests[0]
        text.notice(
            f"To {recipient}. {'More requests follow.' if requests[1:] else 'This is the last request.'}"
        )
        for block in (*prompt.texts, prompt.system):
            text.passage(block)
        text.minor("Later requests may repeat this text with the model's own reply.")


@st.cache_data(max_entries=2, scope="session", show_spinner="Estimating the cost")
def _estimate(_workspace: Workspace, _prepared: Prepared, about: object) -> str:
    return preview.estimate(_workspace, _prepared).cost_in_words


def _described(checker: Checker) -> str:
    return name_of(checker.name) if checker.on_device else f"{name_of(checker.name)} ({checker.model})"
