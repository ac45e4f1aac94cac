"""Letting claims stand although the sources do not show them: waived, or checked elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.errors import InputError
from xval.core.history.log import Action, Means, Step
from xval.core.source import Source
from xval.core.translation import say
from xval.core.verdicts import Verdict
from xval.workflows.checking import check
from xval.workflows.checking.intake import store_version
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.reviewing import deciding, editing
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.steps import Receipt, StaleError, require_note, step_on
from xval.workflows.workspace import Workspace


def waive(workspace: Workspace, seen: Sequence[Desk], reason: str) -> Receipt:
    """One reason for all the claims. All are saved or none, and one Undo takes them back."""
    require_note(Action.WAIVE, reason)
    return deciding.take_together(workspace, [(desk, [step_on(desk, Action.WAIVE, reason)]) for desk in seen])


def check_elsewhere(
    workspace: Workspace, seen: Sequence[Desk], how: Means, note: str, *record: Source
) -> Receipt:
    """Like `waive`, for claims that the person confirmed outside the sources.

    `record` is their notes of the call, the e-mail with its attachments, or the page. It joins the sources,
    in a new version that is saved together with the steps.
    """
    if not (note.strip() or record):
        raise InputError("Nothing was saved. Say who or what confirmed it, or give your record of it.")
    if any(source.confidential for source in record) and not all(desk.confidential for desk in seen):
        # The steps are on open cases, which colleagues read and export. Who confirmed it stays with the record.
        record, note = tuple(_confirmed_by(note, source) for source in record), ""
    steps = [(desk, [*_label(desk, note), step_on(desk, Action.WAIVE, note, how)]) for desk in seen]
    prepared = _with_source(workspace, seen[0], record) if record and seen else None
    if not prepared or prepared.unchanged:
        return deciding.take_together(workspace, steps)
    try:
        version_id = store_version(
            workspace, prepared, first=lambda db: deciding.record_together(db, workspace.person, steps)
        )
    except StaleError as error:
        return error.receipt
    check.resume(workspace, version_id)
    remarks = [deciding.receipt_for(steps).message, say("Your record is now a source, in a new version.")]
    return Receipt(" ".join(remarks), version_id=version_id)


def _confirmed_by(note: str, record: Source) -> Source:
    return replace(record, publisher="; ".join(filter(None, [record.publisher, note.strip()])))


def _label(seen: Desk, note: str) -> list[Step]:
    """The sources that were there did not show it. A verdict that someone has given on them stays."""
    if any(vote.action != Action.BULK for vote in seen.standing.counted):
        return []
    step = step_on(seen, Action.ELSEWHERE, note)
    step.verdict, step.queued_for = Verdict.NOT_ENOUGH_INFORMATION, " ".join(seen.claim.reasons)
    return [step]


def _with_source(workspace: Workspace, seen: Desk, record: Sequence[Source]) -> Prepared:
    content = editing.for_editing(workspace, seen.state.facts.version_id or 0)[1]
    return prepare(workspace, replace(content, sources=[*content.sources, *record]))
