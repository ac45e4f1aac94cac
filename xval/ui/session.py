"""Who is at this browser tab, and the keys that they brought for this visit."""

import streamlit as st

from xval.core.access.people import Person
from xval.core.translation import say
from xval.core.verdicts import Queue
from xval.ui import access, visits
from xval.workflows.reviewing import inbox
from xval.workflows.reviewing.desk import queue_sizes
from xval.workflows.workspace import Workspace, open_workspace


def workspace() -> Workspace:
    return open_workspace(person(), visits.current().keys)


def person() -> Person:
    """Asked at every action, since callbacks and fragments run without the page's door."""
    return access.visitor()


def number_in_link(name: str) -> int | None:
    value = st.query_params.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else None


def for_you_title(recount: bool = True) -> str:
    """Counting the assigned checks sums up each that has changed, so a key press takes the last count."""
    if recount or "assigned" not in st.session_state:
        st.session_state["assigned"] = len(inbox.assigned(workspace()))
    count = inbox.count_items(workspace()) + st.session_state["assigned"]
    return say("For you ({count:,})", count=count) if count else say("For you")


def review_title() -> str:
    """The navigation's entry for the queue, with what waits there for this person."""
    sizes = queue_sizes(workspace())
    waiting, experts = sizes[Queue.WAITING], sizes[Queue.EXPERT]
    if experts:
        return say("Review ({waiting:,} + {experts:,} for experts)", waiting=waiting, experts=experts)
    return say("Review ({waiting:,})", waiting=waiting)
