"""Keeps a form until it is run, so that a reload or a restart loses nothing. `owner` is whose browser it is in."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from xval.core.clock import now
from xval.store import forms
from xval.store.forms import FIELDS as FIELDS
from xval.store.forms import HELD as HELD
from xval.store.forms import Form as Form
from xval.workflows.workspace import Workspace

KEPT_DAYS = 14


def save(
    workspace: Workspace, owner: str, form: Form, changed: Mapping[str, bytes], names: Iterable[str]
) -> bool:
    """Returns False if some of the parts in `names` are neither stored nor among the `changed` ones."""
    with workspace.database.write(flush=False) as db:
        return forms.save(db, owner, form, changed, names)


def listed(workspace: Workspace, owner: str) -> list[Form]:
    with workspace.database.read() as db:
        return forms.of(db, owner)


def parts(workspace: Workspace, owner: str, token: str) -> dict[str, bytes]:
    with workspace.database.read() as db:
        return forms.parts(db, owner, token)


def discard(workspace: Workspace, owner: str, token: str) -> None:
    with workspace.database.write() as db:
        forms.discard(db, owner, token)


def expire(workspace: Workspace) -> None:
    """No form outlasts the retention period."""
    days = min(KEPT_DAYS, workspace.settings.retention_days or KEPT_DAYS)
    with workspace.database.write() as db:
        forms.discard_older(db, now(timedelta(days=days)))
