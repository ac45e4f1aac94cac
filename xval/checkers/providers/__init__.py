"""A module for each provider's API, imported on first use since SDKs load slowly."""

import logging
import threading
from collections.abc import Container, Mapping
from datetime import datetime
from functools import lru_cache
from importlib import import_module
from typing import Protocol, runtime_checkable

from xval.checkers.messages import Prompt, Reply
from xval.checkers.providers.profiles import PROVIDERS as PROVIDERS
from xval.checkers.providers.profiles import Provider as Provider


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
