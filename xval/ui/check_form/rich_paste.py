"""Keeps the links, headings and tables of rich text that is pasted into the draft's field."""

from pathlib import Path

import streamlit as st

from xval.ui import text
from xval.workflows import files

_component = st.components.v2.component(
    "rich_paste", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def listen() -> None:
    # In a list, since Streamlit would load pandas to search a mapping for tables.
    _component(key="rich_paste", data=[st.session_state.get("converted")], on_pasted_change=_convert)
    if problem := st.session_state.pop("paste_problem", None):
        text.notice(f"The text was pasted without its links. {problem}", "warning")


def _convert() -> None:
    if pasted := st.session_state["rich_paste"]["pasted"]:
        try:
            markdown = files.pasted_as_markdown(pasted["html"])
            st.session_state["converted"] = {"id": pasted["id"], "markdown": markdown}
        except Exception as error:
            st.session_state["paste_problem"] = text.explained(error)
