import streamlit as st

from xval.core.verdicts import Queue
from xval.ui import review_filters, session, text
from xval.ui.desk import component
from xval.ui.desk.events import Route
from xval.ui.desk.sitting import sitting_for
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import Filter, claims_of, next_case, open_case, size_in_words

LISTED = 100
EMPTY = {
    Queue.WAITING: "Nothing waits for you here. Run a check, or look at the other lists.",
    Queue.EXPERT: "Nothing waits for an expert.",
    Queue.AGREED: "There are no agreements that nobody has read.",
    Queue.DECIDED: "Nothing has been decided yet.",
}

sitting = sitting_for("case")


@st.dialog("Approve all agreed")
def confirm_bulk(wanted: Filter, case_ids: list[int]) -> None:
    text.notice(
        f"{len(case_ids):,} claims will be approved as the models agreed, without being read. Spot checks and "
        "high-risk claims are left out. This is recorded as a bulk approval, and never counts as evidence of accuracy."
    )
    text.minor(review_filters.in_words(session.workspace(), wanted))
    text.passage("\n".join(claims_of(session.workspace(), case_ids[:LISTED])))
    if case_ids[LISTED:]:
        text.minor(f"And {len(case_ids) - LISTED:,} more.")
    if st.button(f"Approve {len(case_ids):,} claims", type="primary", disabled=not case_ids):
        with text.errors_shown():
            sitting.accept(deciding.approve_in_bulk(session.workspace(), case_ids))
            sitting.go(None)
            st.rerun()


@st.fragment  # so that a key press redraws the desk and nothing else
@text.errors_shown()
def work_through(wanted: Filter) -> None:
    workspace = session.workspace()
    if not sitting.place:
        sitting.go(next_case(workspace, wanted))
    desk = open_case(workspace, sitting.place) if sitting.place else None
    component.show(
        desk,
        sitting,
        Route(
            lambda seen, decided: next_case(session.workspace(), wanted, seen, decided),
            lambda case_id: case_id or None,
        ),
        empty="No claim matches these filters." if wanted.narrows else EMPTY[wanted.queue],
        count=f"{size_in_words(workspace, wanted)} in this list",
        refresh_seconds=1 if desk and desk.being_checked else 0,
    )


component.prepare(sitting)
with st.container(horizontal=True, vertical_alignment="center"):
    wanted = review_filters.show(session.workspace(), on_change=lambda: sitting.go(None))
    st.space("stretch")
    if wanted.queue == Queue.AGREED and st.button("Approve all agreed"):
        confirm_bulk(wanted, deciding.agreed_cases(session.workspace(), wanted))

work_through(wanted)
