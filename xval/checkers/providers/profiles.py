"""Each provider's ways, as one record in profiles.toml."""

import os
import re
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from xval.core.checks import Author


class TokenSizes(NamedTuple):
    """The bytes of UTF-8 that a token holds."""

    prose: float = 4.2  # in Latin letters
    other_scripts: float = 4.0
    figures: float = 1.2  # digits, and the marks and spaces between them


@dataclass(frozen=True, kw_only=True)
class Provider:
    name: str  # of its module, and in a checker's spec
    label: str
    company: str  # as genai-prices names it too
    author: Author  # what its models count as when they have written a draft
    console: str  # where an account's limits are raised
    key_variable: str
    url_variable: str
    token_sizes: TokenSizes = field(default_factory=TokenSizes)
    # The prompt cache
    cache_from_tokens: int = 1_024
    cache_seconds: int = 300  # since a prefix was last used
    cache_is_sure: bool = True  # else a prefix that was just sent may be charged in full again
    # From this size of prefix on, one small request goes first so that the rest read it from the
    # cache. Gemini's cache is best effort, so the wait pays only with a long source.
    warm_from_tokens: int = 1_024
    plan_variable: str = ""  # set where the company may read what is sent on an unpaid plan
    limit_headers: tuple[str, str] = ("", "")  # those that name the requests and the tokens a minute
    counts_cached_tokens: bool = True  # against the limit on tokens
    # Patterns for the start of a model's id
    effort_models: str = ""  # take a level of reasoning effort
    breakpoint_models: str = "(?!)"  # share a cached prefix only where its end is marked
    own_models: str = ""  # any other, at an address of one's own, is on a local server
    # A local server
    is_local: bool = False
    concurrency: int | None = None  # in place of the setting's default

    @property
    def endpoint(self) -> str:
        return os.environ.get(self.url_variable, "")

    @property
    def needs_key(self) -> bool:
        return not (self.own_models and self.endpoint)

    def serving(self, model: str) -> "Provider":
        if self.endpoint and not re.match(self.own_models, model):
            # Most read one request at a time, and the rest would use up their deadline in its queue.
            return replace(self, label=model, console=self.endpoint, is_local=True, concurrency=2)
        return self

    def takes_effort(self, model: str) -> bool:
        return bool(re.match(self.effort_models, model))

    def takes_breakpoints(self, model: str) -> bool:
        return bool(re.match(self.breakpoint_models, model))


_RECORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
PROVIDERS = {
    name: TypeAdapter(Provider).validate_python({"name": name, **ways}) for name, ways in _RECORDS.items()
}
