from datetime import date
from typing import Any

import streamlit as st

from xval.core.history.progress import Stage
from xval.core.translation import say
from xval.ui import choices, session, text
from xval.ui.drafts import check_list, version_list
from xval.workflows.reviewing import overview

PER_PAGE = 15
NARROW: dict[str, Any] = {"width": 160, "label_visibility": "collapsed"}

workspace = session.workspace()

if check_id := session.number_in_link("draft"):
    version_list.show(workspace, check_id)
    st.stop()


def first_page() -> None:
    st.query_params.pop("page", None)


def turn_to(page: int) -> None:
    st.query_params["page"] = str(page)


with st.container(horizontal=True, vertical_alignment="center"):
    st.header(say("Drafts and lists"), width="content")
    st.space("stretch")
    hint = say("Search titles and names")
    search = st.text_input(
        hint,
        placeholder=hint,
        width=210,
        key="search",
        on_change=first_page,
        bind="query-params",
        label_visibility="collapsed",
    )
    stages = {str(stage): stage.words for stage in Stage}
    stage = choices.in_link("state", say("State"), stages, first_page, placeholder=say("Any state"), **NARROW)
    kinds = {"drafts": say("Drafts"), "lists": say("Lists of claims")}
    kind = choices.in_link("kind", say("Kind"), kinds, first_page, placeholder=say("Any kind"), **NARROW)
    mine = st.checkbox(
        say("Mine"), key="mine", bind="query-params", on_change=first_page, disabled=not workspace.person.id
    )
    due = st.checkbox(
        say("Due"),
        key="due",
        bind="query-params",
        on_change=first_page,
        help=say("Not signed off, the soonest first."),
    )

unfinished = tuple(each for each in Stage if each != Stage.SIGNED_OFF) if due else ()
wanted = overview.Wanted(
    search=search.strip(),
    checker=workspace.person.id if mine else "",
    stages=(Stage(stage),) if stage else unfinished,
    is_draft=kind == "drafts" if kind else None,
    due_by=date.max.isoformat() if due else "",
    by_due_date=due,
)
page = session.number_in_link("page") or 1
with st.spinner(say("Working out where each check stands")):
    rows = overview.list_checks(workspace, wanted, PER_PAGE + 1, (page - 1) * PER_PAGE)

if rows:
    check_list.show(rows[:PER_PAGE])
elif wanted == overview.Wanted() and page == 1:
    text.notice(say("Nothing here. On the Check page, paste a draft or some claims beside their sources."))
else:
    text.notice(say("No check matches these filters."))
if page > 1 or rows[PER_PAGE:]:
    with st.container(horizontal=True):
        st.button(say("Previous page"), on_click=turn_to, args=[page - 1], disabled=page == 1)
        st.button(say("Next page"), on_click=turn_to, args=[page + 1], disabled=not rows[PER_PAGE:])
