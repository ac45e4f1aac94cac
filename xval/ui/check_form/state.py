"""What the form holds from one run of the page to the next, and the version that it is an edit of."""

from typing import NamedTuple

import streamlit as st

from xval.core.checks import Options, Version
from xval.core.errors import InputError
from xval.ui import session
from xval.ui.check_form import pages
from xval.workflows.checking import examples
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing.editing import for_editing
from xval.workflows.workspace import Workspace

CLAIMS, DRAFT = "Claims", "Draft"


class Base(NamedTuple):
    """The version that the form is an edit of."""

    version: Version
    content: Submission

    @property
    def listed_claims(self) -> str:
        return "\n".join(" ".join(claim.split()) for claim in self.content.claims)


def version_being_edited(workspace: Workspace) -> Base | None:
    """It is in the link, so that a reload fills the form again, and in the session, for coming back."""
    state = st.session_state
    if state.pop("edit_saved", False):
        _reset()
    version_id = session.number_in_link("edit") or state.get("editing")
    if not version_id:
        return None
    try:
        base = Base(*for_editing(workspace, version_id))
    except InputError:
        state.pop("editing", None)  # the text stays, and can be checked anew
        st.query_params.pop("edit", None)
        raise
    if state.get("editing") != version_id:
        _fill(base.version.options, base.version.draft_text, base.listed_claims, base.version.source_hashes)
        state["sources_shown"] = base.content.sources
    state["editing"], st.query_params["edit"] = version_id, str(version_id)
    return base


def note_saved() -> None:
    """After an edit the form starts empty, so that its text cannot become a second check by mistake."""
    st.session_state["edit_saved"] = bool(st.session_state.pop("editing", None))


def clear() -> None:
    _reset()
    st.query_params.pop("edit", None)


def start_with_draft(draft: str) -> None:
    if st.session_state.pop("edit_saved", False) or "editing" in st.session_state:
        _reset()
    st.session_state.update(mode=DRAFT, draft=draft)


def pasted_keys() -> list[str]:
    """Of the fields for pasted sources."""
    return ["source", *(f"source-{n}" for n in range(2, st.session_state.get("pasted_texts", 1) + 1))]


def add_pasted_text() -> None:
    st.session_state["pasted_texts"] = len(pasted_keys()) + 1


def _reset() -> None:
    _fill(Options(), None, "", [])
    st.session_state.pop("editing", None)


def _fill(options: Options, draft: str | None, claims: str, picked: list[str]) -> None:
    st.session_state.update(
        mode=CLAIMS if draft is None else DRAFT,
        draft=draft or "",
        claims=claims,
        picked=picked,
        source_names={},
        checkers=",".join(options.checkers),
        mask_terms=", ".join(options.mask_terms),
        **options.model_dump(include={"high_risk", "confidential", "author"}),
    )
    for key in pasted_keys():
        st.session_state.update({key: "", f"secret-{key}": False})
    st.session_state["pasted_texts"] = 1
    pages.forget()


def load_example(language: str) -> None:
    st.session_state.update(examples.example(language)._asdict(), picked=[])
