"""Errors in the providers' own shapes, and an account with limits for the stand-in to play."""

import json
import math
import threading

from tests.standin import Raw
from xval.checkers import pace


def error(status, body, **headers):
    return Raw(json.dumps(body), status=status, headers={k.replace("_", "-"): v for k, v in headers.items()})


def google(status, code, message):
    """From the Interactions API."""
    return error(status, {"error": {"code": code, "message": message}})


def google_quota(quota_id, value, delay):
    """In the older shape, where only the details tell a day's limit from a minute's."""
    violation = {"quotaId": quota_id, "quotaDimensions": {"location": "global"}, "quotaValue": str(value)}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    body = {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}
    return error(429, {"error": body})


def anthropic(status, kind, message, details=None, **headers):
    body = {"type": kind, "message": message} | ({"details": details} if details else {})
    return error(status, {"type": "error", "error": body, "request_id": "req_1"}, **headers)


def openai(status, code, message, **headers):
    return error(
        status, {"error": {"message": message, "type": code, "param": None, "code": code}}, **headers
    )


def gemini_limit(limit, wait, tier="Tier 1"):
    message = f"Rate limit exceeded for model gemini (limit: {limit} on {tier}). Please retry in {wait}."
    return google(429, "too_many_requests", message)


DAILY_QUOTA = gemini_limit("20 requests per day", "19h57m49s")
FREE_TIER = gemini_limit("5 requests per minute", "0.01s", "Free Tier")
NO_CREDIT = anthropic(400, "invalid_request_error", "Your credit balance is too low to access the API.")

# How a refusal of the sixth request may read, given the seconds until there is room.
REFUSALS = {
    "header": lambda wait: Raw(status=429, headers={"retry-after": math.ceil(wait)}),
    "body": lambda wait: gemini_limit("5 requests per minute", f"{wait + 0.001:.3f}s"),
    "limit alone": lambda wait: google(429, "too_many_requests", "The limit is 5 requests per minute."),
    "nothing": lambda wait: Raw(status=429),
}


class Clock:
    """In place of the pace's own. It stands still until a request waits, and then runs fast."""

    def __init__(self, monkeypatch):
        self.now, self._lock = 0.0, threading.Lock()
        monkeypatch.setattr(pace, "monotonic", lambda: self.now)
        monkeypatch.setattr(pace, "sleep", self.sleep)

    def sleep(self, seconds):
        with self._lock:
            self.now += 10 * seconds if seconds == pace.POLL_SECONDS else seconds + 0.001


class Account:
    """Lets one provider take so many requests and tokens in any minute."""

    def __init__(self, standin, provider, refusal, requests=5, tokens=math.inf):
        self.taken, self.refused = [], 0
        self._lock, usual = threading.Lock(), standin.respond

        def respond(call):
            if call.provider != provider:
                return usual(call)
            with self._lock:
                now, size = pace.monotonic(), standin.meter.count(call, "").input
                recent = [(at, used) for at, used, _ in self.taken if at > now - 60]
                if len(recent) >= requests or sum(used for _, used in recent) + size > tokens:
                    self.refused += 1
                    return refusal(recent[0][0] + 60 - now)
                self.taken.append((now, size, call))
            return usual(call)

        standin.respond = respond

    @property
    def sizes(self):
        return [len(call.claims) for _, _, call in self.taken]
