"""What belongs to one browser: its unsent forms, and the keys entered for a visit, which stay in memory."""

import secrets
import time

import streamlit as st

from xval.ui import access

_COOKIE = "xval_visit"
_BROWSER_COOKIE = "xval_browser"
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


def browser() -> str:
    """Whose unsent forms this tab sees: the signed-in person's, or without sign-in, this browser's."""
    if access.has_sign_in():
        return access.visitor().id
    known = st.context.cookies.get(_BROWSER_COOKIE, "")
    return str(st.session_state.setdefault("browser", known if known.isalnum() else secrets.token_hex(16)))


def browser_cookie_script() -> str:
    cookie = f"{_BROWSER_COOKIE}={browser()}; path=/; max-age=31536000; samesite=strict"
    return "" if access.has_sign_in() else f'document.cookie = "{cookie}";'


def _visit() -> str:
    if access.has_sign_in():
        return f"{access.visitor().id} {st.session_state['sign_in']}"
    if "visit" not in st.session_state:
        known = st.context.cookies.get(_COOKIE, "")
        st.session_state["visit"] = known if known in _keys and known.isalnum() else secrets.token_hex(16)
    return str(st.session_state["visit"])
