"""A run on the Check page: its gate and progress, and the desk beside its claims or its marked draft."""

from functools import partial

import streamlit as st

from xval.core.markup import escape, marked_draft
from xval.core.result import ClaimResult, Result, with_parts
from xval.core.runs import Run, RunState
from xval.core.states import State, state_of, state_of_sentence
from xval.core.verdicts import Status
from xval.ui import run_actions, session, text
from xval.ui.desk import component
from xval.workflows.checking.results import claims_under_way, show_run
from xval.workflows.reviewing.desk import Desk, open_desk

_POLL_SECONDS = 0.2


def show(run_id: int) -> None:
    claims = claims_under_way(session.workspace(), run_id)
    # A large run is redrawn less often, so that watching it does not slow colleagues down.
    st.fragment(_show, run_every=max(_POLL_SECONDS, claims / 250) if claims else None)(run_id, bool(claims))


def _show(run_id: int, live: bool) -> None:
    with text.errors_shown():
        workspace = session.workspace()
        run, result = show_run(workspace, run_id)
        sitting = component.sitting_for("claim", run_id)
        claim = next((claim for claim in result.claims if claim.id == sitting.place), None)
        if claim is None:
            claim = (
                result.claims[0]
                if live
                else next((c for c in result.claims if not c.cleared), result.claims[0])
            )
            sitting.go(claim.id)
        desk = open_desk(workspace, claim.case_id, claim.id)

        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(_summary(run, result))
            run_actions.show(workspace, run, result, desk, sitting)
        with st.container():
            _progress(run, result)
        component.show(desk, sitting, partial(_onward, result.claims), listing=_listing(run, result, claim))
        if sitting.dialog == "reword":
            sitting.dialog = ""
            run_actions.reword(run, desk, sitting)
        if live != (run.state == RunState.RUNNING):
            st.rerun()  # to start or stop the polling


def _summary(run: Run, result: Result) -> str:
    claims = result.claims
    if run.draft_text:
        states = [state_of_sentence(*sentence) for sentence in with_parts(claims)]
        covered = len(states) - states.count(State.PENDING)
        counted = f"Version {run.version}: {covered} of {len(states)} sentences covered"
    else:
        states, counted = list(map(state_of, claims)), f"{len(claims):,} claims"
    tally = ", ".join(
        f"{state.sign} {states.count(state):,} {state.words.lower()}" for state in State if state in states
    )
    unread = f"{result.not_read_by_a_person:,} of {len(claims):,} claims not read by a person"
    about = " · ".join([unread, result.usage.in_words, *["confidential"] * run.confidential])
    gate = f'<span class="xval-state {result.gate}">{result.gate.words}</span>'
    return f'<div style="font-size: 0.92rem">{gate} {counted}. {tally}</div><div class="xval-minor">{about}</div>'


def _progress(run: Run, result: Result) -> None:
    if run.state == RunState.RUNNING:
        finished = sum(claim.status != Status.PENDING for claim in result.claims)
        answers = sum(len(claim.reviews) for claim in result.claims)
        st.progress(answers / (len(result.claims) * len(result.checkers)))
        text.minor(
            f"{finished:,} of {len(result.claims):,} claims checked. {run.progress} "
            "You can close this tab; the check goes on."
        )
    elif run.state != RunState.DONE:
        why = run.progress if run.state == RunState.WAITING else "This check was cancelled."
        text.notice(f"{why} The answers that had arrived are kept.", "warning")
    if run.superseded:
        text.notice("A newer version of this draft exists. Find it under Drafts.", "warning")
    if result.unread:
        text.notice(
            " ".join([*result.unread, "The check cannot pass until a person has read what is there."]),
            "warning",
        )


def _listing(run: Run, result: Result, selected: ClaimResult) -> str:
    if not run.draft_text:
        return "".join(map(_row, result.claims))
    sentence = selected.part_of or selected.id
    parts = "".join(_row(claim) for claim in result.claims if claim.part_of == sentence)
    loose = "".join(_row(claim) for claim in result.claims if not claim.draft_span)
    below = (
        f'<div class="parts"><p class="minor">The claims in this sentence</p>{parts}</div>' if parts else ""
    )
    return f'<div class="draft">{marked_draft(run.draft_text, result.claims)}</div>{loose}{below}'


def _row(claim: ClaimResult) -> str:
    state = state_of(claim)
    words = claim.claim if len(claim.claim) < 150 else f"{claim.claim[:140]}…"
    attributes = f'class="row {state}" data-claim="{claim.id}" data-sign="{state.sign}" title="{state.words}"'
    return f"<div {attributes}>{escape(words)}</div>"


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
