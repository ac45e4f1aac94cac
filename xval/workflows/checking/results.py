"""A run's result as it stands now, with people's decisions applied."""

from typing import NamedTuple

from xval.core.gate import gate_of
from xval.core.result import Result, SourceSummary
from xval.core.runs import Run, RunState
from xval.store import claims, decisions, runs, sources, spending
from xval.store.database import Connection
from xval.workflows.workspace import Workspace


class RunView(NamedTuple):
    run: Run
    result: Result


def show_run(workspace: Workspace, run_id: int) -> RunView:
    """For putting on a screen: from now on this person's decisions on its claims are not blind."""
    person = workspace.person
    with workspace.database.read() as db:
        run = runs.load(db, run_id, person)
        view, seen = RunView(run, result_of(db, run)), decisions.has_seen_run(db, run_id, person.id)
    if not seen:
        with workspace.database.write() as db:
            decisions.note_run_seen(db, run_id, person.id)
    return view


def claims_under_way(workspace: Workspace, run_id: int) -> int:
    """The size of a run that is going on, and 0 for any other."""
    with workspace.database.read() as db:
        running = runs.load(db, run_id, workspace.person).state == RunState.RUNNING
        return claims.progress(db, run_id)[1] if running else 0


def recent_runs(workspace: Workspace) -> list[Run]:
    with workspace.database.read() as db:
        return runs.recent(db, workspace.person)


def vouch_for_unread(workspace: Workspace, run_id: int) -> None:
    """A person has read the pages that had no text, so they no longer hold the gate."""
    workspace.person.require_name()
    with workspace.database.write() as db:
        runs.change(db, runs.load(db, run_id, workspace.person).id, unread_vouched_by=workspace.person.name)


def result_of(db: Connection, run: Run, after_request: int = 0) -> Result:
    found, texts = claims.of_run(db, run.id), [sources.load(db, hash) for hash in run.source_hashes]
    gaps = [(source.label, source.page_unit, source.unread_pages) for source in texts]
    unread = [
        f"{name}: no text could be read on {unit} {', '.join(map(str, pages))}."
        for name, unit, pages in [*gaps, ("The draft", "page", tuple(run.draft_unread_pages))]
        if pages
    ]
    notes = list(run.notes)
    if run.unread_vouched_by:
        notes, unread = [*notes, *unread, f"{run.unread_vouched_by} read those pages instead."], []
    if run.state == RunState.WAITING:
        notes.append(run.progress)
    return Result(
        run_id=run.id,
        gate=gate_of(found, all_read=not unread),
        claims=found,
        usage=spending.usage_for(db, run.purpose, after_request),
        checkers=run.options.checkers,
        sources=[
            SourceSummary(
                hash=hash, name=text.label, characters=len(text.text), unread_pages=list(text.unread_pages)
            )
            for hash, text in zip(run.source_hashes, texts, strict=True)
        ],
        confidential=run.confidential,
        unread=unread,
        notes=notes,
    )
