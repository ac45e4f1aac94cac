"""The field in which checkers are picked, or named with a model."""

import streamlit as st

from xval.checkers import ondevice
from xval.checkers.providers import PROVIDERS
from xval.core.translation import say
from xval.ui.desk.cards import name_of


def show(key: str) -> list[str]:
    return st.multiselect(
        say("Checkers"),
        dict.fromkeys([*PROVIDERS, *ondevice.MODELS, *st.session_state.get(key, [])]),
        format_func=name_of,
        key=key,
        max_selections=2,
        accept_new_options=True,
        placeholder=say("The usual two"),
        help=say("For another model, type it as in claude:claude-haiku-4-5."),
        persist_state="session",
    )
