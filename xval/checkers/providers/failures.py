"""Reads any SDK's error as a failure with a cause."""

import json
import re

from xval.checkers.messages import Limits, Problem, Reply, Unit
from xval.checkers.providers import Provider
from xval.checkers.providers.limits import limits_in
from xval.core.verdicts import Failure

SAFETY_CODES = (
    "safety",
    "jailbreak",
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
# The status alone misleads: a spent account can be a 400 or a 429, and Google refuses a key with a 400.
_BY_WORDS = {
    Failure.REFUSAL: rf'"code": "(?:{"|".join(SAFETY_CODES)})"',
    Failure.NO_CREDIT: (
        r"insufficient_quota|spend_limit_reached|billing_hard_limit|credit balance is too low|API usage limits"
        r"|spending cap|credits are depleted|\blimit: 0\b|Request too large for"
    ),
    Failure.DAILY_QUOTA: r'"code": "quota_exceeded"',
    Failure.AUTHENTICATION: r"API.KEY.(?:INVALID|not valid|expired)|failed_precondition",
    Failure.SMALL_CONTEXT: (
        r"exceed_context_size|context_length_exceeded|maximum (?:context|model) length|prompt is too long"
        r"|exceeds the (?:available )?context|context size has been exceeded"
    ),
}
_BY_STATUS = {
    401: Failure.AUTHENTICATION,
    402: Failure.NO_CREDIT,
    403: Failure.AUTHENTICATION,
    404: Failure.UNKNOWN_MODEL,
    408: Failure.TIMEOUT,
    429: Failure.RATE_LIMIT,
}
_LONGEST_BODY = 20_000
_SHORTEST_SECRET = 12  # a local server takes any word as its key, and that word may stand in a message


def reply_to_error(error: Exception, provider: Provider, key: str) -> Reply:
    # The SDKs share no base class, but they name and shape their errors alike.
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if not isinstance(status, int) or status < 400:
        return _without_status(error)
    body = _as_text(getattr(error, "body", None) or getattr(error, "details", None))
    limits = limits_in(provider, getattr(getattr(error, "response", None), "headers", {}), body)
    detail = f"HTTP {status}"
    # A provider's words on a wrong key may repeat part of it.
    if status != 401 and (message := re.search(r'"(?:message|error)": "((?:[^"\\]|\\.)*)"', body)):
        words = " ".join(json.loads(f'"{message[1]}"').split())
        detail += f": {(words.replace(key, '…') if len(key) >= _SHORTEST_SECRET else words)[:300]}"
    return Reply(problem=Problem(_failure(status, body, limits), detail), limits=limits)


def _without_status(error: Exception) -> Reply:
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if "Timeout" in kinds:
        unsent = any("ConnectTimeout" in type(cause).__name__ for cause in (error, error.__cause__))
        return Reply(problem=Problem(Failure.CONNECTION if unsent else Failure.TIMEOUT), unseen=not unsent)
    dropped = re.search("Connect|Transport|NoResponse", kinds)
    return Reply(problem=Problem(Failure.CONNECTION if dropped else Failure.BAD_RESPONSE))


def _as_text(body: object) -> str:
    """As JSON in one spelling, whether the SDK parsed it or not."""
    if isinstance(body, str):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            return ""
    return json.dumps(body, default=str, ensure_ascii=False)[:_LONGEST_BODY]


def _failure(status: int, body: str, limits: Limits) -> Failure:
    worded = next((kind for kind, words in _BY_WORDS.items() if re.search(words, body, re.IGNORECASE)), None)
    if status >= 500:  # llama.cpp sends one when requests that share its context fill it
        return worded if worded == Failure.SMALL_CONTEXT else Failure.SERVER_ERROR
    if worded:
        return worded
    if status == 429 and limits.reached in (Unit.DAILY_REQUESTS, Unit.DAILY_TOKENS):
        return Failure.DAILY_QUOTA
    return _BY_STATUS.get(status, Failure.BAD_REQUEST)
