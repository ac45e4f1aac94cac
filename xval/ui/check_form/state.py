"""Which form a tab is on: a new check or an edit of a version, fresh or brought back."""

from typing import NamedTuple

import streamlit as st

from xval.core.checks import Options, Version
from xval.core.errors import InputError
from xval.core.translation import say
from xval.ui import session, text
from xval.ui.check_form import contents, keeping
from xval.ui.check_form.keeping import Keeping
from xval.workflows.checking import examples
from xval.workflows.checking.submission import Submission
from xval.workflows.checking.unsent import Form
from xval.workflows.reviewing.editing import for_editing
from xval.workflows.workspace import Workspace

_ASIDE_SHOWN = 3


class Base(NamedTuple):
    """The version that the form is an edit of."""

    version: Version
    content: Submission

    @property
    def listed_claims(self) -> str:
        return "\n".join(" ".join(claim.split()) for claim in self.content.claims)


def version_being_edited(workspace: Workspace) -> Base | None:
    """Opens the form that the link asks for, or else the one that this tab or this browser was on."""
    if st.session_state.pop("form_sent", False):
        clear()
    wanted, form = session.number_in_link("edit"), keeping.current()
    if form is None or wanted not in (None, form.editing):
        _open(workspace, wanted)
    return _base_of(workspace, keeping.current())


def _base_of(workspace: Workspace, form: Keeping | None) -> Base | None:
    if form is None or form.editing is None:
        return None
    try:
        base = Base(*for_editing(workspace, form.editing))
    except InputError:
        form.editing = None  # the text stays, and can be checked anew
        st.query_params.pop("edit", None)
        raise
    if st.session_state.get("sources_shown_for") is not form:
        st.session_state.update(sources_shown=base.content.sources, sources_shown_for=form)
    st.query_params["edit"] = str(base.version.id)
    return base


def note_saved(workspace: Workspace) -> None:
    """The form then starts empty, so that its text cannot become a second check by mistake."""
    _discard(workspace)
    st.session_state.update(form_sent=True, keeping=Keeping())


def clear() -> None:
    """Starts an empty form. What was in the last one is put aside."""
    st.session_state.pop("form_sent", None)
    contents.fill(Options())
    keeping.begin(Keeping())
    st.query_params.pop("edit", None)


def discard() -> None:
    _discard(session.workspace())
    clear()


def start_with_draft(draft: str, options: Options) -> None:
    clear()
    contents.fill(options, draft)


def load_example(language: str) -> None:
    clear()
    st.session_state.update(examples.example(language)._asdict())
    keeping.begin(Keeping(just_filled=True))


def offer_forms_put_aside(workspace: Workspace) -> None:
    for form in keeping.put_aside(workspace)[:_ASIDE_SHOWN]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.minor(
                say("An edit is not saved yet: “{words}”", words=form.label)
                if form.editing
                else say("Not checked yet: “{words}”", words=form.label)
            )
            st.button(
                say("Bring it back"), f"back-{form.token}", on_click=_bring_back, args=[form], type="tertiary"
            )
            st.button(
                say("Discard it"),
                f"discard-{form.token}",
                on_click=_discard_other,
                args=[form],
                type="tertiary",
            )


def _open(workspace: Workspace, version_id: int | None) -> None:
    base = Base(*for_editing(workspace, version_id)) if version_id else None
    check_id = base and base.version.check_id
    forms = [keeping.in_link(workspace), *keeping.put_aside(workspace)]
    if any(keeping.resume(workspace, form) for form in forms if form and form.check_id == check_id):
        return
    if base:
        version = base.version
        contents.fill(version.options, version.draft_text, base.listed_claims, tuple(version.source_hashes))
    else:
        contents.fill(Options())
    keeping.begin(Keeping(version_id, just_filled=bool(base)))


def _bring_back(form: Form) -> None:
    st.query_params.pop("edit", None)
    with text.errors_shown():
        keeping.resume(session.workspace(), form)


def _discard_other(form: Form) -> None:
    with text.errors_shown():
        keeping.discard(session.workspace(), form.token)


def _discard(workspace: Workspace) -> None:
    if (form := keeping.current()) and form.token:
        keeping.discard(workspace, form.token)
