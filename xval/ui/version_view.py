"""A version on the Check page: its gate and progress, and the desk beside its claims or its marked draft."""

from functools import partial

import streamlit as st

from xval.core.checks import RunState, Version
from xval.core.markup import escape, marked_claim, marked_draft
from xval.core.notices import Code
from xval.core.result import ClaimResult, Result
from xval.core.states import State, sentence_states, state_of
from xval.ui import run_state, session, text, version_actions
from xval.ui.desk import component
from xval.ui.desk.events import Route
from xval.ui.desk.sitting import sitting_for
from xval.workflows.checking.results import claims_under_way, show_version
from xval.workflows.reviewing.desk import Desk, open_claim

_POLL_SECONDS = 0.2


def show(version_id: int) -> None:
    claims = claims_under_way(session.workspace(), version_id)
    # A large run is redrawn less often, so that watching it does not slow colleagues down.
    st.fragment(_show, run_every=max(_POLL_SECONDS, claims / 250) if claims else None)(
        version_id, bool(claims)
    )


def _show(version_id: int, live: bool) -> None:
    if session.number_in_link("run") != version_id:
        st.rerun()  # an edit has made the next version
    with text.errors_shown():
        workspace = session.workspace()
        view = show_version(workspace, version_id)
        version, result, sitting = view.version, view.result, sitting_for("claim", view.version.check_id)
        state = next((state for state in view.states if state.claim.id == sitting.place), None)
        if state is None:
            state = next((state for state in view.states if live or not state.claim.cleared), view.states[0])
            sitting.go(state.claim.id)
        desk = open_claim(workspace, version, state)

        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(_summary(version, result))
            version_actions.show(workspace, view, desk, sitting)
        with st.container():
            _progress(version, result)
        route = Route(
            partial(_onward, result.claims), {claim.case_id: claim.id for claim in result.claims}.get
        )
        component.show(desk, sitting, route, listing=_listing(version, result, desk.claim))
        if sitting.dialog == "reword":
            sitting.dialog = ""
            version_actions.reword(desk, sitting)
        if live != (version.state == RunState.RUNNING):
            st.rerun()  # to start or stop the polling


def _summary(version: Version, result: Result) -> str:
    claims = result.claims
    made = (
        f"Version {version.number} by {escape(version.name)}" if version.name else f"Version {version.number}"
    )
    if version.draft_text:
        states = [state for _, state in sentence_states(claims)]
        counted = f"{made}: {len(states) - states.count(State.PENDING)} of {len(states)} sentences covered"
    else:
        states, counted = list(map(state_of, claims)), f"{made}: {len(claims):,} claims"
    tally = ", ".join(
        f"{state.sign} {states.count(state):,} {state.words.lower()}" for state in State if state in states
    )
    unread = f"{result.not_read_by_a_person:,} of {len(claims):,} claims not read by a person"
    cited = [result.citations_in_words.rstrip(".")] if result.citations else []
    about = " · ".join(
        [unread, *cited, result.usage.in_words, *(["confidential"] if version.confidential else [])]
    )
    gate = f'<span class="xval-state {result.gate}">{result.gate.words}</span>'
    return f'<div style="font-size: 0.92rem">{gate} {counted}. {tally}</div><div class="xval-minor">{about}</div>'


def _progress(version: Version, result: Result) -> None:
    run_state.show(version, result)
    if version.superseded:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice("A newer version exists. What you decide here counts there too.", "warning")
            st.page_link(
                "pages/check.py", label="Open the latest", query_params={"run": str(version.latest_id)}
            )
    for note in version.notes:
        if note.code == Code.MERGED and not version.superseded:
            text.minor(str(note))
    if result.unread:
        text.notice(
            " ".join([*result.unread, "The check cannot pass until a person has read what is there."]),
            "warning",
        )


def _listing(version: Version, result: Result, selected: ClaimResult) -> str:
    if not version.draft_text:
        return "".join(map(_row, result.claims))
    sentence = selected.part_of or selected.id
    parts = "".join(_row(claim) for claim in result.claims if claim.part_of == sentence)
    loose = "".join(_row(claim) for claim in result.claims if not claim.draft_span)
    below = (
        f'<div class="parts"><p class="minor">Claims added under this sentence</p>{parts}</div>'
        if parts
        else ""
    )
    return f'<div class="draft">{marked_draft(version.draft_text, result.claims)}</div>{loose}{below}'


def _row(claim: ClaimResult) -> str:
    state = state_of(claim)
    words = marked_claim(claim, claim.claim) if len(claim.claim) < 150 else escape(f"{claim.claim[:140]}…")
    attributes = f'class="row {state}" data-claim="{claim.id}" data-sign="{state.sign}" title="{state.words}"'
    return f"<div {attributes}><span>{words}</span></div>"


def _onward(claims: list[ClaimResult], desk: Desk, decided: bool) -> int:
    """Skipping goes to the next claim. After a decision, claims that need a person come first."""
    at = [claim.id for claim in claims].index(desk.claim.id)
    others = claims[at + 1 :] + claims[:at]
    if decided:
        unread = [
            c for c in others if c.settled_by != "person" and not c.excused and c.part_of != desk.claim.id
        ]
        others = [claim for claim in unread if not claim.cleared] or unread
    return others[0].id if others else desk.claim.id
