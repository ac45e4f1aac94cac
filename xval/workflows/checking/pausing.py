"""What a paused version needs to go on: its maker's keys, and a way to tell that something has changed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from xval.checkers.messages import digest
from xval.checkers.roster import Checker, checker_named
from xval.core.access.people import Person
from xval.core.checks import Version
from xval.store import checks
from xval.workflows.workspace import Workspace, open_workspace

# The keys of the visit in which a version's maker last set it going. They are the visit's own, not a copy.
_visits: dict[tuple[Path, int], Mapping[str, str]] = {}


def note_visit(workspace: Workspace, version: Version) -> None:
    if workspace.visit_keys is not None and workspace.person.id == version.person:
        _visits[workspace.database.path, version.id] = workspace.visit_keys


def forget_visit(workspace: Workspace, version_id: int) -> None:
    _visits.pop((workspace.database.path, version_id), None)


def makers_workspace(workspace: Workspace, version: Version) -> Workspace:
    visit_keys = _visits.get((workspace.database.path, version.id), {})
    return open_workspace(Person(version.person, version.name), visit_keys)


def with_makers_keys(workspace: Workspace, version: Version) -> Workspace:
    """A colleague who has no key of their own can still set the maker's check going."""
    if all(checker.on_device or checker.key for checker in checkers_of(workspace, version)):
        return workspace
    makers = makers_workspace(workspace, version).keys
    return replace(workspace, keys={name: key or makers[name] for name, key in workspace.keys.items()})


def checkers_of(workspace: Workspace, version: Version) -> list[Checker]:
    return [checker_named(spec, workspace.settings, workspace.keys) for spec in version.checkers]


def has_moved_on(workspace: Workspace, shown: Version) -> bool:
    with workspace.database.read() as db:
        version = checks.load(db, shown.id, workspace.person)
    return (version.state, version.progress) != (shown.state, shown.progress)


def circumstances(workspace: Workspace, version: Version) -> str:
    """A short digest of all that a person can change here to end a pause."""
    settings = workspace.settings
    keys = [(checker.key, workspace.plans.of(checker)) for checker in checkers_of(workspace, version)]
    return digest(keys, settings.monthly_limit, settings.monthly_token_limit, settings.request_seconds)[:8]
