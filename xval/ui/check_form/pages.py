"""What has been fetched for the form. It is kept in the session, apart from any widget, until the form is cleared."""

from dataclasses import dataclass, field

import streamlit as st

from xval.core.source import Source
from xval.workflows.fetching.snapshots import Outcome


@dataclass
class Pages:
    outcomes: dict[str, Outcome] = field(
        default_factory=dict
    )  # by citation key, with the editor's own copies
    described: dict[str, Source] = field(
        default_factory=dict
    )  # by hash, with the details that the editor gave
    drafts: dict[str, Source] = field(default_factory=dict)  # by address
    warned_of: set[str] = field(default_factory=set)  # the sites that a confidential check's notice has named

    @property
    def as_described(self) -> dict[str, Outcome]:
        return {
            key: self.described.get(outcome.hash, outcome) if isinstance(outcome, Source) else outcome
            for key, outcome in self.outcomes.items()
        }

    def keep(self, key: str, outcome: Outcome) -> None:
        if isinstance(outcome, Source):
            self.described.pop(outcome.hash, None)
        self.outcomes[key] = outcome


def kept() -> Pages:
    pages: Pages = st.session_state.setdefault("pages", Pages())
    return pages


def forget() -> None:
    st.session_state.pop("pages", None)
