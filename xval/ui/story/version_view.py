"""A version on the Check page: the story, and the desk beside it."""

from collections.abc import Sequence

import streamlit as st

from xval.core.checks import RunState
from xval.core.history.worklist import Worklist
from xval.core.notices import Code
from xval.core.translation import say
from xval.ui import naming, session, text
from xval.ui.desk import component
from xval.ui.desk.events import Route
from xval.ui.desk.sitting import Sitting, sitting_for
from xval.ui.story import dialogs, header, listing, run_state, version_actions
from xval.workflows.checking.results import View, show_version
from xval.workflows.reviewing import overview
from xval.workflows.reviewing.desk import Desk, desks_in, open_claim

_POLL_SECONDS = 0.3


def show(version_id: int) -> None:
    workspace, earlier = session.workspace(), st.session_state.get("version_view")
    view = _view(version_id)
    sitting = sitting_for("claim", view.version.check_id)
    _follow_edit(sitting, earlier, view)
    component.prepare(sitting)
    with st.container(key="version_notices"):
        _notices(view)
    with st.container(key="version_actions", horizontal=True, horizontal_alignment="right"):
        version_actions.show(workspace, view, sitting)
    title = overview.details_of(workspace, view.version.check_id).title
    _story(version_id, _outline(view), sitting, title)


@st.fragment  # so that a key press redraws the desk and nothing else
@text.errors_shown()
def _story(version_id: int, outline: object, sitting: Sitting, title: str) -> None:
    if session.number_in_link("run") != version_id or _outline(view := _view(version_id)) != outline:
        st.rerun()
    workspace, version, claims = session.workspace(), view.version, view.result.claims
    work, states = Worklist(claims), {state.claim.id: state for state in view.states}
    running = version.state == RunState.RUNNING
    if sitting.place not in states:
        sitting.go(None if running else work.first, remember=False)
    desk = open_claim(workspace, version, states[sitting.place or claims[0].id])

    def onward(seen: Desk, decided: bool) -> int:
        return work.after_deciding(seen.claim) if decided else work.after_skipping(seen.claim)

    def desks_of(ids: Sequence[int]) -> list[Desk]:
        return desks_in(session.workspace(), version, [states[id] for id in ids]) if ids else []

    leads = {"skipping": onward(desk, False), "deciding": onward(desk, True)}
    near = {*leads.values(), *work.beside(desk.claim)} - {desk.claim.id}
    held, sitting.story_held = sitting.story_held, ""
    around = component.Surroundings(
        header.header(view, title), listing.update(view, held), leads, desks_of(list(near))
    )
    route = Route(onward, {claim.case_id: claim.id for claim in claims}.get, desks_of)
    # A large run is redrawn less often, so that watching it does not slow colleagues down.
    pending = sum(stamp is None for stamp in view.stamps.values()) if running else 0
    component.show(
        desk, sitting, route, around, refresh_seconds=max(_POLL_SECONDS, pending / 500) if running else 0
    )
    dialogs.open_asked(sitting)


def _view(version_id: int) -> View:
    view = show_version(session.workspace(), version_id, earlier=st.session_state.get("version_view"))
    st.session_state["version_view"] = view
    return view


def _outline(view: View) -> object:
    """What the page shows outside the fragment depends on this alone."""
    return view.version.state, view.version.superseded, view.signed_off, view.result.unread


def _follow_edit(sitting: Sitting, earlier: View | None, view: View) -> None:
    """Opens the claim that was just added, or that a rewriting has put in the open one's place."""
    gone = sitting.place is not None and sitting.place not in view.stamps
    if earlier and earlier.version.check_id == view.version.check_id and (gone or sitting.has_added):
        sitting.go(
            next((id for id in view.stamps if id not in earlier.stamps), sitting.place), remember=False
        )
    sitting.has_added = False


def _notices(view: View) -> None:
    version, result = view.version, view.result
    run_state.show(version)
    if version.superseded:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice(say("A newer version exists. What you decide here counts there too."), "warning")
            st.page_link(
                "pages/check.py", label=say("Open the latest"), query_params={"run": str(version.latest_id)}
            )
    for note in version.notes:
        if note.code == Code.MERGED and not version.superseded:
            text.minor(str(note))
    if result.unread:
        text.notice(
            " ".join([*result.unread, say("The check cannot pass until a person has read what is there.")]),
            "warning",
        )
        naming.ask()
