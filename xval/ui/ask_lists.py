"""The team's questions: those that wait for a person, and the settled ones."""

from functools import partial

import streamlit as st

from xval.core.ask.models import Choice, Tier
from xval.core.clock import readable
from xval.ui import downloads, text
from xval.workflows.asking import ask
from xval.workflows.asking import decisions as ask_decisions
from xval.workflows.workspace import Workspace

_PER_PAGE = 10


def show(workspace: Workspace) -> None:
    _list(workspace, "Waiting for a person", waiting=True)
    _list(workspace, "Settled", waiting=False)
    if ask_decisions.count(workspace):
        with st.container(horizontal=True):
            for suffix in (".csv", ".jsonl"):
                lines = partial(ask_decisions.export_lines, workspace, suffix)
                downloads.offer(f"Download decisions as {suffix[1:].upper()}", f"xval-answers{suffix}", lines)


def _list(workspace: Workspace, title: str, waiting: bool) -> None:
    if not (total := ask.count(workspace, waiting)):
        return
    st.subheader(f"{title} ({total:,})")
    rows = st.container(gap="xsmall")
    page = st.pagination(-(-total // _PER_PAGE), key=f"ask_page_{waiting}") if total > _PER_PAGE else 1
    for one in ask.listing(workspace, waiting, (page - 1) * _PER_PAGE, _PER_PAGE):
        state = Choice(one.choice).words if one.choice else Tier(one.tier).words if one.tier else "Unfinished"
        with rows, st.container(horizontal=True, vertical_alignment="center"):
            st.page_link(
                "pages/ask.py",
                label="Open",
                icon=":material/arrow_forward:",
                query_params={"question": str(one.id)},
            )
            st.text(one.question if len(one.question) < 110 else f"{one.question[:100]}…")
            text.minor(" · ".join(filter(None, [state, one.owner_name, readable(one.created_at)])))
