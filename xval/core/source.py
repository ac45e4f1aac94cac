"""A text that claims are checked against, and a stretch of one."""

import hashlib
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from xval.core.translation import say


class Span(NamedTuple):
    """Code points from `start` up to, and not including, `end`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or touch joined."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


class _ByName:
    """A program is given {"start": 3, "end": 9}, and not a pair."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import PlainSerializer  # each parser's process would take a third longer to start

        return PlainSerializer(Span._asdict).__get_pydantic_core_schema__(source, handler)


NamedSpan = Annotated[Span, _ByName()]


class LeftOut(StrEnum):
    """What a file holds that is not in its text."""

    PICTURES = "pictures"
    CHARTS = "charts"
    DIAGRAMS = "diagrams"
    EMBEDDED_FILES = "embedded_files"
    ATTACHMENTS = "attachments"
    MEDIA = "media"
    FRAMES = "frames"
    COMMENTS = "comments"
    HIDDEN_PARTS = "hidden_parts"
    STRUCK_TEXT = "struck_text"
    FORMULAS = "formulas"  # of a workbook, saved without their results


class Omission(NamedTuple):
    kind: LeftOut
    amount: int
    names: tuple[str, ...] = ()


class Cue(NamedTuple):
    """From `start` on, a transcript's words are this speaker's, at this time."""

    start: int
    seconds: float
    speaker: str = ""


@dataclass(frozen=True)
class Source:
    """A source's identity is the hash of its text. All else describes it."""

    text: str = field(repr=False)
    name: str = ""
    title: str = ""
    publisher: str = ""
    date: str = ""
    url: str = ""
    official: bool = False
    confidential: bool = False
    page_unit: str = "page"  # or "slide", or "sheet"
    page_starts: tuple[int, ...] = field(default=(), repr=False)
    unread_pages: tuple[int, ...] = ()
    headings: tuple[tuple[int, str], ...] = field(default=(), repr=False)  # (offset, heading), in order
    cues: tuple[Cue, ...] = field(default=(), repr=False)
    recognised: tuple[Span, ...] = field(
        default=(), repr=False
    )  # read from a picture, so digits may be wrong
    unsure_tables: tuple[Span, ...] = field(default=(), repr=False)  # a figure may stand in the wrong cell
    left_out: tuple[Omission, ...] = ()
    fetched_at: str = ""  # when `url` was fetched, in ISO 8601
    archived_at: str = ""  # when a web archive made the copy, if it is one
    maybe_partial: bool = False  # a web page that may be a wall, or a teaser that one has cut off
    # Known while the file is at hand, and not stored with the text:
    encoding: str = field(default="", compare=False)
    attachments: tuple["Source", ...] = field(default=(), repr=False, compare=False)
    pdf: bytes | None = field(default=None, repr=False, compare=False)
    # The hash of the text that was read from the file, and the file
    original: tuple[str, bytes] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @cached_property
    def wording(self) -> str:
        """A hash that is the same for a pasted and an uploaded copy, whatever their spacing and line ends."""
        return hashlib.sha256("".join(unicodedata.normalize("NFC", self.text).split()).encode()).hexdigest()

    @property
    def label(self) -> str:
        return self.title or self.name or say("Pasted text")

    @property
    def description(self) -> str:
        official = say("official") if self.official else ""
        return " · ".join(filter(None, [self.label, self.publisher, self.date, official, self.url]))

    def page_at(self, offset: int) -> int | None:
        """The page, slide or sheet, counted from 1. None where the source has no pages."""
        return bisect_right(self.page_starts, offset) or None


@dataclass(frozen=True)
class Excerpt:
    """A span together with its source: what a checker reads or quotes, and what a reviewer marks."""

    source: int  # a position among the sources that were checked
    start: int
    end: int
    source_hash: str = ""
    page: int | None = None

    @classmethod
    def of(cls, sources: Sequence[Source], position: int, span: Span) -> "Excerpt":
        return cls(position, *span, sources[position].hash, sources[position].page_at(span.start))

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)
