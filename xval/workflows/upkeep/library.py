"""The stored sources: picking one again, and deleting one for good."""

from datetime import timedelta
from typing import NamedTuple

from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.people import Role
from xval.core.source import Source
from xval.store import runs, sources
from xval.store.sources import Listing as Listing
from xval.workflows.workspace import Workspace


class Loss(NamedTuple):
    """What goes with a source."""

    labels: int
    signed_off_drafts: int


def stored_sources(workspace: Workspace, search: str = "") -> list[Listing]:
    with workspace.database.read() as db:
        return sources.listing(db, workspace.person, search)


def pick_source(workspace: Workspace, hash: str) -> Source:
    with workspace.database.read() as db:
        if not sources.is_visible(db, hash, workspace.person):
            raise InputError("That source is no longer stored, or it is confidential and not yours.")
        return sources.load(db, hash)


def loss_from_deleting(workspace: Workspace, hashes: list[str]) -> Loss:
    with workspace.database.read() as db:
        return Loss(sources.labels_resting_on(db, hashes), runs.signed_off_with(db, hashes))


def delete_sources(workspace: Workspace, hashes: list[str]) -> None:
    workspace.person.require(Role.ADMIN, "delete a source")
    with workspace.database.write() as db:
        for hash in hashes:
            sources.delete(db, hash)
        runs.restore_latest_versions(db)
    workspace.database.scrub()


def past_retention(workspace: Workspace) -> tuple[list[str], list[str]]:
    """The sources unused for the retention period: those that may go, and those under signed-off drafts."""
    if not workspace.settings.retention_days:
        return [], []
    with workspace.database.read() as db:
        old = sources.unused_since(db, now(ago=timedelta(days=workspace.settings.retention_days)))
        spared = {hash for hash in old if runs.signed_off_with(db, [hash])}
    return [hash for hash in old if hash not in spared], sorted(spared)


def apply_retention(workspace: Workspace) -> None:
    if expired := past_retention(workspace)[0]:
        delete_sources(workspace, expired)
