"""Whether a key is on an unpaid plan, where its provider may read what is sent, and who has agreed to that."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from xval.checkers.messages import digest
from xval.checkers.roster import Checker
from xval.core.access.people import Person
from xval.core.errors import HaltedError, SetupError
from xval.core.notices import Code, Notice, notice
from xval.store import key_plans
from xval.store.database import Database
from xval.store.key_plans import Word as Word

_IN_THE_ENVIRONMENT = {"paid": Word.PAID, "unpaid-agreed": Word.UNPAID}


class Plan(NamedTuple):
    word: Word | None  # None until someone says
    agreed: bool = False
    by_environment: bool = False

    @property
    def is_unpaid(self) -> bool:
        return self.word in (Word.UNPAID, Word.SHOWN_UNPAID)

    @property
    def is_settled(self) -> bool:
        return self.word == Word.PAID or (self.is_unpaid and self.agreed)


@dataclass(frozen=True)
class KeyPlans:
    database: Database
    person: Person
    can_ask: (
        bool  # a page can. A program cannot, so it is held back only by a plan that is known to be unpaid.
    )

    def of(self, checker: Checker) -> Plan:
        if checker.on_device or not checker.provider.plan_variable:
            return Plan(Word.PAID)
        with self.database.read() as db:
            word = key_plans.plan(db, digest(checker.key))
            agreed = key_plans.has_agreed(db, digest(checker.key), self.person)
        declared = _declared(checker)
        if declared == Word.UNPAID or (declared and word != Word.SHOWN_UNPAID):
            return Plan(declared, agreed=True, by_environment=True)
        return Plan(word, agreed)

    def say(self, checker: Checker, word: Word) -> None:
        with self.database.write() as db:
            key_plans.add(db, digest(checker.key), word, self.person)

    def require(self, checker: Checker) -> None:
        plan = self.of(checker)
        if plan.is_unpaid and not plan.agreed:
            code = Code.PLAN_SHOWN_UNPAID if plan.word == Word.SHOWN_UNPAID else Code.PLAN_UNPAID
            raise HaltedError(_about(code, checker))
        if plan.word is None and self.can_ask:
            raise HaltedError(_about(Code.PLAN_UNKNOWN, checker))

    def warning(self, checker: Checker) -> Notice | None:
        """For a command, which sends without knowing the plan."""
        return _about(Code.PLAN_UNSAID, checker) if self.of(checker).word is None else None

    def is_unpaid(self, checker: Checker) -> bool:
        return self.of(checker).is_unpaid

    def note_unpaid(self, checker: Checker) -> None:
        with self.database.write() as db:
            if key_plans.plan(db, digest(checker.key)) != Word.SHOWN_UNPAID:
                key_plans.add(db, digest(checker.key), Word.SHOWN_UNPAID, self.person)


def _declared(checker: Checker) -> Word | None:
    """The variable speaks for the key in the environment alone."""
    provider = checker.provider
    value = os.environ.get(provider.plan_variable, "").strip().lower()
    if not value or checker.key != os.environ.get(provider.key_variable, "").strip():
        return None
    if value not in _IN_THE_ENVIRONMENT:
        raise SetupError(
            "The setting {variable} is not valid: give paid or unpaid-agreed.",
            variable=provider.plan_variable,
        )
    return _IN_THE_ENVIRONMENT[value]


def _about(code: Code, checker: Checker) -> Notice:
    provider = checker.provider
    return notice(code, provider=provider.label, company=provider.company, variable=provider.plan_variable)
