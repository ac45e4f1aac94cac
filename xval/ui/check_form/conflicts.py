"""Where a colleague has changed the same sentence: both wordings side by side, for the editor to choose."""

from dataclasses import replace

import streamlit as st

from xval.core.editing.merging import Conflict, ConflictError
from xval.core.text.markup import differences, escape, table
from xval.core.translation import say, to_say
from xval.ui.choices import relabel
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import Workspace

_CHOICES = {"theirs": to_say("Keep my colleague's"), "mine": to_say("Keep mine")}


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
    deleted, key = escape(say("deleted")), f"conflict-{hash(conflict)}"
    cells = [
        differences(before, before),
        *(differences(words, before) or f"<i>{deleted}</i>" for words in (theirs, mine)),
    ]
    with st.container(border=True):
        st.html(table([say("When you began"), say("Your colleague's"), say("Yours")], [cells]))
        relabel(key)
        choice = st.radio(
            say("Which wording stays?"),
            _CHOICES,
            None,
            lambda each: say(_CHOICES[each]),
            key,
            horizontal=True,
        )
    return {"theirs": theirs, "mine": mine}.get(choice or "")
