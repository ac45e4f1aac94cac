"""GPT, and any server that speaks OpenAI's chat completions."""

from typing import Any

import openai

from xval.checkers.messages import Problem, Prompt, Reply, Tokens
from xval.checkers.providers import PROVIDERS, context, deadline
from xval.checkers.providers.limits import limits_in
from xval.core.verdicts import Failure

_PROFILE = PROVIDERS["openai"]
_STOPS = {"length": Failure.CUT_OFF, "content_filter": Failure.REFUSAL}
_OLLAMA = "fp_ollama"


class Client:
    def __init__(self, key: str, endpoint: str | None) -> None:
        http = openai.DefaultHttpxClient(event_hooks=deadline.HOOKS)
        self._sdk = openai.OpenAI(api_key=key, base_url=endpoint, max_retries=0, http_client=http)
        self._completions = self._sdk.chat.completions

    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        raw = self._completions.with_raw_response.create(**_parameters(model, prompt), timeout=timeout)
        completion = raw.parse()
        choice, usage = completion.choices[0], completion.usage
        failure = Failure.REFUSAL if choice.message.refusal else _STOPS.get(choice.finish_reason)
        details = usage and usage.prompt_tokens_details
        cached = (details.cached_tokens or 0, details.cache_write_tokens or 0) if details else (0, 0)
        tokens = Tokens(usage.prompt_tokens, usage.completion_tokens, *cached) if usage else Tokens()
        if completion.system_fingerprint == _OLLAMA and self._ollama_overflowed(model, prompt, tokens):
            failure = Failure.SMALL_CONTEXT
        if usage and _PROFILE.serving(model).is_local:
            ran_out = failure == Failure.CUT_OFF and tokens.output < prompt.max_tokens  # of context, then
            if ran_out or context.fell_short(prompt, tokens):
                failure = Failure.SMALL_CONTEXT
        return Reply(
            text=choice.message.content or "",
            problem=Problem(failure) if failure else None,
            model=completion.model or "",
            request_id=completion._request_id or "",
            tokens=tokens,
            limits=limits_in(_PROFILE, raw.headers),
        )

    def _ollama_overflowed(self, model: str, prompt: Prompt, tokens: Tokens) -> bool:
        """It also makes room for a reply that outgrows the context, by forgetting the prompt's beginning."""
        size = self._ollama_context(model)
        if size and tokens.input + tokens.output >= size:
            return True
        return context.may_lack_sources(prompt, tokens, size or context.OLLAMA_DEFAULT)

    def _ollama_context(self, model: str) -> int | None:
        """None from an old version, or behind a proxy that passes only OpenAI's paths."""
        try:
            running: Any = self._sdk.get(str(self._sdk.base_url.join("../api/ps")), cast_to=object)
            sizes = {one["name"].removesuffix(":latest"): one["context_length"] for one in running["models"]}
            return int(sizes[model.removesuffix(":latest")])
        except (openai.APIError, KeyError, TypeError):
            return None


def _parameters(model: str, prompt: Prompt) -> dict[str, Any]:
    schema: Any = openai.pydantic_function_tool(prompt.schema)["function"]["parameters"]  # in strict form
    for definition in [schema, *schema.get("$defs", {}).values()]:
        for field in definition.get("properties", {}).values():
            field.pop("default", None)
    content: list[dict[str, Any]] = [{"type": "text", "text": text} for text in prompt.texts]
    parameters: dict[str, Any] = {
        "model": model,
        "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": content}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        },
        "max_completion_tokens": prompt.max_tokens,
        "store": False,
    }
    if _PROFILE.takes_effort(model):
        parameters["reasoning_effort"] = prompt.effort
    if _PROFILE.takes_breakpoints(model) and prompt.prefix:
        parameters["prompt_cache_options"] = {"mode": "explicit"}
        if prompt.shares_prefix:
            content[0]["prompt_cache_breakpoint"] = {"mode": "explicit"}
    if _PROFILE.serving(model).is_local:
        parameters["max_tokens"] = prompt.max_tokens  # Ollama knows only the older name
    return parameters
