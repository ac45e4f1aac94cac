"""Stores the form as it is filled in, and brings it back after a reload or a restart."""

import secrets
from dataclasses import dataclass, field

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from xval.ui import visits
from xval.ui.check_form import contents
from xval.ui.check_form.contents import Part
from xval.workflows.checking import unsent
from xval.workflows.checking.unsent import Form
from xval.workflows.workspace import Workspace

# By token, the session that last had the form. Two tabs must not write over each other's.
_open_in: dict[str, str] = {}


@dataclass
class Keeping:
    editing: int | None = None  # the version that the form is an edit of
    token: str = ""  # empty until there is something to keep
    stored: dict[str, Part] = field(
        default_factory=dict
    )  # or what it was filled with, which need not be kept
    just_filled: bool = False


def current() -> Keeping | None:
    """None until a form has been begun in this tab."""
    keeping: Keeping | None = st.session_state.get("keeping")
    return keeping


def begin(keeping: Keeping) -> None:
    """The form before it stays stored."""
    if before := current():
        _open_in.pop(before.token, None)
    st.session_state["keeping"] = keeping
    st.query_params.pop("form", None)


def save(workspace: Workspace, *, all_drawn: bool = False) -> None:
    if not (keeping := current()):
        return
    parts = contents.parts()
    if keeping.just_filled:  # its sources' details appear only as they are drawn, which is no change
        keeping.stored, keeping.just_filled = parts, not all_drawn
    if parts != keeping.stored and (keeping.token or contents.label()):
        known = keeping.stored if keeping.token else {}
        keeping.token = keeping.token or secrets.token_hex(8)
        form = Form(keeping.token, contents.label(), keeping.editing)
        for stored in (known, {}):  # all of it, if another tab has discarded it
            changed = {
                name: contents.encoded(name, part) for name, part in parts.items() if stored.get(name) != part
            }
            if unsent.save(workspace, visits.browser(), form, changed, parts):
                break
        keeping.stored = parts
    if keeping.token:
        _open_in[keeping.token], st.query_params["form"] = _session_id(), keeping.token


def resume(workspace: Workspace, form: Form) -> bool:
    """False if the form is gone. One that is open in another tab is copied."""
    if not (stored := unsent.parts(workspace, visits.browser(), form.token)):
        return False
    contents.put_back(stored)
    begin(Keeping(form.editing, "" if _is_open_elsewhere(form) else form.token, just_filled=True))
    return True


def discard(workspace: Workspace, token: str) -> None:
    _open_in.pop(token, None)
    unsent.discard(workspace, visits.browser(), token)


def in_link(workspace: Workspace) -> Form | None:
    return next(
        (f for f in unsent.listed(workspace, visits.browser()) if f.token == st.query_params.get("form")),
        None,
    )


def put_aside(workspace: Workspace) -> list[Form]:
    """This browser's stored forms that no tab has open, the latest first."""
    own = (keeping := current()) and keeping.token
    forms = unsent.listed(workspace, visits.browser())
    return [form for form in forms if form.label and form.token != own and not _is_open_elsewhere(form)]


def _is_open_elsewhere(form: Form) -> bool:
    session = _open_in.get(form.token, _session_id())
    return session != _session_id() and runtime.get_instance().is_active_session(session)


def _session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""
