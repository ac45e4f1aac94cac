"""The monthly limit. Each request first holds the most that it can cost, so parallel runs cannot pass it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from xval.checkers.roster import Checker
from xval.core.clock import now
from xval.core.errors import HaltedError
from xval.core.notices import Code, Notice, notice
from xval.core.review import Usage
from xval.settings import load_settings
from xval.store import preferences, spending
from xval.store.database import Connection, Database


@dataclass(frozen=True)
class MonthlyBudget:
    database: Database
    purpose: str
    raise_if_halted: Callable[[], None]

    def reserve(self, checker: Checker, most: Usage, seconds: float) -> int:
        while True:
            with self.database.write() as db:
                obstacle = _obstacle(db, checker, most)
                if not obstacle:
                    return spending.hold(
                        db, self.purpose, checker.model, most, now(-timedelta(seconds=seconds))
                    )
                # Requests under way will cost less than they hold, which may make room.
                if not spending.under_way(db):
                    raise HaltedError(obstacle)
            time.sleep(0.1)
            self.raise_if_halted()

    def settle(self, entry: int, usage: Usage) -> None:
        with self.database.write() as db:
            spending.settle(db, entry, usage)


def _obstacle(db: Connection, checker: Checker, most: Usage) -> Notice | None:
    """The limits are read afresh, so that a change reaches work that is under way."""
    settings, spent = load_settings(preferences.settings(db)), spending.this_month(db)
    dollars, tokens = settings.monthly_limit, settings.monthly_token_limit
    if most.cost is not None and spent.cost + most.cost > dollars:
        return notice(Code.COST_LIMIT, limit_dollars=dollars, spent_dollars=spent.cost, until=_next_month())
    if most.cost is None and spent.unpriced_tokens + most.input_tokens + most.output_tokens > tokens:
        return notice(Code.TOKEN_LIMIT, model=checker.model, limit=tokens, until=_next_month())
    return None


def _next_month() -> str:
    return f"{datetime.now(UTC).replace(day=28) + timedelta(days=4):%Y-%m}-01T00:00:00+00:00"
