"""Reads any SDK's error as a failure with a cause."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from xval.checkers.messages import Problem, Reply
from xval.core.verdicts import Failure

SAFETY_CODES = (
    "safety",
    "recitation",
    "spii",
    "prohibited_content",
    "blocklist",
    "content_blocked",
    "image_safety",
    "language",
    "content_policy_violation",
    "content_filter",
)
_BY_STATUS = {
    401: Failure.AUTHENTICATION,
    403: Failure.AUTHENTICATION,
    404: Failure.UNKNOWN_MODEL,
    408: Failure.TIMEOUT,
    429: Failure.RATE_LIMIT,
}


def reply_to_error(error: Exception, key: str) -> Reply:
    # The SDKs share no base class, but they name and shape their errors alike.
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if not isinstance(status, int) or status < 400:
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
        if "Timeout" in kinds:
            return Reply(problem=Problem(Failure.TIMEOUT))
        dropped = re.search("Connect|Transport|NoResponse", kinds)
        return Reply(
            problem=Problem(Failure.CONNECTION if dropped else Failure.BAD_RESPONSE, type(error).__name__)
        )

    body = getattr(error, "body", None) or getattr(error, "details", None)
    text = body if isinstance(body, str) else json.dumps(body, default=str, ensure_ascii=False)
    message = re.search(r'"message":\s*"((?:[^"\\]|\\.)*)"', text)
    detail = f"HTTP {status}" + (f": {message[1].replace(key, '…')[:300]}" if message else "")
    wait = _retry_after(getattr(getattr(error, "response", None), "headers", {}))
    if wait:
        detail += f" (asked to wait {wait:.0f} s)"
    failure = _failure(status, text)
    # A provider's words on a wrong key may repeat part of it.
    detail = f"HTTP {status}" if failure == Failure.AUTHENTICATION else detail
    return Reply(problem=Problem(failure, detail), retry_after=wait)


def _failure(status: int, body: str) -> Failure:
    if status >= 500:
        return Failure.SERVER_ERROR
    if re.search(rf'"code":\s*"(?:{"|".join(SAFETY_CODES)})"', body, re.IGNORECASE):
        return Failure.REFUSAL
    if re.search("API.KEY.(?:INVALID|not valid)", body, re.IGNORECASE):  # Google says this with a 400
        return Failure.AUTHENTICATION
    return _BY_STATUS.get(status, Failure.BAD_REQUEST)


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "")
    try:
        seconds = (
            float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return 0
    return max(0, seconds)
