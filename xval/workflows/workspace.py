"""What every workflow starts from: the database, the settings, and the person with their keys."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from xval.checkers.gateway import Gateway
from xval.checkers.masking import Masker
from xval.checkers.providers import PROVIDERS
from xval.checkers.rendering import Renderer
from xval.core.access.people import Person
from xval.core.source import Source
from xval.settings import Settings, database_path, home, listed, load_settings
from xval.store import preferences, secrets
from xval.store.database import Database, database_at
from xval.store.vault import Vault
from xval.workflows.budget import MonthlyBudget
from xval.workflows.plans import KeyPlans


@dataclass(frozen=True)
class Workspace:
    database: Database
    settings: Settings
    person: Person
    keys: Mapping[str, str] = field(repr=False)
    visit_keys: Mapping[str, str] | None = field(default=None, repr=False)  # None in a command or a program

    @property
    def plans(self) -> KeyPlans:
        return KeyPlans(self.database, self.person, can_ask=self.visit_keys is not None)

    def masker(self, terms: Sequence[str]) -> Masker:
        return Masker([*listed(self.settings.mask_terms), *terms], self.settings.mask_personal_data)

    def gateway(
        self,
        purpose: str,
        mask_terms: Sequence[str] = (),
        raise_if_halted: Callable[[], None] = lambda: None,
    ) -> Gateway:
        """`purpose` is what the requests are booked to."""
        budget = MonthlyBudget(self.database, purpose, raise_if_halted)
        renderer = Renderer(self.masker(mask_terms))
        return Gateway(
            renderer, budget, self.plans, self.settings.request_seconds, self.may_leave, raise_if_halted
        )

    def may_leave(self, texts: Iterable[str], sources: Sequence[Source]) -> bool:
        """Asked afresh for each request, so that a mark also stops work that is under way."""
        with self.database.read() as db:
            return secrets.may_leave(db, texts, sources)


def open_workspace(person: Person | None = None, visit_keys: Mapping[str, str] | None = None) -> Workspace:
    """Reads the settings afresh. Without a person, it acts for whoever `XVAL_USER` names, or for nobody."""
    person = person or Person.at_the_computer(os.environ.get("XVAL_USER", ""))
    database = database_at(database_path())
    with database.read() as db:
        settings, sealed = load_settings(preferences.settings(db)), preferences.sealed_keys(db, person.id)
    saved = {name: Vault(home()).open(key, person.id, name) or "" for name, key in sealed.items()}
    keys = {
        name: os.environ.get(provider.key_variable, "").strip()
        or (visit_keys or {}).get(name)
        or saved.get(name, "")
        for name, provider in PROVIDERS.items()
    }
    return Workspace(database, settings, person, keys, visit_keys)
