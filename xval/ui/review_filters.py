"""The filters above the review queue. They live in the link, so a reload or a colleague gets the same view."""

from collections.abc import Callable, Mapping

import streamlit as st

from xval.core.verdicts import Queue, Reason
from xval.ui import session
from xval.workflows.reviewing import versions
from xval.workflows.reviewing.desk import Filter
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace

_REASONS = {str(kind): kind.words for kind in Reason}
_QUEUES = [Queue.WAITING, Queue.EXPERT, Queue.AGREED, Queue.DECIDED]


def show(workspace: Workspace, on_change: Callable[[], None]) -> Filter:
    link = st.query_params

    def changed(name: str) -> None:
        value = st.session_state[f"filter-{name}"]
        link.update({name: str(value)}) if value else link.pop(name, None)
        on_change()

    def choice(name: str, label: str, options: Mapping[str, str]) -> None:
        index = list(options).index(link[name]) if link.get(name) in options else None
        st.selectbox(
            label, options, index, options.__getitem__, f"filter-{name}", on_change=changed, args=[name]
        )

    queue = next((queue for queue in Queue if queue == link.get("list")), Queue.WAITING)
    st.session_state["filter-list"] = queue
    st.segmented_control(
        "List",
        _QUEUES,
        format_func=lambda queue: queue.words,
        key="filter-list",
        required=True,
        on_change=changed,
        args=["list"],
        label_visibility="collapsed",
    )
    st.text_input(
        "Search claims",
        link.get("search", ""),
        key="filter-search",
        placeholder="Search claims",
        on_change=changed,
        args=["search"],
        label_visibility="collapsed",
        width=220,
    )
    active = sum(name in link for name in ("mine", "draft", "source", "reason"))
    # Its lists are read only while it is open, which keeps them off the path of a key press.
    with st.popover(
        f"Filters ({active})" if active else "Filters", key="filters", on_change="rerun"
    ) as popover:
        if popover.open:
            st.checkbox(
                "Mine: I checked or decided it",
                "mine" in link,
                "filter-mine",
                on_change=changed,
                args=["mine"],
            )
            choice(
                "draft",
                "Draft or list",
                {str(id): title for id, title in versions.check_titles(workspace).items()},
            )
            choice(
                "source",
                "Source",
                {source.hash: source.in_words for source in library.stored_sources(workspace)},
            )
            choice("reason", "Reason", _REASONS)

    return Filter(
        queue,
        "mine" in link,
        session.number_in_link("draft"),
        link.get("source"),
        link.get("reason"),
        link.get("search", ""),
    )


def in_words(workspace: Workspace, wanted: Filter) -> str:
    sources = {source.hash: source.in_words for source in library.stored_sources(workspace)}
    titles = versions.check_titles(workspace)
    filters = [
        wanted.search and f"Search: “{wanted.search}”.",
        wanted.mine and "Only mine.",
        wanted.check_id and f"Draft or list: {titles.get(wanted.check_id, wanted.check_id)}.",
        wanted.source_hash and f"Source: {sources.get(wanted.source_hash, wanted.source_hash)}.",
        wanted.reason and f"Reason: {_REASONS.get(wanted.reason, wanted.reason)}.",
    ]
    return " ".join(words for words in filters if words) or "No filter is set: these are from all checks."
