"""The monthly limit. Each request first holds the most that it can cost, so parallel runs cannot pass it."""

import time
from dataclasses import dataclass
from datetime import timedelta

from xval.checkers.roster import Checker
from xval.core.clock import now
from xval.core.errors import HaltedError
from xval.core.notices import Code, Notice, notice
from xval.core.review import Usage
from xval.settings import Settings
from xval.store import spending
from xval.store.database import Database


@dataclass(frozen=True)
class MonthlyBudget:
    database: Database
    settings: Settings
    purpose: str

    def reserve(self, checker: Checker, most: Usage, seconds: float) -> int:
        while True:
            with self.database.write() as db:
                obstacle = self._obstacle(spending.this_month(db), checker, most)
                if not obstacle:
                    return spending.hold(
                        db, self.purpose, checker.model, most, now(-timedelta(seconds=seconds))
                    )
                # Requests under way will cost less than they hold, which may make room.
                if not spending.under_way(db):
                    raise HaltedError(obstacle)
            time.sleep(0.1)

    def settle(self, entry: int, usage: Usage) -> None:
        with self.database.write() as db:
            spending.settle(db, entry, usage)

    def _obstacle(self, spent: spending.Spent, checker: Checker, most: Usage) -> Notice | None:
        dollars, tokens = self.settings.monthly_limit, self.settings.monthly_token_limit
        if most.cost is not None and spent.cost + most.cost > dollars:
            return notice(Code.COST_LIMIT, limit=dollars, spent=spent.cost)
        if most.cost is None and spent.unpriced_tokens + most.input_tokens + most.output_tokens > tokens:
            return notice(Code.TOKEN_LIMIT, model=checker.model, limit=tokens)
        return None
