"""A desk's list of checks: what each is called, whose it is, when it is due and where it stands."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date

from xval.core.access.people import Person, role_of
from xval.core.errors import InputError
from xval.core.history.progress import Summary
from xval.settings import team
from xval.store import checks, overview
from xval.store.database import Connection
from xval.store.overview import Details as Details
from xval.store.overview import Row as Row
from xval.store.overview import Wanted as Wanted
from xval.workflows.checking.results import view_of
from xval.workflows.workspace import Workspace

DETAIL_CHARACTERS = 200


def list_checks(workspace: Workspace, wanted: Wanted, limit: int = 20, offset: int = 0) -> list[Row]:
    """Each check's latest version, with its summary."""
    while True:
        with workspace.database.read() as db:
            # Which rows come before the page depends on their summaries too.
            skipped = 0 if wanted.stages else offset
            found = overview.rows(db, workspace.person, wanted, offset - skipped + limit, skipped)
        known = summaries(workspace, [row.version_id for row in found if not row.summary])
        found = [replace(row, summary=row.summary or known.get(row.version_id)) for row in found]
        kept = [r for r in found if r.summary and (not wanted.stages or r.summary.stage in wanted.stages)]
        if len(kept) == len(found) or len(found) < offset - skipped + limit:
            return kept[offset - skipped :]


def summaries(workspace: Workspace, version_ids: Iterable[int]) -> dict[int, Summary]:
    """Of those versions that the person may see. One is worked out only if something has changed since."""
    with workspace.database.read() as db:
        visible = checks.visible_among(db, version_ids, workspace.person)
        found = overview.summaries(db, visible)
    missing = [id for id in visible if id not in found]

    def summarise(db: Connection) -> bool:
        # Within the turn at writing, so that no decision comes between working it out and keeping it.
        for id in checks.visible_among(db, [missing.pop()], workspace.person):
            found[id] = view_of(db, checks.unguarded(db, id)).summary
            overview.keep_summary(db, id, found[id])
        return bool(missing)

    if missing:
        workspace.database.write_in_turns(summarise)
    return found


def details_of(workspace: Workspace, check_id: int) -> Details:
    with workspace.database.read() as db:
        return _row(db, workspace.person, check_id).details


def describe(workspace: Workspace, check_id: int, shown: Details, given: Details) -> None:
    """Saves the details that differ from `shown`, so that a colleague's change to another one stays."""
    person = workspace.person
    person.require_name()
    tidied = {name: " ".join(value.split()) for name, value in asdict(given).items()}
    changes = {name: value for name, value in tidied.items() if value != getattr(shown, name)}
    _require_valid(person, changes)
    with workspace.database.write() as db:
        row = _row(db, person, check_id)
        if changes.get("checker") and row.confidential:
            assignee = Person.named(changes["checker"])
            if not checks.visible_among(db, [row.version_id], assignee):
                raise InputError(
                    "Nothing was saved. This check is confidential, and {name} may not see it.",
                    name=assignee.name,
                )
        overview.describe(db, checks.unguarded(db, row.version_id), person, changes)


def colleagues(workspace: Workspace) -> list[str]:
    """Whom a check or a question can be given to."""
    with workspace.database.read() as db:
        known = overview.colleagues(db, workspace.person)
    if not workspace.person.signed_in:
        return known
    listed = [entry.lower() for entries in team().values() for entry in entries if "@" in entry[1:]]
    return sorted({address for address in (*known, *listed) if role_of(address, team())})


def _row(db: Connection, person: Person, check_id: int) -> Row:
    found = overview.rows(db, person, Wanted(check_id=check_id), 1)
    if not found:
        raise InputError(checks.NOT_FOUND)
    return found[0]


def _require_valid(person: Person, changes: dict[str, str]) -> None:
    if any(len(value) > DETAIL_CHARACTERS for value in changes.values()):
        raise InputError(
            "Nothing was saved. A title or a name has {limit} characters at most.", limit=DETAIL_CHARACTERS
        )
    if changes.get("title") == "":
        raise InputError("Nothing was saved. The title is empty.")
    if changes.get("checker") and person.signed_in and not role_of(changes["checker"], team()):
        raise InputError("Nothing was saved. Give the address with which someone on this team signs in.")
    try:
        changes.update({"due": date.fromisoformat(changes["due"]).isoformat()} if changes.get("due") else {})
    except ValueError:
        raise InputError("Nothing was saved. Write the due date as in 2027-01-31.") from None
