"""One module a provider. Each is imported on first use, since an SDK takes over a second to load."""

import logging
import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Protocol, runtime_checkable

from xval.checkers.messages import Prompt, Reply


class Client(Protocol):
    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        """One try. It raises the SDK's own errors, which `failures.reply_to_error` reads."""


@runtime_checkable
class BatchClient(Protocol):
    def submit(self, model: str, prompts: Mapping[str, Prompt]) -> str:
        """Start a batch of prompts by id, and return the batch's id."""

    def collect(self, batch_id: str) -> dict[str, Reply] | None:
        """The replies by id, without errored and expired items. None while the batch is running."""


@dataclass(frozen=True)
class Provider:
    name: str
    company: str
    price_list: str
    key_variable: str
    url_variable: str
    # From this size of prefix on, one small request goes first so that the rest read it from the
    # cache. Gemini's cache is best effort, so the wait pays only with a long source.
    warm_from_tokens: int

    @property
    def endpoint(self) -> str:
        return os.environ.get(self.url_variable, "")


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("gemini", "Google", "google", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", 8_000),
        Provider("claude", "Anthropic", "anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", 1_024),
        Provider("openai", "OpenAI", "openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", 1_024),
    )
}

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
