import streamlit as st

from xval.core.history.calls import Cause
from xval.core.text.markup import escape
from xval.core.translation import say, say_as, say_time
from xval.ui import naming, session, text
from xval.ui.desk.heading import with_note
from xval.ui.drafts import check_list
from xval.workflows.reviewing import inbox


def mark_read(items: list[inbox.Item]) -> None:
    with text.errors_shown():
        inbox.mark_read(session.workspace(), items)


def open_claim(item: inbox.Item) -> None:
    mark_read([item])
    if version := item.desk.version:
        st.switch_page(
            "pages/check.py", query_params={"run": str(version.id), "claim": str(item.desk.claim.id)}
        )
    st.switch_page("pages/review.py", query_params={"case": str(item.desk.case.id)})


def show(heading: str, items: list[inbox.Item]) -> None:
    if items:
        st.subheader(heading)
    for item in items:
        step, version = item.step, item.desk.version
        about = " · ".join([*([version.title] if version else []), say_time(step.at)])
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.html(
                f'<div class="xval-minor">{escape(about)}</div><b>{escape(item.desk.claim.claim)}</b>'
                f"<div>{escape(with_note(step))}</div>"
            )
            if st.button(say_as("button", "Open"), key=f"open-{step.id}"):
                open_claim(item)


workspace = session.workspace()
checks, items, unnamed = inbox.assigned(workspace), inbox.items(workspace), inbox.for_any_expert(workspace)

with st.container(horizontal=True, vertical_alignment="center"):
    st.header(say("For you"))
    if any(not item.cause.is_task for item in items):
        st.button(say("Mark the news as read"), on_click=mark_read, args=[items])

if not workspace.person.id:
    text.notice(say("Enter your name to see what waits for you."))
    naming.ask()
elif not (checks or items or unnamed):
    text.notice(
        say("Nothing waits for you. Checks that are assigned to you, questions and answers appear here.")
    )
for cause in Cause:
    show(cause.words, [item for item in items if item.cause == cause])
if checks:
    st.subheader(say("Assigned to you"))
    check_list.show(checks)
show(say("For any expert"), unnamed)
