"""Claude, through Anthropic's Messages and Message Batches APIs."""

from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import anthropic
from anthropic.types import Message

from xval.checkers.messages import Problem, Prompt, Reply, Tokens
from xval.checkers.providers import PROVIDERS, deadline
from xval.checkers.providers.limits import limits_in
from xval.core.verdicts import Failure

_PROFILE = PROVIDERS["claude"]
_CLOCKS_DIFFER = timedelta(minutes=2)
_STOPS = {
    "max_tokens": Failure.CUT_OFF,
    "model_context_window_exceeded": Failure.SMALL_CONTEXT,
    "refusal": Failure.REFUSAL,
}


class Client:
    def __init__(self, key: str, endpoint: str | None) -> None:
        http = anthropic.DefaultHttpxClient(event_hooks=deadline.HOOKS)
        self._sdk = anthropic.Anthropic(
            api_key=key, base_url=endpoint, max_retries=0, timeout=120, http_client=http
        )
        self._messages = self._sdk.messages

    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        raw = self._messages.with_raw_response.create(**_parameters(model, prompt), timeout=timeout)
        return replace(_reply(raw.parse()), limits=limits_in(_PROFILE, raw.headers))

    def submit(self, model: str, name: str, prompts: Mapping[str, Prompt]) -> str:
        requests: Any = [
            {"custom_id": key, "params": _parameters(model, prompt)} for key, prompt in prompts.items()
        ]
        return self._messages.batches.create(requests=requests).id

    def find(self, name: str, size: int, since: datetime, others: Container[str]) -> str | None:
        """These batches have no names. A wrong guess does no harm, since results are matched by their own ids."""
        likely = [
            batch
            for batch in self._messages.batches.list(limit=100).data
            if batch.id not in others
            and abs(batch.created_at - since) < _CLOCKS_DIFFER
            and sum(batch.request_counts.model_dump().values()) == size
        ]
        return min(likely, key=lambda batch: abs(batch.created_at - since)).id if likely else None

    def collect(self, batch_id: str) -> dict[str, Reply] | None:
        if self._messages.batches.retrieve(batch_id).processing_status != "ended":
            return None
        results = self._messages.batches.results(batch_id)
        return {
            item.custom_id: _reply(item.result.message) for item in results if item.result.type == "succeeded"
        }


def _parameters(model: str, prompt: Prompt) -> dict[str, Any]:
    content: list[dict[str, Any]] = [{"type": "text", "text": text} for text in prompt.texts]
    if prompt.prefix and prompt.shares_prefix:
        content[0]["cache_control"] = {"type": "ephemeral"}
    output: dict[str, Any] = {
        "format": {"type": "json_schema", "schema": anthropic.transform_schema(prompt.schema)}
    }
    if _PROFILE.takes_effort(model):
        output["effort"] = prompt.effort
    return {
        "model": model,
        "max_tokens": prompt.max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": content}],
        "output_config": output,
    }


def _reply(message: Message) -> Reply:
    usage, stop = message.usage, str(message.stop_reason)
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return Reply(
        text="".join(block.text for block in message.content if block.type == "text"),
        problem=None
        if stop == "end_turn"
        else Problem(_STOPS.get(stop, Failure.INVALID), f"stop reason {stop}"),
        model=message.model or "",
        request_id=getattr(message, "_request_id", None) or "",
        tokens=Tokens(usage.input_tokens + read + written, usage.output_tokens, read, written),
    )
