"""Asks a visitor for their name, where it is first needed."""

import streamlit as st

from xval.core.translation import say
from xval.ui import access, session

_KEY = "name_in_place"


def ask() -> None:
    """Draws nothing for someone who has a name."""
    if not session.person().id:
        st.text_input(
            say("Your name, for the record"),
            key=_KEY,
            max_chars=80,
            width=320,
            on_change=lambda: access.take_name(st.session_state[_KEY]),
        )


def ask_in_form() -> None:
    """The same inside `st.form`, whose fields have no callbacks."""
    if not session.person().id:
        access.take_name(st.text_input(say("Your name, for the record"), key=f"{_KEY}_form", max_chars=80))
