"""The filters above the dataset. They live in the link, so a reload or a colleague gets the same view."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from xval.core.history.log import ErrorKind
from xval.core.translation import say, say_as
from xval.core.verdicts import Verdict
from xval.ui import choices, session
from xval.ui.dataset import terms
from xval.workflows.dataset.exporting import Selection


def show() -> Selection:
    link = st.query_params

    def words(name: str, label: str) -> str:
        return st.text_input(label, link.get(name, ""), **_in_link(name)) or ""

    def choice(name: str, label: str, options: Mapping[Any, str]) -> str | None:
        return choices.in_link(name, label, options, _first_page, placeholder=say_as("filter", "Any"))

    def switch(name: str, label: str) -> bool:
        return st.checkbox(label, name in link, **_in_link(name))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        return Selection(
            search=words("search", say("Search claims")),
            label=choice("label", say("Label"), {verdict: verdict.words for verdict in Verdict}),
            error_kind=choice("error_kind", say("Kind of error"), {kind: kind.words for kind in ErrorKind}),
            language=choice("claims_in", say("Language"), terms.languages()),
            decided_by=choice("decided_by", say("How it was decided"), terms.ways_of_deciding()),
            reviewer=words("reviewer", say("Reviewer")),
            evidence_only=switch("evidence_only", say("No bulk or examples")),
            with_confidential=switch("confidential", say("With confidential")),
        )


def page(pages: int) -> int:
    """Counted from 1."""
    if pages == 1:
        return 1
    return st.pagination(pages, default=min(session.number_in_link("page") or 1, pages), **_in_link("page"))


def _in_link(name: str) -> dict[str, Any]:
    then = (lambda: None) if name == "page" else _first_page
    return {"key": f"filter-{name}", "on_change": choices.put_in_link, "args": [name, then]}


def _first_page() -> None:
    st.query_params.pop("page", None)
    st.session_state.pop("filter-page", None)
