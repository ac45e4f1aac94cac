"""Where a colleague has changed the same sentence: both wordings side by side, for the editor to choose."""

from dataclasses import replace

import streamlit as st

from xval.core.markup import differences, table
from xval.core.merging import Conflict, ConflictError
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import Workspace

_THEIRS, _MINE = "Keep my colleague's", "Keep mine"


def prepare_with_choices(workspace: Workspace, submission: Submission) -> Prepared:
    """Like `prepare`. It raises `ConflictError` only while a choice is still open."""
    try:
        return prepare(workspace, submission)
    except ConflictError as error:
        asked = {conflict: _ask(conflict) for conflict in dict.fromkeys(error.conflicts)}
    choices = {conflict: words for conflict, words in asked.items() if words is not None}
    return prepare(workspace, replace(submission, choices=choices))


def _ask(conflict: Conflict) -> str | None:
    before, theirs, mine = conflict
    cells = [
        differences(before, before),
        *(differences(words, before) or "<i>deleted</i>" for words in (theirs, mine)),
    ]
    with st.container(border=True):
        st.html(table(["When you began", "Your colleague's", "Yours"], [cells]))
        choice = st.radio(
            "Which wording stays?", [_THEIRS, _MINE], None, key=f"conflict-{hash(conflict)}", horizontal=True
        )
    return {_THEIRS: theirs, _MINE: mine}.get(choice or "")
