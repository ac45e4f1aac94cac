"""GPT, and any server that speaks OpenAI's chat completions."""

from typing import Any

import openai

from xval.checkers.messages import Problem, Prompt, Reply, Tokens
from xval.core.verdicts import Failure

_REASONING_MODELS = ("gpt-5", "gpt-6", "o3", "o4")
_STOPS = {"length": Failure.CUT_OFF, "content_filter": Failure.REFUSAL}


class Client:
    def __init__(self, key: str, endpoint: str | None) -> None:
        self._completions = openai.OpenAI(api_key=key, base_url=endpoint, max_retries=0).chat.completions

    def send(self, model: str, prompt: Prompt, timeout: float) -> Reply:
        schema: Any = openai.pydantic_function_tool(prompt.schema)["function"]["parameters"]  # in strict form
        for definition in [schema, *schema.get("$defs", {}).values()]:
            for field in definition.get("properties", {}).values():
                field.pop("default", None)
        effort: Any = prompt.effort if model.startswith(_REASONING_MODELS) else openai.omit
        completion = self._completions.create(
            model=model,
            messages=[
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": [{"type": "text", "text": text} for text in prompt.texts]},
            ],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            reasoning_effort=effort,
            max_completion_tokens=prompt.max_tokens,
            store=False,
            timeout=timeout,
        )
        choice, usage = completion.choices[0], completion.usage
        failure = Failure.REFUSAL if choice.message.refusal else _STOPS.get(choice.finish_reason)
        details = usage and usage.prompt_tokens_details
        cached = (details.cached_tokens or 0, details.cache_write_tokens or 0) if details else (0, 0)
        return Reply(
            text=choice.message.content or "",
            problem=Problem(failure) if failure else None,
            model=completion.model or "",
            request_id=completion._request_id or "",
            tokens=Tokens(usage.prompt_tokens, usage.completion_tokens, *cached) if usage else Tokens(),
        )
