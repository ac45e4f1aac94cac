"""The draft or the list of claims. The browser is sent the whole of it once, and then the claims that change."""

from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from xval.core.history.states import State, sentence_states, state_of
from xval.core.result import ClaimResult
from xval.core.text.markup import escape, line, marked_claim, marked_draft, marked_sentence
from xval.core.translation import say
from xval.workflows.checking.results import View


class _Sent(NamedTuple):
    id: str
    version_id: int
    claims: dict[int, tuple[ClaimResult, State]]


def update(view: View, held: str) -> dict[str, Any]:
    """`held` is the id of the last update that the browser says it has."""
    draft, claims = view.version.draft_text or "", view.result.claims
    rows = [(claim, state_of(claim)) for claim in claims if not claim.is_sentence]
    now = _Sent(
        uuid4().hex, view.version.id, {c.id: (c, state) for c, state in [*sentence_states(claims), *rows]}
    )
    before: _Sent | None = st.session_state.get("story_sent")
    st.session_state["story_sent"] = now
    if before and (before.id, before.version_id) == (held, now.version_id):
        changed = [entry for id, entry in now.claims.items() if entry != before.claims[id]]
        return {
            "id": now.id,
            "after": held,
            "changes": {c.id: _pieces(draft, c, state) for c, state in changed},
        }

    whole = "".join(_row(*row) for row in rows)
    if draft:
        added = whole and line(say("Added claims"), "minor added") + whole
        whole = f'<article class="draft">{marked_draft(draft, claims)}</article>{added}'
    return {"id": now.id, "whole": whole, "changes": {}}


def _pieces(draft: str, claim: ClaimResult, state: State) -> list[str]:
    if claim.is_sentence:
        return [words for _, words in marked_sentence(draft, claim, state)]
    return [_row(claim, state)]


def _row(claim: ClaimResult, state: State) -> str:
    attributes = f'class="row {state}" data-claim="{claim.id}" data-sign="{state.sign}"'
    words = marked_claim(claim, claim.claim)
    return f'<div {attributes} title="{escape(state.words)}" tabindex="0"><span>{words}</span></div>'
