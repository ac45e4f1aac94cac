"""Widgets with options. The browser sends a choice back by its label, which changes with the language."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from xval.core.translation import language


def relabel(*keys: str) -> None:
    """Call this before the widgets are drawn. Setting a value makes Streamlit send the browser its new label."""
    state = st.session_state
    for key in keys:
        if key in state and state.get(f"labelled-{key}") != language():
            state[key] = state[key]
        state[f"labelled-{key}"] = language()


def in_link(
    name: str, label: str, options: Mapping[str, str], on_change: Callable[[], None], **looks: Any
) -> str | None:
    """A selectbox whose choice is a code in the link. Streamlit's own binding would put the label there."""
    link, key = st.query_params, f"filter-{name}"
    chosen = st.session_state[key] = link[name] if link.get(name) in options else None
    st.selectbox(
        label, options, None, options.__getitem__, key, on_change=put_in_link, args=[name, on_change], **looks
    )
    return chosen


def put_in_link(name: str, then: Callable[[], None]) -> None:
    """The value of the widget whose key is "filter-" and that name."""
    if value := st.session_state[f"filter-{name}"]:
        st.query_params[name] = str(value)
    else:
        st.query_params.pop(name, None)
    then()
