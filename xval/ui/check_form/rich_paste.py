"""Keeps the links, headings and tables of rich text that is pasted into the draft's field."""

from pathlib import Path

import streamlit as st

from xval.core.translation import say
from xval.ui import text
from xval.workflows import files

_component = st.components.v2.component(
    "rich_paste", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def listen() -> None:
    """The paste is the component's state and no event, since a rerun that cuts in would lose an event."""
    pasted = (st.session_state.get("rich_paste") or {}).get("pasted")
    converted = st.session_state.setdefault("converted", {})
    if pasted and pasted["html"] and pasted["id"] != converted.get("id"):
        try:
            converted.update(id=pasted["id"], markdown=files.pasted_as_markdown(pasted["html"]), problem="")
        except Exception as error:
            converted.update(id=pasted["id"], markdown="", problem=text.explained(error))
    # In a list, since Streamlit would load pandas to search a mapping for tables.
    _component(key="rich_paste", data=[converted], on_pasted_change=lambda: None)
    if pasted and converted.get("problem"):
        text.notice(say("The text was pasted without its links. {why}", why=converted["problem"]), "warning")
