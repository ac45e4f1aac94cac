"""Who is at this browser tab, and the keys that they brought for this visit."""

import streamlit as st

from xval.core.people import Person
from xval.core.settlement import Lane
from xval.workflows.reviewing.desk import lane_sizes
from xval.workflows.workspace import Workspace, open_workspace


def workspace() -> Workspace:
    return open_workspace(person(), visit_keys())


def person() -> Person:
    """Callbacks run before the script, so a name that was just typed is read from its field."""
    signed_in: Person | None = st.session_state.get("signed_in")
    return signed_in or Person.named(st.session_state.get("name", ""))


def visit_keys() -> dict[str, str]:
    keys: dict[str, str] = st.session_state.setdefault("visit_keys", {}).setdefault(person().id, {})
    return keys


def number_in_link(name: str) -> int | None:
    value = st.query_params.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else None


def review_title() -> str:
    """The navigation's entry for the queue, with what waits there for this person."""
    sizes = lane_sizes(workspace())
    for_experts = f" + {sizes[Lane.EXPERT]:,} for experts" if sizes[Lane.EXPERT] else ""
    return f"Review ({sizes[Lane.WAITING]:,}{for_experts})"
