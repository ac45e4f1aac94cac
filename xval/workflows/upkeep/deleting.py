"""Deleting sources and questions for good, by hand or when they are past the retention period."""

from datetime import timedelta
from functools import partial
from typing import NamedTuple

from xval.core.access.people import Person, Role
from xval.core.clock import now
from xval.core.errors import NotAllowedError
from xval.core.history.log import Action, Step
from xval.core.history.settlement import ClaimState
from xval.core.translation import to_say
from xval.store import cases, checks, claims, erasing, facts, forms, index, labels, log, questions, sources
from xval.store.database import Connection
from xval.store.sources import Listing
from xval.workflows.checking import unsent
from xval.workflows.workspace import Workspace

ONLY_AN_ADMIN = to_say("Only an admin can delete a source, other than your own confidential ones.")
_CASES_AT_ONCE = 100


class Loss(NamedTuple):
    """What goes with a source."""

    labels: int
    signed_off_checks: int
    forms: int  # that were never run


class Expired(NamedTuple):
    sources: list[str]
    spared: list[str]  # sources that stay, since a sign-off rests on them
    questions: list[int]


def deletable_sources(workspace: Workspace, search: str = "") -> list[Listing]:
    """An editor's own confidential sources. An admin has all, with other people's confidential ones unnamed.

    The search reads titles and whole texts, but nothing of a source that the person may not see.
    """
    person = workspace.person
    with workspace.database.read() as db:
        listed = sources.listing(db, person, search)
        if person.role < Role.ADMIN:
            return [source for source in listed if sources.is_own_secret(db, source.hash, person)]
        return listed + [s for s in sources.hidden_from(db, person) if search.lower() in s.label.lower()]


def loss_from_deleting(workspace: Workspace, hashes: list[str]) -> Loss:
    with workspace.database.read() as db:
        unsent_forms = _forms_with(db, workspace.person, hashes)
        return Loss(labels.resting_on(db, hashes), checks.signed_off_with(db, hashes), len(unsent_forms))


def delete_sources(workspace: Workspace, hashes: list[str]) -> bool:
    """With all that rests on them, in short turns. Returns whether no trace is left in the file already.

    If it is stopped on the way, the source is still listed, and deleting it again finishes the job.
    """
    person = workspace.person
    with workspace.database.read() as db:
        if person.role < Role.ADMIN and not all(sources.is_own_secret(db, hash, person) for hash in hashes):
            raise NotAllowedError(ONLY_AN_ADMIN)
    for hash in hashes:
        workspace.database.write_in_turns(partial(_delete_some, person, hash))
    return erasing.erase_traces(workspace.database)


def delete_questions(workspace: Workspace, ids: list[int]) -> bool:
    """Returns whether no trace is left in the file already."""
    workspace.person.require(Role.ADMIN, to_say("Only an admin can delete a question."))
    remaining = list(ids)

    def delete_one(db: Connection) -> bool:
        questions.delete(db, remaining.pop())
        erasing.note_deletion(db)
        return bool(remaining)

    if remaining:
        workspace.database.write_in_turns(delete_one)
    return erasing.erase_traces(workspace.database)


def traces_remain(workspace: Workspace) -> bool:
    with workspace.database.read() as db:
        return erasing.traces_remain(db)


def past_retention(workspace: Workspace, days: int) -> Expired:
    """What nobody has used for that many days. With 0 days, nothing."""
    if not days:
        return Expired([], [], [])
    start = now(ago=timedelta(days=days))
    with workspace.database.read() as db:
        old = sources.unused_since(db, start)
        in_forms = {copy.source_hash for copy in forms.copies_of(db, old)} | forms.picked(db)
        old = [hash for hash in old if hash not in in_forms]
        spared = {hash for hash in old if checks.signed_off_with(db, [hash])}
        return Expired(
            [hash for hash in old if hash not in spared], sorted(spared), questions.untouched_since(db, start)
        )


def apply_retention(workspace: Workspace) -> None:
    unsent.expire(workspace)
    expired = past_retention(workspace, workspace.settings.retention_days)
    if expired.sources:
        delete_sources(workspace, expired.sources)
    if expired.questions:
        delete_questions(workspace, expired.questions)


def erase_traces(workspace: Workspace) -> bool:
    """Clear what earlier deletions had to leave in the file. Returns whether it is clean now."""
    return erasing.erase_traces(workspace.database)


def _delete_some(person: Person, hash: str, db: Connection) -> bool:
    """The next piece: a version, or else some cases, or else the source itself."""
    erasing.note_deletion(db)
    if version := checks.unguarded_resting_on(db, hash):
        held = claims.case_ids(db, [version.id])
        checks.delete_version(db, version)
        index.refresh_check(db, version.check_id, held)
    elif doomed := cases.resting_on(db, [hash], _CASES_AT_ONCE):
        _delete_cases(db, person, hash, doomed)
    else:
        for owner, token in _forms_with(db, person, [hash]):
            forms.discard(db, owner, token)
        sources.delete(db, hash)
        return False
    return True


def _forms_with(db: Connection, person: Person, hashes: list[str]) -> set[tuple[str, str]]:
    """By owner and token. Only an admin's deletion reaches a colleague's form."""
    copies = forms.copies_of(db, hashes)
    return {(c.owner, c.token) for c in copies if person.role == Role.ADMIN or c.owner == person.id}


def _delete_cases(db: Connection, person: Person, hash: str, doomed: list[int]) -> None:
    """A claim that stays must not clear because the rejection or the mark that held it back has gone."""
    decided = list(log.on_cases(db, doomed))
    moved = cases.with_dependants(db, [*doomed, *index.with_same_words_if_rejected(db, decided)])
    staying = [case.id for case in cases.by_ids(db, moved).values() if hash not in case.source_hashes]
    before = facts.of_cases(db, staying)
    cases.delete(db, doomed)
    for case_id, after in facts.of_cases(db, staying).items():
        lost = _safeguards(before[case_id]) - _safeguards(after)
        for action in sorted({action for _, action in lost}):
            log.append(db, Step.by(person, action).model_copy(update={"case_id": case_id, "private": True}))
    index.refresh_cases(db, moved)


def _safeguards(states: list[ClaimState]) -> set[tuple[int | None, Action]]:
    """What holds the case back in each version, as the step that would take its place."""
    found = set()
    for state in states:
        standing = state.standing
        doubted = standing.rejections or standing.reopening or standing.all(Action.REFER) or standing.lapsed
        if (doubted or state.rejected_elsewhere) and not state.claim.cleared:
            found.add((state.facts.version_id, Action.ERASE))
        if state.claim.high_risk:
            found.add((state.facts.version_id, Action.HIGH_RISK))
    return found
