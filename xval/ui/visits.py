"""Keys that were entered for a visit. They stay in the server's memory, for the browser that entered them."""

import secrets
import time

import streamlit as st

from xval.ui import access

_COOKIE = "xval_visit"
_IDLE_SECONDS = 12 * 3_600

_keys: dict[str, dict[str, str]] = {}
_last_seen: dict[str, float] = {}


def own_keys() -> dict[str, str]:
    """The visit's own dictionary, which a check that it started keeps reading."""
    visit, now = _visit(), time.monotonic()
    for idle in [one for one, seen in list(_last_seen.items()) if now - seen > _IDLE_SECONDS]:
        _last_seen.pop(idle, None)
        _keys.pop(idle, {}).clear()
    _last_seen[visit] = now
    return _keys.setdefault(visit, {})


def remember_browser() -> None:
    """The cookie ends when the browser is closed. A sign-in has one already."""
    if not access.has_sign_in():
        cookie = f"{_COOKIE}={_visit()}; path=/; samesite=strict"
        st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def _visit() -> str:
    if access.has_sign_in():
        return f"{access.visitor().id} {st.session_state['sign_in']}"
    if "visit" not in st.session_state:
        known = st.context.cookies.get(_COOKIE, "")
        st.session_state["visit"] = known if known in _keys and known.isalnum() else secrets.token_hex(16)
    return str(st.session_state["visit"])
