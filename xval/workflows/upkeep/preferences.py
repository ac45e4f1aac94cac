"""Changing the settings, and each person's own API keys."""

import os
import re
from collections.abc import Mapping

from xval.checkers.providers import PROVIDERS
from xval.checkers.roster import choose_checkers
from xval.core.access.people import Role
from xval.core.ask.citations import domain_weights
from xval.core.errors import InputError
from xval.core.translation import say, say_money, to_say
from xval.settings import from_environment, home, listed, load_settings
from xval.store import preferences, spending
from xval.store.vault import Vault
from xval.workflows.workspace import Workspace

ONLY_AN_ADMIN = to_say("Only an admin can change the settings.")


class UnconfirmedError(InputError):
    """The change would have old work deleted, and has to be confirmed."""


def save_settings(workspace: Workspace, values: Mapping[str, object], *, confirmed: bool = False) -> None:
    """Save all of the values or none. One that would keep Check or Ask from working is refused.

    Only what differs is saved, so that an untouched setting follows its default in later releases.
    """
    workspace.person.require(Role.ADMIN, ONLY_AN_ADMIN)
    current, fixed = workspace.settings.model_dump(), from_environment()
    changed = {name: value for name, value in values.items() if name not in fixed and value != current[name]}
    settings = load_settings(current | changed)
    choose_checkers([], settings, dict.fromkeys(PROVIDERS, "any"))  # keys are each person's own affair
    domain_weights(listed(settings.citation_domains))
    before, days = workspace.settings.retention_days, settings.retention_days
    if days and (not before or days < before) and not confirmed:
        raise UnconfirmedError("Not saved until you confirm that old work is to be deleted.")
    with workspace.database.write() as db:
        preferences.save_settings(db, changed)


def checked_key(key: str) -> str:
    if not re.fullmatch(r"[!-~]{8,500}", key.strip()):
        raise InputError("That does not look like an API key. Paste the key alone, without spaces.")
    return key.strip()


def save_key(workspace: Workspace, provider: str, key: str) -> None:
    person = workspace.person
    person.require_name()
    sealed = Vault(home()).seal(checked_key(key), person.id, provider)
    with workspace.database.write() as db:
        preferences.save_sealed_key(db, person.id, provider, sealed)


def forget_key(workspace: Workspace, provider: str) -> None:
    with workspace.database.write() as db:
        preferences.forget_key(db, workspace.person.id, provider)


def key_variables_in_use() -> dict[str, str]:
    """For each provider, the variable that holds its key, or nothing where each person brings their own."""
    return {
        name: p.key_variable if os.environ.get(p.key_variable, "").strip() else ""
        for name, p in PROVIDERS.items()
    }


def month_in_words(workspace: Workspace) -> str:
    with workspace.database.read() as db:
        spent = spending.this_month(db)
    amounts = {
        "spent": say_money(max(0, round(spent.cost, 6))),
        "limit": say_money(workspace.settings.monthly_limit),
    }
    if spent.unpriced_tokens:
        return say(
            "This month: {spent} of {limit}, and {tokens:,} tokens at an unknown price",
            tokens=spent.unpriced_tokens,
            **amounts,
        )
    return say("This month: {spent} of {limit}", **amounts)


def masking_in_words(workspace: Workspace) -> str:
    masked = say("E-mail addresses and phone, card, account and resident numbers are masked.")
    state = masked if workspace.settings.mask_personal_data else say("Masking of personal data is OFF.")
    return " ".join([state, say("Names are not found automatically: add them under More options.")])
