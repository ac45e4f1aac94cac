"""The team's questions: those that wait for a person, and the settled ones."""

from functools import partial

import streamlit as st

from xval.core.translation import say, say_as, say_time
from xval.ui import text
from xval.ui.files import downloads
from xval.workflows.asking import ask
from xval.workflows.asking import decisions as ask_decisions
from xval.workflows.workspace import Workspace

_PER_PAGE = 10


def show(workspace: Workspace) -> None:
    _list(workspace, say("Waiting for a person"), waiting=True)
    _list(workspace, say("Settled"), waiting=False)
    if ask_decisions.count(workspace):
        with st.container(horizontal=True):
            for suffix in (".csv", ".jsonl"):
                lines = partial(ask_decisions.export_lines, workspace, suffix)
                label = say("Download decisions as {format}", format=suffix[1:].upper())
                downloads.offer(label, f"xval-answers{suffix}", lines)


def _list(workspace: Workspace, title: str, waiting: bool) -> None:
    if not (total := ask.count(workspace, waiting)):
        return
    st.subheader(f"{title} ({total:,})")
    rows = st.container(gap="xsmall")
    page = st.pagination(-(-total // _PER_PAGE), key=f"ask_page_{waiting}") if total > _PER_PAGE else 1
    for one in ask.listing(workspace, waiting, (page - 1) * _PER_PAGE, _PER_PAGE):
        state = one.result.standing_in_words if one.result else say("Unfinished")
        answer = one.result.standing_answer if one.result and not waiting else ""
        with rows, st.container(horizontal=True, vertical_alignment="center"):
            st.page_link(
                "pages/ask.py",
                label=say_as("button", "Open"),
                icon=":material/arrow_forward:",
                query_params={"question": str(one.id)},
            )
            st.text(" → ".join(map(_shortened, filter(None, [one.question, answer]))))
            text.minor(" · ".join(filter(None, [state, one.owner_name, say_time(one.created_at)])))


def _shortened(words: str) -> str:
    line = " ".join(words.split())
    return line if len(line) < 110 else f"{line[:100]}…"
