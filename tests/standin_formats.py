"""The providers' wire formats, as the stand-in server plays them."""

import json
from datetime import UTC, datetime


def read_request(provider, body):
    """The model, the instructions, the user's text blocks and the token limit."""
    if "contents" in body:  # an item of a Gemini batch
        texts = [part["text"] for part in body["contents"][0]["parts"]]
        system = body["systemInstruction"]["parts"][0]["text"]
        return body["model"], system, texts, body["generationConfig"]["maxOutputTokens"]
    if provider == "gemini":
        blocks = [block for step in body["input"] for block in step.get("content", [step])]
        limit = body["generation_config"]["max_output_tokens"]
        return body["model"], body["system_instruction"], [block["text"] for block in blocks], limit
    texts = [block["text"] for block in body["messages"][-1]["content"]]
    system = body.get("system") or body["messages"][0]["content"]
    return body["model"], system, texts, body.get("max_tokens") or body["max_completion_tokens"]


def write_reply(call, raw, tokens):
    """The HTTP status and the body."""
    if raw.status != 200 and raw.text:
        return raw.status, json.loads(raw.text)
    if raw.status != 200:
        return raw.status, {
            "type": "error",
            "error": {"type": "api_error", "code": "error", "message": "It failed."},
        }
    if call.provider == "claude":
        return 200, {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": call.model,
            "content": [
                {"type": "thinking", "thinking": "", "signature": "s"},
                {"type": "text", "text": raw.text},
            ],
            "stop_reason": {"done": "end_turn", "cut_off": "max_tokens", "refusal": "refusal"}[raw.stop],
            "usage": {
                "input_tokens": tokens.input - tokens.read - tokens.written,
                "output_tokens": tokens.output,
                "cache_read_input_tokens": tokens.read,
                "cache_creation_input_tokens": tokens.written,
            },
        }
    if call.provider == "openai":
        message = {
            "role": "assistant",
            "content": raw.text,
            "refusal": "No." if raw.stop == "refusal" else None,
        }
        return 200, {
            "id": "chat_1",
            "model": call.model,
            "choices": [
                {
                    "index": 0,
                    "message": message,
                    "finish_reason": "length" if raw.stop == "cut_off" else "stop",
                }
            ],
            "usage": {
                "prompt_tokens": tokens.input,
                "completion_tokens": tokens.output,
                "prompt_tokens_details": {"cached_tokens": tokens.read, "cache_write_tokens": tokens.written},
            },
        }
    if call.batch:
        return 200, {
            "candidates": [
                {"content": {"role": "model", "parts": [{"text": raw.text}]}, "finishReason": "STOP"}
            ],
            "modelVersion": call.model,
            "usageMetadata": {"promptTokenCount": tokens.input, "candidatesTokenCount": tokens.output},
        }
    if raw.stop == "refusal":
        return 400, {"error": {"code": "safety", "message": "Blocked."}}
    return 200, {
        "model": call.model,
        "status": "incomplete" if raw.stop == "cut_off" else "completed",
        "steps": [{"type": "model_output", "content": [{"type": "text", "text": raw.text}]}],
        "usage": {
            "total_input_tokens": tokens.input,
            "total_output_tokens": tokens.output,
            "total_cached_tokens": tokens.read,
        },
    }


def read_batch(path, body):
    """The provider, and each item's request by its id."""
    if "messages" in path:
        return "claude", {item["custom_id"]: item["params"] for item in body["requests"]}
    model = path.rpartition("/")[2].partition(":")[0]
    items = body["batch"]["inputConfig"]["requests"]["requests"]
    return "gemini", {item["metadata"]["key"]: item["request"] | {"model": model} for item in items}


def batch_entry(provider, batch_id, body):
    """A batch in its provider's list."""
    if provider == "gemini":
        return {"name": f"batches/{batch_id}", "metadata": {"displayName": body["batch"].get("displayName")}}
    counts = dict.fromkeys(("succeeded", "errored", "canceled", "expired"), 0)
    return {
        "id": batch_id,
        "created_at": datetime.now(UTC).isoformat(),
        "request_counts": counts | {"processing": len(body["requests"])},
    }


def batch_state(provider, batch_id, replies, url):
    """`replies` is None while the batch runs. Results come in reverse, since their order is not promised."""
    if provider == "claude":
        state = "in_progress" if replies is None else "ended"
        return {
            "id": batch_id,
            "processing_status": state,
            "results_url": f"{url}/v1/messages/batches/{batch_id}/results",
        }
    if replies is None:
        return {"name": f"batches/{batch_id}", "metadata": {"state": "BATCH_STATE_RUNNING"}}
    items = [
        {"metadata": {"key": id}}
        | ({"response": reply[1]} if reply else {"error": {"code": 13, "message": "Lost."}})
        for id, reply in reversed(replies.items())
    ]
    output = {"inlinedResponses": {"inlinedResponses": items}}
    return {"name": f"batches/{batch_id}", "metadata": {"state": "BATCH_STATE_SUCCEEDED", "output": output}}


def claude_batch_results(replies):
    results = [
        {
            "custom_id": id,
            "result": {"type": "succeeded", "message": reply[1]} if reply else {"type": "expired"},
        }
        for id, reply in reversed(replies.items())
    ]
    return "\n".join(map(json.dumps, results))
