"""A check: a draft or a list of claims with its sources and options, in versions that never change."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator

from xval.core.cases import Claim
from xval.core.citing.citations import Cite
from xval.core.notices import Notice
from xval.core.source import Source, Span
from xval.core.translation import to_say
from xval.core.verdicts import Worded

# Checkers, each as "name" or "name:model", in a list or separated by commas. Empty means the default pair.
CheckerSpecs = Annotated[
    list[str],
    BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given),
]


class RunState(StrEnum):
    """How far the checkers are with a version."""

    RUNNING = "running"
    WAITING = "waiting"  # stopped by the spending limit, a missing key or an error
    CANCELLED = "cancelled"
    DONE = "done"


class Author(Worded):
    """Who wrote a draft."""

    PERSON = "person", to_say("A person")
    CLAUDE = "claude", "Claude"
    GEMINI = "gemini", "Gemini"
    GPT = "gpt", "GPT"


class Options(BaseModel, extra="forbid"):
    """As the editor chose them."""

    checkers: CheckerSpecs = []
    high_risk: bool = False
    confidential: bool = False
    mask_terms: Annotated[list[str], AfterValidator(lambda terms: sorted(set(terms)))] = []
    economy: bool | None = None  # None follows the settings
    batch: bool = False
    author: Author = Author.PERSON

    def after(self, earlier: "Options") -> "Options":
        """For a next version: what protected the earlier one stays, and so does what is not chosen anew."""
        return self.model_copy(
            update={
                "checkers": self.checkers or earlier.checkers,
                "high_risk": self.high_risk or earlier.high_risk,
                "confidential": self.confidential or earlier.confidential,
                "mask_terms": sorted({*self.mask_terms, *earlier.mask_terms}),
                "author": self.author if "author" in self.model_fields_set else earlier.author,
            }
        )


class Entry(NamedTuple):
    """A claim as one version holds it."""

    id: int | None  # None until a new claim is stored
    claim: Claim
    span: Span | None = None  # of the sentence that it is, or stands under
    part_of: int | None = None
    split: bool = False  # format 1 had a model split it from its sentence, so it goes when that is reworded
    cites: tuple[Cite, ...] = ()
    # Only while it is being stored: the other claims whose words a split or a join gave it.
    draws_on: tuple[int, ...] = ()

    @property
    def is_sentence(self) -> bool:
        return self.span is not None and self.part_of is None


class Version(BaseModel):
    # Of its check
    check_id: int
    owner: str
    private_to: str | None  # who made the check confidential
    marked: bool  # it is confidential by a mark, so its own wording is kept secret too
    latest_id: int

    id: int
    number: int
    created_at: str
    person: str
    name: str
    title: str
    draft_text: str | None  # None for a list of claims
    draft_unread_pages: list[int]
    citations: list[Cite]  # each page or note that the draft cites, once
    source_hashes: list[str]
    options: Options
    private: bool  # it was confidential from the start
    checkers: list[str]  # who judges, each as "name:model"
    economy: bool
    setup: str  # a digest of what else shapes the answers
    notes: list[Notice]
    confidential: bool

    state: RunState
    progress: Notice | None  # what the checkers are doing, or why they wait

    @property
    def superseded(self) -> bool:
        return self.id != self.latest_id

    @property
    def described_by(self) -> str | None:
        """Whose private titles and details its sources have. None for the ones that everyone sees."""
        return self.private_to if self.private else None

    @property
    def purpose(self) -> str:
        """What its requests are booked to."""
        return f"run-{self.id}"


def text_hash(draft_text: str | None, claims: Sequence[str]) -> str:
    """Tells when the same draft, or else the same list of claims, is handed in again."""
    return Source(json.dumps(list(claims)) if draft_text is None else draft_text).hash
