"""The one spelling of time in records: UTC, ISO 8601, which sorts as text."""

from datetime import UTC, datetime, timedelta


def now(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).isoformat(timespec="seconds")
