"""The stored sources, for picking one again."""

from xval.core.errors import InputError
from xval.core.source import Source
from xval.store import sources
from xval.store.sources import Listing as Listing
from xval.workflows.workspace import Workspace


def stored_sources(workspace: Workspace, search: str = "") -> list[Listing]:
    with workspace.database.read() as db:
        return sources.listing(db, workspace.person, search)


def pick_source(workspace: Workspace, hash: str) -> Source:
    with workspace.database.read() as db:
        if source := sources.pick(db, hash, workspace.person):
            return source
    raise InputError("That source is no longer stored, or it is confidential and not yours.")
