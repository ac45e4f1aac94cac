"""The filters above the dataset. They live in the link, so a reload or a colleague gets the same view."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from xval.core.log import ErrorKind
from xval.core.translation import say, say_as
from xval.core.verdicts import Verdict
from xval.ui import session
from xval.ui.dataset import terms
from xval.workflows.dataset.exporting import Selection


def show() -> Selection:
    link = st.query_params

    def words(name: str, label: str) -> str:
        return st.text_input(label, link.get(name, ""), **_kept_in_link(name)) or ""

    def choice(name: str, label: str, options: Mapping[Any, str]) -> str | None:
        codes = list(map(str, options))
        index = codes.index(link[name]) if link.get(name) in codes else None
        any_ = say_as("filter", "Any")
        return st.selectbox(label, codes, index, options.__getitem__, placeholder=any_, **_kept_in_link(name))

    def switch(name: str, label: str) -> bool:
        return st.checkbox(label, name in link, **_kept_in_link(name))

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
    return st.pagination(
        pages, default=min(session.number_in_link("page") or 1, pages), **_kept_in_link("page")
    )


def _kept_in_link(name: str) -> dict[str, Any]:
    def changed() -> None:
        value = st.session_state[f"dataset-{name}"]
        st.query_params.pop("page", None)
        st.session_state.pop("dataset-page", None)
        st.query_params.pop(name, None)
        if value:
            st.query_params[name] = str(value)

    return {"key": f"dataset-{name}", "on_change": changed}
