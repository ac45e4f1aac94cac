"""The filters above the review queue. They live in the link, so a reload or a colleague gets the same view."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from xval.core.translation import say, say_as
from xval.core.verdicts import Queue, Reason
from xval.ui import choices, session
from xval.workflows.reviewing import versions
from xval.workflows.reviewing.desk import Filter
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace

_QUEUES = [Queue.WAITING, Queue.EXPERT, Queue.AGREED, Queue.DECIDED]


def show(workspace: Workspace, on_change: Callable[[], None]) -> Filter:
    link = st.query_params

    def bound(name: str) -> dict[str, Any]:
        return {"key": f"filter-{name}", "on_change": choices.put_in_link, "args": [name, on_change]}

    queue = next((queue for queue in Queue if queue == link.get("list")), Queue.WAITING)
    st.session_state["filter-list"] = queue
    st.segmented_control(
        say_as("noun", "List"),
        _QUEUES,
        format_func=lambda queue: queue.words,
        required=True,
        label_visibility="collapsed",
        **bound("list"),
    )
    hint, search = say("Search claims"), link.get("search", "")
    st.text_input(hint, search, placeholder=hint, label_visibility="collapsed", width=220, **bound("search"))
    active = sum(name in link for name in ("mine", "draft", "source", "reason"))
    title = say("Filters ({count})", count=active) if active else say("Filters")
    # Its lists are read only while it is open, which keeps them off the path of a key press.
    with st.popover(title, key="filters", on_change="rerun") as popover:
        if popover.open:
            st.checkbox(say("Mine: I checked or decided it"), "mine" in link, **bound("mine"))
            for name, (label, options) in _lists(workspace).items():
                choices.in_link(name, label, options, on_change, placeholder=say("Any"))
    return Filter(
        queue, "mine" in link, session.number_in_link("draft"), link.get("source"), link.get("reason"), search
    )


def in_words(workspace: Workspace, wanted: Filter) -> str:
    chosen = {"draft": wanted.check_id, "source": wanted.source_hash, "reason": wanted.reason}
    filters = [say("Search: “{words}”.", words=wanted.search)] if wanted.search else []
    filters += [say("Only mine.")] if wanted.mine else []
    filters += [
        f"{label}: {options.get(str(chosen[name]), chosen[name])}."
        for name, (label, options) in _lists(workspace).items()
        if chosen[name]
    ]
    return " ".join(filters) or say("No filter is set: these are from all checks.")


def _lists(workspace: Workspace) -> dict[str, tuple[str, Mapping[str, str]]]:
    """By its name in the link, each list's label and options."""
    titles = {str(id): title for id, title in versions.check_titles(workspace).items()}
    return {
        "draft": (say("Draft or list"), titles),
        "source": (
            say("Source"),
            {source.hash: source.in_words for source in library.stored_sources(workspace)},
        ),
        "reason": (say("Reason"), {str(kind): kind.words for kind in Reason}),
    }
