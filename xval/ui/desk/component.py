"""Mounts the desk, and hands what the person does there to the workflows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from xval.core.decisions import Action, Mark
from xval.core.verdicts import Verdict
from xval.ui import session, text
from xval.ui.desk import cards, decision_bar
from xval.ui.desk.source_pane import Browsing, source_pane
from xval.workflows.checking import check
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.deciding import Receipt
from xval.workflows.reviewing.desk import Desk, original_pages

_FILES = {
    name: Path(__file__).with_name(f"desk.{name}").read_text(encoding="utf-8")
    for name in ("html", "css", "js")
}
_component = st.components.v2.component("desk", **_FILES, isolate_styles=False)
_REMEMBERED = 50
_LOST = "Nothing was saved: that screen was out of date. Look again, then decide."


@dataclass
class Sitting:
    """One tab's state at the desk. A place is a case's id on Review, and a claim's id on Check."""

    link: str  # the query parameter that holds the place
    shown: dict[str, tuple[Desk, bool]] = field(
        default_factory=dict
    )  # by token, with whether verdicts are rulings
    trail: list[int] = field(default_factory=list)
    undoable: list[tuple[int | None, list[tuple[int, int]]]] = field(default_factory=list)
    browsing: Browsing = field(default_factory=Browsing)
    message: tuple[str, text.Kind] = ("", "info")
    dialog: str = ""
    answered: str = ""  # the last event that was handled
    saved: int = 0

    @property
    def place(self) -> int | None:
        return session.number_in_link(self.link)

    def go(self, place: int | None, remember: bool = True) -> None:
        if remember and self.place and place != self.place:
            self.trail = [*self.trail[-_REMEMBERED:], self.place]
        self.browsing = Browsing()
        if place:
            st.query_params[self.link] = str(place)
        else:
            st.query_params.pop(self.link, None)

    def accept(self, receipt: Receipt) -> None:
        self.message = receipt.message, "warning" if receipt.attention else "success"
        if receipt.saved:
            self.saved += 1
            self.undoable = [*self.undoable[-_REMEMBERED:], (self.place, receipt.saved)]

    def undo(self) -> None:
        if self.undoable:
            place, saved = self.undoable[-1]
            receipt = deciding.undo(session.workspace(), saved)
            self.undoable.pop()
            self.accept(receipt)
            self.go(place)


# Gives the place to move on to. The flag says whether the claim was just decided, or only skipped.
Onward = Callable[[Desk, bool], int | None]


def sitting_for(link: str, scope: object = "") -> Sitting:
    sitting: Sitting = st.session_state.setdefault(f"sitting-{link}-{scope}", Sitting(link))
    return sitting


def show(
    desk: Desk | None,
    sitting: Sitting,
    onward: Onward,
    *,
    ruling: bool = False,
    listing: str = "",
    empty: str = "",
    count: str = "",
) -> None:
    """`listing` is the run's claims or its marked draft. Without a desk, `empty` shows, and undo still works."""
    claim = desk and desk.claim
    # Anything that changes what the person sees of the case changes the token.
    token = (
        f"{desk.case.id}:{claim.id}:{desk.revision}:{claim.status}:{len(claim.reviews)}:{desk.blind}:{ruling}"
        if desk and claim
        else ""
    )
    data: dict[str, Any] = {
        "token": token,
        "answered": sitting.answered,
        "saved": sitting.saved,
        "message": sitting.message,
        "navigation": session.review_title(),
    }
    if desk:
        sitting.shown = dict([*sitting.shown.items()][-4:]) | {token: (desk, ruling)}
        pane, legend = source_pane(desk, sitting.browsing)
        others = decision_bar.other_buttons(
            desk, in_run=bool(listing), can_go_back=bool(sitting.trail), can_undo=bool(sitting.undoable)
        )
        data |= {
            "case": desk.case.id,
            "selected": [desk.claim.id, desk.claim.part_of],
            "confidential": desk.case.confidential,
            "colours": [] if desk.blind else cards.colours_of(desk.claim.reviews),
            "parts": {
                "listing": listing,
                "heading": cards.heading(desk),
                "cards": cards.cards(desk),
                "history": cards.history(desk),
                "approve": decision_bar.approve_button(desk, ruling),
                "verdicts": decision_bar.verdict_buttons(desk, ruling),
                "others": others,
                "legend": legend,
                "count": count,
                "source": pane,
            },
        }
    else:
        others = decision_bar.button("back", "Back", "B") * bool(sitting.trail) + decision_bar.button(
            "undo", "Undo", "U"
        ) * bool(sitting.undoable)
        data["parts"] = {"heading": f'<p class="claim">{empty}</p>', "others": others}
    # In a list, since Streamlit would load pandas to search a mapping for tables.
    _component(key="desk", data=[data], on_event_change=lambda: _on_event(sitting, onward))
    if desk and sitting.dialog == "pdf":
        sitting.dialog = ""
        _show_pdf(desk)


def _on_event(sitting: Sitting, onward: Onward) -> None:
    event = st.session_state["desk"]["event"]
    if not event or event["id"] == sitting.answered:
        return
    sitting.answered, sitting.message = event["id"], ("", "info")
    try:
        _handle(event, sitting, onward)
    except Exception as error:
        sitting.message = text.explained(error), "error"


def _handle(event: dict[str, Any], sitting: Sitting, onward: Onward) -> None:
    do, workspace = event["do"], session.workspace()
    if do == "undo":
        return sitting.undo()
    if do == "back":
        return sitting.go(sitting.trail.pop(), remember=False) if sitting.trail else None
    if do == "select":
        return sitting.go(int(event["claim"]))
    if event["token"] not in sitting.shown:
        sitting.message = _LOST, "error"
        return
    desk, ruling = sitting.shown[event["token"]]
    match do:
        case "skip":
            sitting.go(onward(desk, False) or sitting.place)
        case "search":
            again = event["search"] == sitting.browsing.search
            sitting.browsing.search, sitting.browsing.hit = (
                event["search"],
                sitting.browsing.hit + 1 if again else 0,
            )
        case "more":
            sitting.browsing.opened.append((event["source"], int(event["offset"])))
        case "pdf" | "reword":
            sitting.dialog = do
        case "read_whole":
            check.read_whole_source(workspace, desk.claim.id)
        case "check_anyway":
            check.check_anyway(workspace, desk.claim.id)
        case "high_risk":
            sitting.accept(deciding.mark_high_risk(workspace, desk, not desk.claim.high_risk))
        case _:
            receipt = _decide(event, desk, ruling)
            sitting.accept(receipt)
            # After a blind decision the verdicts are revealed, and a reopened case is there to be decided.
            if not (receipt.attention or desk.blind or do == Action.REOPEN):
                sitting.go(onward(desk, True))


def _decide(event: dict[str, Any], desk: Desk, ruling: bool) -> Receipt:
    do, workspace = event["do"], session.workspace()
    if do in (Action.REFER, Action.WAIVE, Action.REMOVE, Action.SECOND_OPINION, Action.REOPEN):
        return deciding.act(workspace, desk, Action(do), event["note"], event["share"])
    verdict = desk.proposal if do == "approve" and desk.proposal else Verdict(do)
    marks = tuple(Mark(**mark) for mark in event["marks"])
    return deciding.decide(workspace, desk, verdict, event["note"], marks, ruling=ruling)


@st.dialog("The original page", width="large")
def _show_pdf(desk: Desk) -> None:
    colours = (
        [(150, 150, 150)] * len(desk.claim.reviews) if desk.blind else cards.colours_of(desk.claim.reviews)
    )
    with text.errors_shown():
        for caption, page in original_pages(session.workspace(), desk, colours):
            st.text(caption)
            for column, picture in zip(st.columns([5, 2]), (page.close_up, page.whole), strict=True):
                column.image(picture)
