"""Why the checkers have stopped with a version, and what to do about it."""

from functools import partial

import streamlit as st

from xval.core.checks import RunState, Version
from xval.core.notices import Code
from xval.core.translation import say
from xval.ui import plan_question, session, text
from xval.workflows.checking import check, pausing

_ABOUT_THE_PLAN = (Code.PLAN_UNKNOWN, Code.PLAN_UNPAID, Code.PLAN_SHOWN_UNPAID)
_LOOK_SECONDS = 1


def show(version: Version) -> None:
    if version.state == RunState.WAITING:
        _paused(version)
    elif version.state == RunState.CANCELLED:
        text.notice(say("This check was cancelled. The answers that had arrived are kept."), "warning")


def _paused(version: Version) -> None:
    why, workspace = version.progress, pausing.with_makers_keys(session.workspace(), version)
    checkers = pausing.checkers_of(workspace, version)
    resume = partial(check.resume, session.workspace(), version.id)
    if not (why and why.code in _ABOUT_THE_PLAN and plan_question.ask(checkers, resume)):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice(" ".join([str(why), say("The answers that had arrived are kept.")]), "warning")
            if st.button(
                say("Stop waiting"), help=say("The check then goes on only if someone presses Resume.")
            ):
                check.cancel(workspace, version.id)
                st.rerun()
    st.fragment(_redraw_on_a_change, run_every=_LOOK_SECONDS)(version)


def _redraw_on_a_change(shown: Version) -> None:
    """The server may set a paused check going by itself."""
    with text.errors_shown():
        if pausing.has_moved_on(session.workspace(), shown):
            st.rerun()
