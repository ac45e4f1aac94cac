"""A record of each provider's ways, and a module for its API, imported on first use since SDKs load slowly."""

import logging
import os
import re
import threading
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple, Protocol, runtime_checkable

from xval.checkers.messages import Prompt, Reply
from xval.core.checks import Author


class Client(Protocol):
    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        """One try. It raises the SDK's own errors, which `failures.reply_to_error` reads."""


@runtime_checkable
class BatchClient(Protocol):
    def submit(self, model: str, name: str, prompts: Mapping[str, Prompt]) -> str:
        """Start a batch of prompts by id, and return the batch's id."""

    def find(self, name: str, size: int, since: datetime, others: Container[str]) -> str | None:
        """The id of a batch whose submission was never confirmed, if it did arrive."""

    def collect(self, batch_id: str) -> dict[str, Reply] | None:
        """The replies by id, without errored and expired items. None while the batch is running."""


class TokenSizes(NamedTuple):
    """The bytes of UTF-8 that a token holds."""

    prose: float = 4.2  # in Latin letters
    other_scripts: float = 4.0
    figures: float = 1.2  # digits, and the marks and spaces between them


@dataclass(frozen=True, kw_only=True)
class Provider:
    name: str  # of its module, and in a checker's spec
    label: str
    company: str
    author: Author  # what its models count as when they have written a draft
    console: str  # where an account's limits are raised
    price_list: str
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
            return replace(self, label="The model server", is_local=True, concurrency=2)
        return self

    def takes_effort(self, model: str) -> bool:
        return bool(re.match(self.effort_models, model))

    def takes_breakpoints(self, model: str) -> bool:
        return bool(re.match(self.breakpoint_models, model))


GEMINI = Provider(
    name="gemini",
    label="Gemini",
    company="Google",
    author=Author.GEMINI,
    console="aistudio.google.com",
    price_list="google",
    key_variable="GEMINI_API_KEY",
    url_variable="GOOGLE_GEMINI_BASE_URL",
    cache_from_tokens=4_096,
    cache_is_sure=False,
    warm_from_tokens=8_000,
    plan_variable="XVAL_GEMINI_PLAN",
    effort_models="(?!gemini-2)",  # in a batch; the Interactions API takes it for all
)
CLAUDE = Provider(
    name="claude",
    label="Claude",
    company="Anthropic",
    author=Author.CLAUDE,
    console="platform.claude.com",
    price_list="anthropic",
    key_variable="ANTHROPIC_API_KEY",
    url_variable="ANTHROPIC_BASE_URL",
    token_sizes=TokenSizes(2.8, 2.3, 1.1),
    limit_headers=("anthropic-ratelimit-requests-limit", "anthropic-ratelimit-input-tokens-limit"),
    counts_cached_tokens=False,
    effort_models="(?!claude-(haiku-4|sonnet-4-5|3))",
)
OPENAI = Provider(
    name="openai",
    label="OpenAI",
    company="OpenAI",
    author=Author.GPT,
    console="platform.openai.com",
    price_list="openai",
    key_variable="OPENAI_API_KEY",
    url_variable="OPENAI_BASE_URL",
    limit_headers=("x-ratelimit-limit-requests", "x-ratelimit-limit-tokens"),
    effort_models="gpt-[5-9]|o[34]",
    breakpoint_models=r"gpt-(5\.[6-9]|[6-9])",
    own_models=r"gpt-\d|o\d|chatgpt",
)
PROVIDERS = {provider.name: provider for provider in (GEMINI, CLAUDE, OPENAI)}

# At debug level the SDKs log whole requests, and a program that embeds xval may well run at that level.
for _logger in ("anthropic._base_client", "openai._base_client", "google_genai", "google.genai"):
    logging.getLogger(_logger).setLevel(logging.INFO)

_loading = threading.Lock()  # the SDKs share dependencies that two threads must not import at once


def client_for(provider: Provider, key: str) -> Client:
    with _loading:
        return _client(provider.name, key, provider.endpoint)


@lru_cache(maxsize=32)
def _client(name: str, key: str, endpoint: str) -> Client:
    client: Client = import_module(f"{__name__}.{name}").Client(key, endpoint or None)
    return client
