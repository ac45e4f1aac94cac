"""Changes to a check from its result. Each makes the next version, on top of whatever colleagues have saved."""

from collections.abc import Sequence
from dataclasses import replace

from xval.core.cases import Claim, words_key
from xval.core.checks import Entry, Version
from xval.core.editing.merging import ConflictError
from xval.core.errors import EmptyInputError, InputError, NotAllowedError
from xval.core.history.log import Action, Step
from xval.core.history.permissions import objections, refusal
from xval.core.markdown.editing import with_wording, without_sentence
from xval.core.notices import Progress
from xval.core.result import ClaimResult
from xval.core.source import Source
from xval.core.translation import say
from xval.store import checks, claims, facts
from xval.store.database import Connection
from xval.workflows.checking import check
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.checking.submission import Submission, as_submitted
from xval.workflows.checking.validation import checked_claim
from xval.workflows.fetching import links
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.steps import Receipt, new_step, require_note, step_on
from xval.workflows.workspace import Workspace


def for_editing(workspace: Workspace, version_id: int) -> tuple[Version, Submission]:
    with workspace.database.read() as db:
        version = checks.load(db, version_id, workspace.person)
        return version, as_submitted(db, version)


def add_claim(workspace: Workspace, version_id: int, text: str, near: ClaimResult | None = None) -> Receipt:
    """In a draft, the claim stands under the sentence that `near` is or belongs to."""
    (version, content), text = for_editing(workspace, version_id), checked_claim(text)
    if content.added is None:
        edited = replace(content, claims=[*content.claims, text])
    else:
        sentence = (near.part_of or near.id) if near and near.draft_span else None
        edited = replace(content, added=[*content.added, Entry(None, Claim(text), part_of=sentence)])
        if any((entry.part_of, entry.claim.text) == (sentence, text) for entry in content.added):
            edited = content
        if sentence and not _is_in_latest(workspace, version, sentence):
            raise InputError("Nothing was saved: in a newer version, a colleague has removed that sentence.")
    return _save(
        workspace,
        edited,
        new_step(workspace.person, Action.ADD),
        say("Saved: the claim is added, in a new version."),
    )


def reword_claim(workspace: Workspace, seen: Desk, text: str) -> Receipt:
    edited = _with_claim(workspace, seen, checked_claim(text))
    return _save(
        workspace, edited, step_on(seen, Action.REWORD), say("Saved: the new wording, in a new version.")
    )


def remove_claim(workspace: Workspace, seen: Desk, reason: str) -> Receipt:
    """A sentence leaves the draft's text, together with the claims added under it."""
    require_note(Action.REMOVE, reason)
    step = step_on(seen, Action.REMOVE, reason)
    return _save(
        workspace, _with_claim(workspace, seen, ""), step, say("Removed from the text, in a new version.")
    )


def add_sources(workspace: Workspace, version_id: int, given: Sequence[Source], report: Progress) -> Receipt:
    """A source that consists of addresses stands for their pages, which are fetched."""
    content = for_editing(workspace, version_id)[1]
    edited = replace(content, sources=[*content.sources, *given])
    edited = links.with_pages_fetched(workspace, edited, cited=False, warn=report, report=report)
    return _save(workspace, edited, None, say("Saved: a new version, with the added source."))


def replace_text(workspace: Workspace, version_id: int, text: Source | list[str]) -> Receipt:
    """The next version, from a whole draft or a whole list of claims."""
    content = for_editing(workspace, version_id)[1]
    edited = (
        replace(content, draft=text, added=None)
        if isinstance(text, Source)
        else replace(content, claims=text)
    )
    return _save(workspace, edited, None, say("Saved: a new version, from the file."))


def revert(workspace: Workspace, edit: Step, undo: Step) -> Receipt:
    """Take back the change that `edit` made, and keep all later ones."""
    with workspace.database.read() as db:
        made = checks.load(db, edit.version_id or 0, workspace.person)
        before = [
            v for v in checks.versions(db, made.check_id, workspace.person) if v.number == made.number - 1
        ]
        if not before:
            raise InputError("That cannot be undone: the version before it is no longer there.")
        content = replace(as_submitted(db, before[0]), base_id=made.id)
    return _save(workspace, content, undo, say("Undone, in a new version: you {deed}.", deed=edit.deed))


def _is_in_latest(workspace: Workspace, version: Version, claim_id: int) -> bool:
    with workspace.database.read() as db:
        return any(entry.id == claim_id for entry in claims.entries(db, version.latest_id))


def _with_claim(workspace: Workspace, seen: Desk, text: str) -> Submission:
    """The version on the screen, with `text` in the claim's place, or with "" without the claim."""
    if not seen.version:
        raise InputError("Nothing was saved. Open the claim's check to change it.")
    content, claim = for_editing(workspace, seen.version.id)[1], seen.claim
    if content.draft and claim.draft_span and claim.is_sentence:
        draft, span = content.draft.text, claim.draft_span
        words = with_wording(draft, span, text) if text else without_sentence(draft, span)
        return replace(content, draft=replace(content.draft, text=words))
    if content.added is None:
        return replace(content, claims=[text if old == claim.claim else old for old in content.claims])
    added = [e._replace(claim=Claim(text), split=False) if e.id == claim.id else e for e in content.added]
    return replace(content, added=[entry for entry in added if entry.claim.text])


def _require_objections_answered(workspace: Workspace, prepared: Prepared) -> None:
    """An added claim stands for words of the draft. While those stay, dropping it answers no objection."""
    if not prepared.previous or not prepared.draft:
        return
    person, version_id = workspace.person, prepared.previous.id
    kept = {(entry.id, words_key(entry.claim.text)) for entry in prepared.entries}
    still_said = {words_key(prepared.draft.text), *(words for _, words in kept)}
    with workspace.database.read() as db:
        dropped = [
            e.id or 0 for e in claims.entries(db, version_id) if (e.id, words_key(e.claim.text)) not in kept
        ]
        for state in facts.of_version(db, version_id, dropped):
            if not state.claim.is_sentence and (why := refusal(person, state, Action.REMOVE)):
                step = objections(person, state)[-1]
                then = step.version_id if step.check_id == state.facts.check_id else None
                if _words_behind(db, then or version_id, state.claim) in still_said:
                    raise NotAllowedError("Nothing was saved. {why}", why=why)


def _words_behind(db: Connection, version_id: int, added: ClaimResult) -> str:
    """Those of its sentence in that version, or of the whole draft where it stands under none."""
    sentence = next((e.claim.text for e in claims.entries(db, version_id) if e.id == added.part_of), None)
    return words_key(sentence or checks.unguarded(db, version_id).draft_text or "")


def _save(workspace: Workspace, edited: Submission, step: Step | None, message: str) -> Receipt:
    try:
        prepared = prepare(workspace, edited)
        if prepared.unchanged and not (step and step.action == Action.UNDO):
            latest = prepared.previous.id if prepared.previous else None
            return Receipt(
                say("Nothing changed: the latest version is like that already."), False, version_id=latest
            )
        _require_objections_answered(workspace, prepared)
        return Receipt(message, version_id=check.start(workspace, prepared, step))
    except ConflictError as error:
        if theirs := error.conflicts[0].theirs:
            raise InputError(
                "Nothing was saved: in a newer version, a colleague has changed it to “{words}”.",
                words=theirs,
            ) from None
        raise InputError("Nothing was saved: in a newer version, a colleague has removed it.") from None
    except EmptyInputError:
        raise InputError("Nothing was saved: a check needs at least one claim.") from None
