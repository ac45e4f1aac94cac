"""What passes between the engine and a provider."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel

from xval.core.source import Excerpt, Source
from xval.core.translation import to_say
from xval.core.verdicts import Failure, Worded


class Problem(NamedTuple):
    failure: Failure
    detail: str = ""


class Feedback(NamedTuple):
    """A model's own reply, and what was wrong with it."""

    reply: str
    errors: Sequence[str]


@dataclass(frozen=True)
class Request:
    """What the engine wants to ask, still unmasked. Only the gateway turns it into a `Prompt`."""

    instructions: str
    schema: type[BaseModel]
    data: Any = field(repr=False)  # sent as JSON, in the last block
    sources: Sequence[Source] = ()
    excerpts: Sequence[Excerpt] = ()
    feedback: Feedback | None = field(default=None, repr=False)
    effort: int = 0  # 0 to 2: low, medium, high
    max_tokens: int = 4_000
    shares_prefix: bool = True  # with other requests, so that it is worth the price of caching it

    @property
    def texts(self) -> Iterator[str]:
        """The claims or the question, and whatever else its data says."""
        pending = [self.data]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                yield item
            elif isinstance(item, dict | list):
                pending += item.values() if isinstance(item, dict) else item


@dataclass(frozen=True)
class Prompt:
    """Exactly what leaves the machine. `system` and `prefix` repeat across requests and can be cached."""

    system: str
    prefix: str = field(repr=False)
    blocks: tuple[str, ...] = field(repr=False)
    schema: type[BaseModel]
    effort: str
    max_tokens: int
    shares_prefix: bool = True

    @property
    def texts(self) -> list[str]:
        """The user's turn."""
        return [text for text in (self.prefix, *self.blocks) if text]


class Tokens(NamedTuple):
    """`input` includes the tokens read from and written to the provider's cache."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Unit(Worded):
    REQUESTS = "requests", to_say("{limit:,} requests a minute")
    TOKENS = "tokens", to_say("{limit:,} tokens a minute")
    DAILY_REQUESTS = "daily_requests", to_say("{limit:,} requests a day")
    DAILY_TOKENS = "daily_tokens", to_say("{limit:,} tokens a day")


@dataclass(frozen=True)
class Limits:
    """What one answer says about the account."""

    named: Mapping[Unit, int] = field(default_factory=dict)
    reached: Unit | None = None
    wait: float = 0  # seconds
    unpaid: bool = False


@dataclass(frozen=True)
class Reply:
    text: str = field(default="", repr=False)
    problem: Problem | None = None
    model: str = ""
    request_id: str = ""
    tokens: Tokens = field(default_factory=Tokens)
    limits: Limits = Limits()
    unseen: bool = False  # it timed out after it was sent, so the provider may charge for it


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
