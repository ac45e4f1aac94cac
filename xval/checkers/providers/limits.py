"""Reads what an answer says about the account's limits, in its headers or in an error's words."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from xval.checkers.messages import Limits, Unit
from xval.checkers.providers import Provider

_AMOUNT = r"(?P<amount>\d[\d,]{0,14})"
_NAMED_LIMITS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # "20 requests per day", "30,000 input tokens per minute"
        rf"{_AMOUNT} (?:input )?(?P<what>request|token)s? per (?P<period>min|day)",
        # "requests per min (RPM): Limit 3"
        rf"(?P<what>request|token)s per (?P<period>min|day)[^:\"]{{0,20}}: Limit:? {_AMOUNT}",
        # "quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier", ..., "quotaValue": "20"
        r'"quotaId": "\w{0,40}?(?P<what>Request|Token)s\w{0,20}?Per(?P<period>Min|Day)'
        rf'(?:(?!"quotaId").){{0,400}}?"quotaValue": "?{_AMOUNT}',
    )
]
_UNITS = {
    ("request", "min"): Unit.REQUESTS,
    ("token", "min"): Unit.TOKENS,
    ("request", "day"): Unit.DAILY_REQUESTS,
    ("token", "day"): Unit.DAILY_TOKENS,
}
_SECONDS_IN = {"ms": 0.001, "h": 3_600, "m": 60, "s": 1}
_DURATION = r"(\d{1,9}(?:\.\d{1,12})?) ?(ms|h|m|s)[a-z]{0,6}"
_WAIT = re.compile(
    rf'(?:(?:retry|try again) (?:in|after) |"retryDelay": ")((?:{_DURATION} ?){{1,3}})', re.IGNORECASE
)
_LONGEST_WAIT = 40 * 86_400


def limits_in(provider: Provider, headers: Mapping[str, str], error_body: str = "") -> Limits:
    named = {
        unit: int(value)
        for unit, header in zip((Unit.REQUESTS, Unit.TOKENS), provider.limit_headers, strict=True)
        if re.fullmatch(r"[1-9][0-9]{0,14}", value := headers.get(header, ""))
    }
    reached = {
        _UNITS[match["what"].lower(), match["period"].lower()]: int(match["amount"].replace(",", ""))
        for pattern in _NAMED_LIMITS
        for match in pattern.finditer(error_body)
    }
    return Limits(
        named | reached,
        max(reached, key=list(Unit).index, default=None),  # a day's limit outlasts a minute's
        min(_header_wait(headers) or _worded_wait(error_body), _LONGEST_WAIT),
        unpaid=bool(provider.plan_variable and re.search("free[ _-]?tier", error_body, re.IGNORECASE)),
    )


def _header_wait(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "")
    try:
        seconds = (
            float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return 0
    return max(0, seconds)


def _worded_wait(body: str) -> float:
    """Such as "46.2s", "19h57m49s", "120ms" or "20 seconds"."""
    match = _WAIT.search(body)
    parts = re.findall(_DURATION, match[1].lower()) if match else []
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in parts)
