"""The buttons that fetch the draft, the sources that are addresses, and what the draft cites."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from xval.core.errors import EmptyInputError
from xval.core.translation import say, say_count
from xval.ui.check_form import citations, pages
from xval.ui.files import uploads
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import fetch
from xval.workflows.workspace import Workspace


class Places(NamedTuple):
    buttons: DeltaGenerator
    notices: DeltaGenerator
    listing: DeltaGenerator


def with_pages(workspace: Workspace, given: Submission, run: bool, places: Places) -> tuple[Submission, bool]:
    """The submission with what has been fetched for it, and whether to run the check now.

    Run check fetches the addresses that were typed in. Only the two fetching buttons fetch what the draft cites.
    """
    kept, state = pages.kept(), st.session_state
    cited = bool(state.get("fetch") or state.get("fetch_and_check"))
    run, asked = run or bool(state.get("fetch_and_check")), run or cited
    if address := links.draft_address(given):
        if address not in kept.drafts and asked and kept.may_fetch(workspace, given, [address]):
            with places.notices, st.spinner(say("Fetching the draft")):
                kept.drafts[address] = fetch(address, as_draft=True)
            cited = cited and run  # the button that only fetches had counted this one page
        if address in kept.drafts:
            given = replace(given, draft=kept.drafts[address])
            with places.listing.expander(say("The draft, as it was fetched")):
                uploads.preview(kept.drafts[address], "fetched-draft")

    if asked and (addresses := links.wanted(given, kept.outcomes, cited)):
        if kept.may_fetch(workspace, given, addresses):
            with places.notices:
                kept.fetch(addresses)
        else:
            run = False
    with places.listing:
        citations.show(workspace, given)

    typed = [address] if (address := links.draft_address(given)) else []
    if waiting := typed + links.wanted(given, kept.outcomes, cited=True):
        _offer(workspace, given, waiting, places)
    if typed or links.wanted(given, kept.outcomes, cited=False):
        raise EmptyInputError("The addresses are not fetched yet. Press Fetch and check.")
    links.require_sources(given, kept.outcomes)
    whole = links.with_outcomes(given, kept.as_described)
    if waiting and not whole.sources:
        raise EmptyInputError(
            "There is no source yet. Press Fetch and check, to use the pages that the draft cites."
        )
    return whole, run


def _offer(workspace: Workspace, given: Submission, waiting: list[str], places: Places) -> None:
    with places.buttons:
        st.button(say("Fetch and check"), "fetch_and_check", type="primary")
        st.button(say_count("Fetch {count:,} page", "Fetch {count:,} pages", len(waiting)), "fetch")
    with places.notices:
        pages.kept().warn(workspace, given, waiting)
