"""A run: one set of claims, or one version of a draft, checked against one set of sources."""

from enum import StrEnum

from pydantic import BaseModel

from xval.core.verdicts import Worded


class RunState(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"  # stopped by the spending limit, a missing key or an error
    CANCELLED = "cancelled"
    DONE = "done"


class Author(Worded):
    """Who wrote a draft. A model's code is the name of its family's checker."""

    PERSON = "person", "A person"
    CLAUDE = "claude", "Claude"
    GEMINI = "gemini", "Gemini"
    GPT = "openai", "GPT"


class RunOptions(BaseModel):
    checkers: list[str] = []  # "name" or "name:model"; empty for the default pair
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
