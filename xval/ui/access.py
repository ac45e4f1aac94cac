"""Who may use the app: anyone at this computer, or a team through OpenID Connect."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import unquote

import streamlit as st

from xval.core.access.accounts import person_of
from xval.core.access.people import Person
from xval.core.errors import NotAllowedError
from xval.core.translation import say
from xval.settings import team
from xval.ui import text

_SIGN_IN = ("server_metadata_url", "client_id", "client_secret", "redirect_uri", "cookie_secret")
NAME_COOKIE = "xval_name"
_SIGN_IN_COOKIES = "_streamlit_user"  # a long one is cut into several that begin like this
# Signing in ends on the first page, so the tab keeps the link that it came with.
_KEEP_LINK = '<script>sessionStorage.setItem("xval-link", location.href)</script>'
RETURN_TO_LINK = """<script>{
  const link = sessionStorage.getItem("xval-link");
  sessionStorage.removeItem("xval-link");
  if (link && link !== location.href) location.replace(link);
}</script>"""

# Signing out deletes the browser's cookie, but its other tabs stay connected under the old one.
_signed_out: set[str] = set()


def sign_in_secrets() -> dict[str, Any] | None:
    """Streamlit's `[auth]` section from `XVAL_OIDC_*` variables, for those who keep no secrets.toml."""
    given = {name: value for name in _SIGN_IN if (value := os.environ.get(f"XVAL_OIDC_{name.upper()}"))}
    return {"auth": given} if given else None


def has_sign_in() -> bool:
    return bool(sign_in_secrets()) or _sign_in_in_file()


@cache  # looking for a file that is not there would be a tenth of the work at each key press
def _sign_in_in_file() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def missing_settings() -> list[str]:
    """The variables without which nobody could sign in."""
    missing = [f"XVAL_OIDC_{name.upper()}" for name in _SIGN_IN if not _setting(name)]
    return missing if any(team().values()) else [*missing, "XVAL_ALLOWED"]


def _setting(name: str) -> str:
    section = st.secrets["auth"]
    return str(section.get("default", {}).get(name) or section.get(name, ""))


def sign_in_of(cookies: Mapping[str, str]) -> str:
    """A digest that tells one sign-in from every other, or "" for none."""
    parts = sorted(f"{name}={value}" for name, value in cookies.items() if name.startswith(_SIGN_IN_COOKIES))
    return hashlib.sha256("".join(parts).encode()).hexdigest() if parts else ""


def is_open(sign_in: str) -> bool:
    return bool(sign_in) and sign_in not in _signed_out


def admit() -> bool:
    """False for someone who is signed out or not on the list."""
    if not has_sign_in():
        st.session_state.setdefault("name", unquote(st.context.cookies.get(NAME_COOKIE, "")))
        return True
    with suppress(NotAllowedError):
        return visitor().signed_in
    return False


def visitor() -> Person:
    """Raises `NotAllowedError` for anyone who is not admitted. A name that was just typed is read from its field."""
    if not has_sign_in():
        return Person.at_the_computer(st.session_state.get("new_name") or st.session_state.get("name", ""))
    if _has_signed_in():
        return person_of(st.user, team(), _setting("server_metadata_url"))
    raise NotAllowedError("You have signed out, so nothing was saved. Reload the page to sign in again.")


def take_name(name: str) -> None:
    """From someone without one, who was asked for it in the middle of their work."""
    if name.strip() and not visitor().id:
        st.session_state["new_name"] = name


def name_is_new() -> bool:
    """Whether the field at the top of the page has yet to be given it."""
    return "new_name" in st.session_state


def _has_signed_in() -> bool:
    """A tab belongs to the sign-in with which it connected, also after it has reconnected."""
    sign_in = st.session_state.setdefault("sign_in", sign_in_of(st.context.cookies))
    return bool(st.user.get("is_logged_in")) and is_open(sign_in)


def sign_out() -> None:
    _signed_out.add(st.session_state["sign_in"])
    st.logout()


def show_door() -> None:
    st.header("xval")
    if _has_signed_in():
        with text.errors_shown():
            visitor()  # says why not
        st.button(say("Sign out"), key="sign_out", on_click=sign_out)
    else:
        st.html(_KEEP_LINK, unsafe_allow_javascript=True)
        st.button(say("Sign in"), key="sign_in_button", on_click=st.login, type="primary")
