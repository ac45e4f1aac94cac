"""Mounts the desk."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from xval.core.text.markup import escape
from xval.core.translation import language
from xval.ui import access, session
from xval.ui.desk import decision_bar, events, originals, screens
from xval.ui.desk.sitting import Sitting
from xval.ui.desk.source_pane import Browsing
from xval.ui.desk.words import words
from xval.workflows.reviewing import overview
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.undoing import last_undoable


class Surroundings(NamedTuple):
    """What the Check page adds to the desk."""

    header: str
    story: dict[str, Any]  # an update, from ui/story/listing.py
    leads: Mapping[str, int]  # the ids of the claims that "skipping" and "deciding" lead to
    ahead: Sequence[Desk]  # the claims that one key can open


def _joined(pattern: str) -> str:
    files = sorted(Path(__file__).with_name("browser").glob(pattern))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


_component = st.components.v2.component(
    "desk", html=_joined("*.html"), css=_joined("*.css"), js=_joined("*.js"), isolate_styles=False
)


def prepare(sitting: Sitting) -> None:
    """What a page does once, outside the fragment that each key press runs."""
    if sitting.language not in ("", language()):
        sitting.message, sitting.close_ups = ("", "info"), ([], "")
    sitting.language = language()
    sitting.colleagues = overview.colleagues(session.workspace())


def show(
    desk: Desk | None,
    sitting: Sitting,
    route: events.Route,
    around: Surroundings | None = None,
    *,
    empty: str = "",
    count: str = "",
    refresh_seconds: float = 0,
) -> None:
    """Without a desk, `empty` shows. With `refresh_seconds`, the browser asks for the screen again after so long."""
    if access.name_is_new():
        st.rerun()  # to show it at the top of the page, and have the browser remember it
    workspace = session.workspace()
    sitting.undoable = last_undoable(workspace, desk.state.facts.check_id if desk and around else None)
    screen = (
        screens.of_claim(desk, sitting, bool(around), sitting.browsing)
        if desk
        else screens.empty(empty, sitting)
    )
    screen["parts"]["moves"] += count and f'<span class="minor">{escape(count)}</span>'
    # The browser shows these at a key press, before the server answers. Pictures take too long to draw unasked.
    ahead = [other for other in around.ahead if not originals.needs_pictures(other)] if around else []
    data = {
        "drawn": time.time(),
        "answered": sitting.answered,
        "used": sitting.used,
        "message": sitting.message,
        "named": bool(workspace.person.id),
        "owner": workspace.person.id if workspace.person.signed_in else "",
        "words": words(),
        "navigation": {"review": session.review_title(), "for_you": session.for_you_title(recount=False)},
        "pages": sitting.pages,
        "refreshMs": refresh_seconds * 1000,
        "parts": {
            "header": around.header if around else "",
            "kinds": decision_bar.error_kinds(sitting.rejected)
            or decision_bar.old_verdicts(sitting.replaced),
            "colleagues": "".join(f'<option value="{escape(name)}">' for name in sitting.colleagues),
        },
        "story": around and around.story,
        "screen": screen,
        "leads": around.leads if around else {},
        "ahead": {other.claim.id: screens.of_claim(other, sitting, True, Browsing()) for other in ahead},
    }
    sitting.pages = ""  # they are large, and the browser keeps them until the person closes them
    # In a list, since Streamlit would load pandas to search a mapping for tables.
    _component(key="desk", data=[data], on_event_change=lambda: _on_event(sitting, route))


def _on_event(sitting: Sitting, route: events.Route) -> None:
    event = st.session_state["desk"]["event"]
    if event and event["id"] != sitting.answered:
        sitting.answered, sitting.story_held = event["id"], event["holds"]
        with sitting.errors_kept():
            events.handle(event, sitting, route)
