"""Mounts the desk."""

import time
from pathlib import Path
from typing import Any

import streamlit as st

from xval.ui import session
from xval.ui.desk import cards, decision_bar, events, heading, ledger, originals
from xval.ui.desk.sitting import Sitting
from xval.ui.desk.source_pane import source_pane
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.undoing import last_undoable

_FILES = {
    name: Path(__file__).with_name(f"desk.{name}").read_text(encoding="utf-8")
    for name in ("html", "css", "js")
}
_component = st.components.v2.component("desk", **_FILES, isolate_styles=False)
_SCREENS_KEPT = 4


def show(
    desk: Desk | None,
    sitting: Sitting,
    route: events.Route,
    *,
    listing: str = "",
    empty: str = "",
    count: str = "",
) -> None:
    """`listing` is a version's claims or its marked draft. Without a desk, `empty` shows, and Undo still works."""
    in_check = desk.version.check_id if desk and desk.version and listing else None
    sitting.undoable = last_undoable(session.workspace(), in_check)
    data: dict[str, Any] = {
        "drawn": time.time(),
        "token": "",
        "answered": sitting.answered,
        "saved": sitting.fields_used,
        "message": sitting.message,
        "navigation": session.review_title(),
        "pages": sitting.pages,
    }
    sitting.pages = ""  # they are large, and the browser keeps them until the person closes them
    if desk:
        data |= _about(desk, sitting, in_version=bool(listing))
        data["parts"] |= {"listing": listing, "count": count}
    else:
        moves = decision_bar.back_button(sitting) + decision_bar.undo_button(sitting)
        data["parts"] = {"heading": f'<p class="claim">{empty}</p>', "others": moves}
    # In a list, since Streamlit would load pandas to search a mapping for tables.
    _component(key="desk", data=[data], on_event_change=lambda: _on_event(sitting, route))


def _about(desk: Desk, sitting: Sitting, in_version: bool) -> dict[str, Any]:
    claim, earlier = desk.claim, desk.last_own_verdict
    ruling = desk.rules or (desk.may_rule and sitting.ruling_on == desk.case.id)
    # Anything that changes what the person sees of the claim changes the token.
    seen = (
        desk.case.id,
        desk.state.facts.version_id,
        claim.id,
        desk.state.revision,
        claim.status,
        len(claim.reviews),
    )
    token = ":".join(map(str, [*seen, desk.blind, ruling]))
    sitting.shown = dict([*sitting.shown.items()][-_SCREENS_KEPT:]) | {token: desk}
    pane, legend = source_pane(desk, sitting.browsing)
    return {
        "token": token,
        "case": desk.case.id,
        "selected": [claim.id, claim.part_of],
        "confidential": desk.confidential,
        "keptNote": earlier.note if earlier else "",
        "colours": [] if desk.blind else cards.colours_of(claim.reviews),
        "parts": {
            "heading": heading.heading(desk, in_version),
            "ledger": ledger.ledger(desk),
            "original": originals.close_ups(desk, sitting),
            "cards": cards.cards(desk),
            "history": heading.history(desk),
            "approve": decision_bar.first_buttons(desk, ruling),
            "verdicts": decision_bar.verdict_buttons(desk, ruling),
            "others": decision_bar.other_buttons(desk, sitting, in_version),
            "legend": legend,
            "source": pane,
        },
    }


def _on_event(sitting: Sitting, route: events.Route) -> None:
    event = st.session_state["desk"]["event"]
    if event and event["id"] != sitting.answered:
        sitting.answered, sitting.message = event["id"], ("", "info")
        with sitting.errors_kept():
            events.handle(event, sitting, route)
