"""Gemini, through Google's Interactions API, and its Batch API for bulk work."""

import gc
from collections.abc import Container, Mapping
from datetime import datetime
from itertools import count
from typing import Any

from google import genai
from google.genai import types

from xval.checkers.messages import Problem, Prompt, Reply, Tokens
from xval.checkers.providers import PROVIDERS, deadline
from xval.checkers.providers.failures import SAFETY_CODES
from xval.core.verdicts import Failure

_PROFILE = PROVIDERS["gemini"]
_UNFINISHED = {
    "incomplete": Failure.CUT_OFF,
    "requires_continuation": Failure.CUT_OFF,
    "budget_exceeded": Failure.CUT_OFF,
}
_BATCH_ENDS = ("SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED")
_REQUESTS_A_FULL_SWEEP = 20


class Client:
    def __init__(self, key: str, endpoint: str | None) -> None:
        options = types.HttpOptions(
            base_url=endpoint,
            timeout=120_000,
            retry_options=types.HttpRetryOptions(attempts=1),
            client_args={"event_hooks": deadline.HOOKS},
        )
        self._sdk = genai.Client(api_key=key, vertexai=False, http_options=options)
        self._interactions = self._sdk.interactions
        self._requests = count(1)

    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        interaction: Any = self._interactions.create(
            model=model,
            system_instruction=prompt.system,
            input=[{"type": "text", "text": text} for text in prompt.texts],
            response_format={
                "type": "text",
                "mime_type": "application/json",
                "schema": prompt.schema.model_json_schema(),
            },
            generation_config={"thinking_level": prompt.effort, "max_output_tokens": prompt.max_tokens},
            store=False,  # or Google keeps the prompt
            automatic_continuation=False,
            timeout=timeout,
        )
        # The SDK leaves megabytes of validators behind at each request, which Python does not count. Those of
        # requests that overlap outlive a quick sweep, and a full one is too slow to follow each request.
        gc.collect(1 if next(self._requests) % _REQUESTS_A_FULL_SWEEP else 2)
        usage = interaction.usage.model_dump(exclude_none=True) if interaction.usage else {}
        return Reply(
            text=interaction.output_text or "",
            problem=_problem(interaction),
            model=interaction.model or "",
            request_id=interaction.id or "",
            tokens=Tokens(
                usage.get("total_input_tokens", 0),
                usage.get("total_output_tokens", 0) + usage.get("total_thought_tokens", 0),
                usage.get("total_cached_tokens", 0),
            ),
        )

    def submit(self, model: str, name: str, prompts: Mapping[str, Prompt]) -> str:
        requests: Any = [
            {
                "metadata": {"key": key},
                "contents": [{"role": "user", "parts": [{"text": text} for text in prompt.texts]}],
                "config": {
                    "system_instruction": prompt.system,
                    "response_mime_type": "application/json",
                    "response_json_schema": prompt.schema.model_json_schema(),
                    "max_output_tokens": prompt.max_tokens,
                    "thinking_config": {"thinking_level": prompt.effort}
                    if _PROFILE.takes_effort(model)
                    else None,
                },
            }
            for key, prompt in prompts.items()
        ]
        return str(self._sdk.batches.create(model=model, src=requests, config={"display_name": name}).name)

    def find(self, name: str, size: int, since: datetime, others: Container[str]) -> str | None:
        latest = self._sdk.batches.list(config={"page_size": 100}).page
        return next((job.name for job in latest if job.display_name == name), None)

    def collect(self, batch_id: str) -> dict[str, Reply] | None:
        job = self._sdk.batches.get(name=batch_id)
        if not (job.state and job.state.name.endswith(_BATCH_ENDS)):
            return None
        items = (job.dest and job.dest.inlined_responses) or []
        return {
            item.metadata["key"]: _batch_reply(item.response)
            for item in items
            if item.response and item.metadata
        }


def _problem(interaction: Any) -> Problem | None:
    if interaction.status == "completed":
        return None
    if blocked := [
        error.code for error in interaction.errors or [] if str(error.code).lower() in SAFETY_CODES
    ]:
        return Problem(Failure.REFUSAL, blocked[0])
    return Problem(_UNFINISHED.get(interaction.status, Failure.SERVER_ERROR), f"status {interaction.status}")


def _batch_reply(response: types.GenerateContentResponse) -> Reply:
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    finished = response.candidates and response.candidates[0].finish_reason == types.FinishReason.STOP
    return Reply(
        text=response.text or "",
        problem=None if finished else Problem(Failure.CUT_OFF),
        model=response.model_version or "",
        request_id=response.response_id or "",
        tokens=Tokens(
            usage.prompt_token_count or 0,
            (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
            usage.cached_content_token_count or 0,
        ),
    )
