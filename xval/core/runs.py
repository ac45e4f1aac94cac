"""A run: one set of claims, or one version of a draft, checked against one set of sources."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from xval.core.verdicts import Worded

# Checkers, each as "name" or "name:model", in a list or separated by commas. Empty means the default pair.
CheckerSpecs = Annotated[
    list[str],
    BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given),
]


class RunState(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"  # stopped by the spending limit, a missing key or an error
    CANCELLED = "cancelled"
    DONE = "done"


class Author(Worded):
    """Who wrote a draft."""

    PERSON = "person", "A person"
    CLAUDE = "claude", "Claude"
    GEMINI = "gemini", "Gemini"
    GPT = "gpt", "GPT"


class RunOptions(BaseModel, extra="forbid"):
    checkers: CheckerSpecs = []
    high_risk: bool = False
    confidential: bool = False
    mask_terms: list[str] = []
    economy: bool | None = None  # None follows the settings
    batch: bool = False
    author: Author = Author.PERSON
    example: bool = False


class Run(BaseModel):
    id: int
    created_at: str
    owner: str
    title: str
    options: RunOptions
    state: RunState
    progress: str  # what the run is doing, or why it waits
    confidential: bool
    source_hashes: list[str]
    draft_id: int | None
    version: int | None
    draft_text: str | None
    draft_unread_pages: list[int]
    superseded: bool
    extracted: bool
    unread_vouched_by: str
    notes: list[str]

    @property
    def purpose(self) -> str:
        """What its requests are booked to."""
        return f"run-{self.id}"


class SignOff(BaseModel):
    name: str
    at: str
    text_hash: str
    void: bool  # the text, a source or a decision has changed since
