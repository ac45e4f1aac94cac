"""Each browser's language and clock. Its own choice comes first, then `XVAL_LANGUAGE`, then its locale."""

import threading
from contextlib import suppress
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from xval.core import translation
from xval.core.translation import ENGLISH, Reader, language_set, languages, spoken
from xval.ui.language import built_in

_COOKIE = "xval_language"
_CHOICE = "chosen_language"
# A thread runs one tab's page. Reading the session's state at each message would let Streamlit stop the run there.
_run = threading.local()


def switch() -> None:
    now, names = translation.language(), languages()
    with st.container(key="language", horizontal=True, width="content"):
        for code, name in names.items():
            if code != now:
                st.button(name, key=f"language_{code}", on_click=_choose, args=(code,), type="tertiary")
    script = f'document.documentElement.lang = "{now}";{built_in.script()}'
    if _CHOICE in st.session_state:
        script += f'document.cookie = "{_COOKIE}={now}; path=/; max-age=31536000; samesite=lax";'
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True, width="content")


def _choose(code: str) -> None:
    st.session_state[_CHOICE] = code
    _run.reader = translation.reader()._replace(language=code)
    # The browser knows a chosen option by its label. Setting the value again sends it the new one.
    for key, value in st.session_state.items():
        if _is_choice(value):
            st.session_state[key] = value


def _is_choice(value: object) -> bool:
    """As against the value of a button, an upload or a component, which cannot be set."""
    if isinstance(value, list):
        return bool(value) and _is_choice(value[0])
    return isinstance(value, str | int) and not isinstance(value, bool)


def _visitor() -> Reader | None:
    if not hasattr(_run, "reader"):
        if get_script_run_ctx(suppress_warning=True) is None:
            return None
        locale = st.context.locale or ""
        chosen = st.session_state.get(_CHOICE) or spoken(str(st.context.cookies.get(_COOKIE, "")))
        code = chosen or language_set() or spoken(locale) or ENGLISH
        _run.reader = Reader(code, locale.rpartition("-")[2], _zone())
    known: Reader = _run.reader
    return known


def _zone() -> tzinfo:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(st.context.timezone or "")
    return timezone(-timedelta(minutes=st.context.timezone_offset or 0))


translation.find_visitors_with(_visitor)
