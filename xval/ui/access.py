"""Who may use the app: anyone at this computer, or a team through OpenID Connect."""

import os
from typing import Any
from urllib.parse import quote, unquote

import streamlit as st

from xval.core.people import Person, Role, role_of
from xval.settings import listed
from xval.ui import text

_LISTS = {Role.EDITOR: "XVAL_ALLOWED", Role.EXPERT: "XVAL_EXPERTS", Role.ADMIN: "XVAL_ADMINS"}
_SIGN_IN = ("server_metadata_url", "client_id", "client_secret", "redirect_uri", "cookie_secret")
_NAME_COOKIE = "xval_name"


def sign_in_secrets() -> dict[str, Any] | None:
    """Streamlit's `[auth]` section from `XVAL_OIDC_*` variables, for those who keep no secrets.toml."""
    given = {name: value for name in _SIGN_IN if (value := os.environ.get(f"XVAL_OIDC_{name.upper()}"))}
    return {"auth": given} if given else None


def has_sign_in() -> bool:
    return bool(sign_in_secrets() or (st.secrets.load_if_toml_exists() and "auth" in st.secrets))


def admit() -> bool:
    """False for someone who is signed out or not on the list."""
    if not has_sign_in():
        st.session_state.setdefault("name", unquote(st.context.cookies.get(_NAME_COOKIE, "")))
        return True
    address = str(st.user.get("email") or "").lower() if st.user.get("is_logged_in") else ""
    verified = st.user.get("email_verified") in (True, "true")
    role = role_of(address, {role: listed(os.environ.get(name, "")) for role, name in _LISTS.items()})
    if verified and role:
        st.session_state["signed_in"] = Person(address, str(st.user.get("name") or address), role)
        return True
    return False


def show_identity() -> None:
    with st.container(key="identity", horizontal=True, vertical_alignment="center"):
        if person := st.session_state.get("signed_in"):
            st.text(f"{person.name} ({person.role.name.lower()})")
            st.button("Sign out", on_click=st.logout, type="tertiary")
            return
        name = st.text_input(
            "Your name", key="name", placeholder="Your name", max_chars=80, label_visibility="collapsed"
        )
        # The name is percent-encoded, so it cannot leave its quotes.
        cookie = f"{_NAME_COOKIE}={quote(name or '', safe='')}; path=/; max-age=31536000; samesite=strict"
        st.html(
            f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True, width="content"
        )


def show_door() -> None:
    st.header("xval")
    if st.user.get("is_logged_in"):
        text.notice(
            "This account is not on the list, or its address is not verified. Ask whoever runs xval.", "error"
        )
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", on_click=st.login, type="primary")
