"""One tab's state at the desk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from xval.core.log import Step
from xval.ui import session, text
from xval.ui.desk.source_pane import Browsing
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.originals import Highlight
from xval.workflows.reviewing.steps import Receipt

_REMEMBERED = 50


@dataclass
class Sitting:
    """A place is a case's id on Review, and a claim's id on Check."""

    link: str  # the query parameter that holds the place
    shown: dict[str, Desk] = field(default_factory=dict)  # by token
    undoable: Step | None = None  # the step that the Undo button names
    ruling_on: int | None = None  # the case on which a party has said that they will rule
    trail: list[int] = field(default_factory=list)
    browsing: Browsing = field(default_factory=Browsing)
    message: tuple[str, text.Kind] = ("", "info")
    dialog: str = ""
    pages: str = ""  # the original pages that were just asked for
    close_ups: tuple[list[Highlight], str] = ([], "")  # the last that were drawn
    answered: str = ""  # the last event that was handled
    fields_used: int = 0  # counts up whenever the note and the marked evidence have been saved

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

    def accept(self, receipt: Receipt) -> None:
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
