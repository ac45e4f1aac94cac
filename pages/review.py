import streamlit as st

from xval.core.errors import InputError
from xval.core.translation import say, say_count
from xval.core.verdicts import Queue
from xval.ui import naming, review_filters, session, text
from xval.ui.desk import component
from xval.ui.desk.events import Route
from xval.ui.desk.sitting import sitting_for
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import Filter, claims_of, next_case, open_case, size_in_words

LISTED = 100
EMPTY = {
    Queue.WAITING: say("Nothing waits for you here. Run a check, or look at the other lists."),
    Queue.EXPERT: say("Nothing waits for an expert."),
    Queue.AGREED: say("There are no agreements that nobody has read."),
    Queue.DECIDED: say("Nothing has been decided yet."),
}

sitting = sitting_for("case")


def confirm_bulk(wanted: Filter, case_ids: list[int]) -> None:
    count = len(case_ids)
    what = say_count(
        "{count:,} claim will be approved as the models agreed, without being read.",
        "{count:,} claims will be approved as the models agreed, without being read.",
        count,
    )
    how = say(
        "Spot checks and high-risk claims are left out. This is recorded as a bulk approval, and never counts as "
        "evidence of accuracy."
    )
    text.notice(f"{what} {how}")
    text.minor(review_filters.in_words(session.workspace(), wanted))
    text.passage("\n".join(claims_of(session.workspace(), case_ids[:LISTED])))
    if case_ids[LISTED:]:
        text.minor(say("And {count:,} more.", count=count - LISTED))
    naming.ask()
    if st.button(
        say_count("Approve {count:,} claim", "Approve {count:,} claims", count),
        type="primary",
        disabled=not case_ids,
    ):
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
    try:
        desk = open_case(workspace, sitting.place) if sitting.place else None
    except InputError:
        sitting.go(None)  # or the page would stay on a claim that has gone
        raise
    component.show(
        desk,
        sitting,
        Route(
            lambda seen, decided: next_case(session.workspace(), wanted, seen, decided),
            lambda case_id: case_id or None,
        ),
        empty=say("No claim matches these filters.") if wanted.narrows else EMPTY[wanted.queue],
        count=say("{size} in this list", size=size_in_words(workspace, wanted)),
        refresh_seconds=1 if desk and desk.being_checked else 0,
    )


component.prepare(sitting)
with st.container(horizontal=True, vertical_alignment="center"):
    wanted = review_filters.show(session.workspace(), on_change=lambda: sitting.go(None))
    st.space("stretch")
    if wanted.queue == Queue.AGREED and st.button(say("Approve all agreed"), "approve_all"):
        st.dialog(say("Approve all agreed"))(confirm_bulk)(
            wanted, deciding.agreed_cases(session.workspace(), wanted)
        )

work_through(wanted)
