"""What belongs to one browser: its unsent forms, and what it entered for a visit, which stays in memory."""

import secrets
import time
from dataclasses import dataclass, field

import streamlit as st

from xval.ui import access

_COOKIE = "xval_visit"
_BROWSER_COOKIE = "xval_browser"
_IDLE_SECONDS = 12 * 3_600


@dataclass
class Visit:
    keys: dict[str, str] = field(default_factory=dict)  # a check that the visit started keeps reading them
    question: str = ""  # as it stands in Ask's form
    last_seen: float = field(default_factory=time.monotonic)


_visits: dict[str, Visit] = {}


def current() -> Visit:
    now = time.monotonic()
    for id, idle in list(_visits.items()):
        if now - idle.last_seen > _IDLE_SECONDS:
            idle.keys.clear()
            _visits.pop(id, None)
    visit = _visits.setdefault(_visit(), Visit())
    visit.last_seen = now
    return visit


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
        st.session_state["visit"] = known if known in _visits and known.isalnum() else secrets.token_hex(16)
    return str(st.session_state["visit"])
