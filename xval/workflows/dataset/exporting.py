"""Labelled cases out: for browsing, and as a file in constant memory."""

from collections.abc import Iterator

from xval.store import labels, seen, splits
from xval.store.labels import Selection as Selection
from xval.workflows.dataset import formats, rows, spreadsheet
from xval.workflows.dataset.accepting import finish_imports
from xval.workflows.dataset.record import Record
from xval.workflows.workspace import Workspace

_CASES_PER_READ = 200


def count(workspace: Workspace, wanted: Selection) -> int:
    with workspace.database.read() as db:
        return labels.count(db, workspace.person, wanted)


def balance(workspace: Workspace, wanted: Selection) -> list[tuple[str, str, str | None, int]]:
    """The number of cases for each label, language and kind of error that occur together."""
    with workspace.database.read() as db:
        return labels.balance(db, workspace.person, wanted)


def browse(workspace: Workspace, wanted: Selection, offset: int, limit: int) -> list[Record]:
    """The latest decisions first, without their sources. Whoever has seen a label gives no blind opinion on it."""
    with workspace.database.read() as db:
        ids = labels.newest_ids(db, workspace.person, wanted, offset, limit)
        found = [r.model_copy(update={"source": ""}) for r in rows.labelled(db, workspace.person, ids)]
    with workspace.database.write(flush=False) as db:
        seen.note_cases(db, ids, workspace.person.id)
    return found


def records(workspace: Workspace, wanted: Selection) -> Iterator[Record]:
    """By case id, the oldest first. No transaction stays open between two, as a download may be abandoned.

    Sources get their splits here, as late as can be, so that all the links between them so far are known.
    """
    database, after = workspace.database, 0
    finish_imports(database)
    while True:
        with database.read() as db:
            ids = labels.ids_after(db, workspace.person, wanted, after, _CASES_PER_READ)
            if not ids:
                return
            new_splits = splits.proposed(db) if splits.lacking(db, ids) else []
            found = [] if new_splits else next(formats.groups(rows.labelled(db, workspace.person, ids)))
        if new_splits:
            with database.write() as db:
                splits.keep(db, new_splits)
        else:
            yield from found
            after = ids[len(found) - 1]


def export_lines(workspace: Workspace, wanted: Selection, suffix: str) -> Iterator[str | bytes]:
    """Lines of text, or for Parquet, pieces of the file."""
    return formats.written(Record, records(workspace, wanted), suffix, spreadsheet.cells_of)
