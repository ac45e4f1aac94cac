"""One tab's state at the desk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from xval.core.history.log import Means, Step
from xval.ui import session, text
from xval.ui.desk.source_pane import Browsing
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.originals import Highlight
from xval.workflows.reviewing.steps import Receipt

_REMEMBERED = 50
_SCREENS_KEPT = 20


class Dialog(NamedTuple):
    """One that the person has asked for, with what they had selected and typed."""

    name: str
    desks: list[Desk]
    note: str
    how: Means


@dataclass
class Sitting:
    """A place is a case's id on Review, and a claim's id on Check."""

    link: str  # the query parameter that holds the place
    shown: dict[str, Desk] = field(default_factory=dict)  # by token
    undoable: Step | None = None  # the step that the Undo button names
    rejected: Desk | None = None  # by the last decision, and not yet given its kind of error
    replaced: Desk | None = None  # rewritten or removed by the last decision, before anyone had labelled it
    ruling_on: int | None = None  # the case on which a party has said that they will rule
    trail: list[int] = field(default_factory=list)
    browsing: Browsing = field(default_factory=Browsing)
    message: tuple[str, text.Kind] = ("", "info")
    dialog: Dialog | None = None
    dialogs_saved: int = 0
    warned_of: list[str] = field(default_factory=list)  # addresses that a confidential check would fetch
    has_added: bool = False  # a claim, which the page has yet to open
    colleagues: list[str] = field(default_factory=list)
    pages: str = ""  # the original pages that were just asked for
    close_ups: tuple[list[Highlight], str] = ([], "")  # the last that were drawn
    language: str = ""  # of the message and the close-ups
    answered: str = ""  # the last event that was handled
    used: str = ""  # the last event whose note and marked evidence were saved
    story_held: str = ""  # the update of the story that the browser had at that event

    @property
    def place(self) -> int | None:
        return session.number_in_link(self.link)

    def go(self, place: int | None, remember: bool = True) -> None:
        if remember and self.place and place != self.place:
            self.trail = [*self.trail[-_REMEMBERED:], self.place]
        self.browsing, self.ruling_on = Browsing(), None
        if place:
            st.query_params[self.link] = str(place)
        else:
            st.query_params.pop(self.link, None)

    def go_back(self) -> None:
        if self.trail:
            self.go(self.trail.pop(), remember=False)

    def keep(self, token: str, desk: Desk) -> None:
        self.shown.pop(token, None)
        self.shown = dict([*self.shown.items()][-_SCREENS_KEPT:]) | {token: desk}

    def accept(self, receipt: Receipt, event_id: str = "") -> None:
        """With `event_id`, the browser empties the fields that the event carried, if they were saved."""
        if receipt.saved and event_id:
            self.used = event_id
        self.message = receipt.message, "success" if receipt.saved and not receipt.attention else "warning"
        if receipt.version_id:
            st.query_params["run"] = str(receipt.version_id)

    @contextmanager
    def errors_kept(self) -> Iterator[None]:
        """For callbacks, which cannot draw: the error shows at the desk."""
        try:
            yield
        except Exception as error:
            self.message = text.explained(error), "error"


def sitting_for(link: str, scope: object = "") -> Sitting:
    sitting: Sitting = st.session_state.setdefault(f"sitting-{link}-{scope}", Sitting(link))
    return sitting
