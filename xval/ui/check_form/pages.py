"""What has been fetched for the form. It is kept in the session, apart from any widget, until the form is cleared."""

from dataclasses import dataclass, field

import streamlit as st

from xval.core.citing.addresses import page_key
from xval.core.source import Source
from xval.ui import progress, text
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import Outcome, fetch_all, site_of
from xval.workflows.workspace import Workspace


@dataclass
class Pages:
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by citation key, with the editor's copies
    described: dict[str, Source] = field(default_factory=dict)  # by hash, with the editor's details
    drafts: dict[str, Source] = field(default_factory=dict)  # by address
    warned_of: set[str] = field(default_factory=set)  # the sites that a confidential check's notice has named

    @property
    def as_described(self) -> dict[str, Outcome]:
        return {
            key: self.described.get(outcome.hash, outcome) if isinstance(outcome, Source) else outcome
            for key, outcome in self.outcomes.items()
        }

    def warn(self, workspace: Workspace, given: Submission, addresses: list[str]) -> None:
        """For a confidential check, names the sites that a button on the screen would contact."""
        if warning := links.exposure(workspace, given, addresses):
            text.notice(str(warning), "warning")
            self.warned_of.update(map(site_of, addresses))

    def may_fetch(self, workspace: Workspace, given: Submission, addresses: list[str]) -> bool:
        """A confidential check fetches nothing before its notice has been on the screen."""
        return not links.exposure(
            workspace, given, [a for a in addresses if site_of(a) not in self.warned_of]
        )

    def fetch(self, addresses: list[str]) -> None:
        """Each page is kept as it arrives, so that an interruption loses only those under way."""
        with progress.bar() as report:
            fetch_all(addresses, report, keep=lambda address, outcome: self.keep(page_key(address), outcome))

    def keep(self, key: str, outcome: Outcome) -> None:
        if isinstance(outcome, Source):
            self.described.pop(outcome.hash, None)
        self.outcomes[key] = outcome


def kept() -> Pages:
    pages: Pages = st.session_state.setdefault("pages", Pages())
    return pages


def forget() -> None:
    st.session_state.pop("pages", None)
