"""The top right of every page: who is there, and the language that they read."""

import json
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from xval.core.translation import say
from xval.ui import access, language, reconnecting

_SCRIPTS = "".join(file.read_text(encoding="utf-8") for file in sorted(Path(__file__).parent.glob("*.js")))


def show(admitted: bool) -> None:
    with st.container(key="identity", horizontal=True, vertical_alignment="center"):
        if admitted:
            _account() if access.has_sign_in() else _name()
        language.switch()
        reconnecting.watch()
        questions = {
            "withoutFile": say("A file could not be uploaded. Go on without it?"),
            "leave": say("Your changes here are not saved. Leave without them?"),
        }
        st.html(
            f"<script>window.xvalQuestions = {json.dumps(questions)};{_SCRIPTS}</script>",
            unsafe_allow_javascript=True,
            width="content",
        )


def _account() -> None:
    person = access.visitor()
    st.text(f"{person.name} ({person.role.words})")
    st.button(say("Sign out"), key="sign_out", on_click=access.sign_out, type="tertiary")
    st.html(access.RETURN_TO_LINK, unsafe_allow_javascript=True, width="content")


def _name() -> None:
    if access.name_is_new():
        st.session_state["name"] = st.session_state.pop("new_name")
    label = say("Your name")
    # Without `persist_state`, `st.switch_page` would empty it.
    name = st.text_input(
        label,
        key="name",
        placeholder=label,
        max_chars=80,
        label_visibility="collapsed",
        persist_state="session",
    )
    # The name is percent-encoded, so it cannot leave its quotes.
    cookie = f"{access.NAME_COOKIE}={quote(name or '', safe='')}; path=/; max-age=31536000; samesite=strict"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True, width="content")
