"""A check as a whole: its versions, what changed between them, unread pages and the sign-off."""

from typing import NamedTuple

from xval.core.access.people import Person
from xval.core.checks import Version
from xval.core.errors import NotAllowedError
from xval.core.history.log import DECISIONS, Action, Step
from xval.core.result import ClaimResult
from xval.core.translation import say, say_time, to_say
from xval.core.verdicts import Gate, Worded
from xval.store import checks, facts, index, log, overview
from xval.workflows.checking.results import View, view_of
from xval.workflows.reviewing.steps import Receipt, new_step
from xval.workflows.reviewing.undoing import undoing
from xval.workflows.workspace import Workspace


class Finding(Worded):
    """What became of a finding from one version to the next."""

    NEW = "new", to_say("New")
    FIXED = "fixed", to_say("Fixed")
    WAIVED = "waived", to_say("Waived")
    ELSEWHERE = "checked elsewhere", to_say("Checked elsewhere")
    OPEN = "still open", to_say("Still open")


class Change(NamedTuple):
    """One claim across two versions."""

    before: str
    after: str
    finding: Finding | None


def check_titles(workspace: Workspace) -> dict[int, str]:
    with workspace.database.read() as db:
        return {
            r.check_id: r.details.title for r in overview.rows(db, workspace.person, overview.Wanted(), 200)
        }


def versions(workspace: Workspace, check_id: int) -> list[tuple[Version, Step | None]]:
    """Oldest first, each with the step that made it, where that was one claim added, reworded or removed."""
    with workspace.database.read() as db:
        edits = log.edits(db, check_id)
        return [
            (version, edits.get(version.id)) for version in checks.versions(db, check_id, workspace.person)
        ]


def origin_in_words(version: Version, edit: Step | None) -> str:
    time = say_time(version.created_at)
    made = say("{time}, by {name}", time=time, name=version.name) if version.name else time
    if edit and edit.action == Action.REMOVE:
        return ". ".join([made, say("Removed a claim: “{claim}”", claim=edit.note)])
    return made


def sign_off(workspace: Workspace, version_id: int, revision: int | None = None) -> Receipt:
    """`revision` is that of the view on the signer's screen."""
    with workspace.database.write() as db:
        view = view_of(db, checks.load(db, version_id, workspace.person))
        if view.version.superseded:
            raise NotAllowedError(
                "Not signed off: a newer version exists. Only the latest can be signed off."
            )
        if view.result.gate != Gate.PASS:
            raise NotAllowedError("Not signed off: this version does not pass. Settle its open claims first.")
        if news := _decided_since(view, view.revision if revision is None else revision, workspace.person):
            raise NotAllowedError(
                "Not signed off: while this was on your screen, {news}. Look again first.", news=news
            )
        index.record(db, [_step_on(workspace, view.version, Action.SIGN_OFF)])
    return Receipt(" ".join([say("Saved: you signed off."), view.result.citations_in_words]).strip())


def vouch_for_unread(workspace: Workspace, version_id: int) -> Receipt:
    """The person has read the pages that had no text, so these no longer hold this version's gate."""
    with workspace.database.write() as db:
        view = view_of(db, checks.load(db, version_id, workspace.person))
        if view.result.unread:
            index.record(db, [_step_on(workspace, view.version, Action.PAGES_READ)])
    return Receipt(say("Saved: you have read the pages that had no text."))


def withdraw_vouching(workspace: Workspace, version_id: int) -> Receipt:
    """Anyone may, since it only shuts the gate again."""
    workspace.person.require_name()
    with workspace.database.write() as db:
        if step := view_of(db, checks.load(db, version_id, workspace.person)).pages_read:
            index.record(db, [undoing(workspace.person, step)])
    return Receipt(say("Saved: the pages without text count as unread again."))


def changes(workspace: Workspace, view: View) -> list[Change]:
    """Against the version before: claims that changed, and claims that were or are findings."""
    with workspace.database.read() as db:
        earlier = [
            v for v in checks.versions(db, view.version.check_id, workspace.person) if v.id < view.version.id
        ]
        old = (
            {state.claim.id: state.claim for state in facts.of_version(db, earlier[-1].id)} if earlier else {}
        )
    pairs: list[tuple[ClaimResult | None, ClaimResult | None]] = [
        (old.pop(c.id, None), c) for c in view.result.claims
    ]
    found = [_change(before, after) for before, after in [*pairs, *((gone, None) for gone in old.values())]]
    return [change for change in found if change.finding or change.before != change.after] if earlier else []


def _change(before: ClaimResult | None, after: ClaimResult | None) -> Change:
    texts = before.claim if before else "", after.claim if after else ""
    if not (before and before.is_finding):
        return Change(*texts, Finding.NEW if after and after.is_finding else None)
    if after and after.vouched_for:
        return Change(*texts, Finding.WAIVED if after.waived else Finding.ELSEWHERE)
    return Change(*texts, Finding.OPEN if after and not after.cleared else Finding.FIXED)


def _decided_since(view: View, revision: int, person: Person) -> str:
    steps = [step for state in view.states for step in state.history if step.id > revision]
    theirs = (step for step in steps if step.action in DECISIONS and step.person != person.id)
    return "; ".join(dict.fromkeys(step.in_words for step in theirs))


def _step_on(workspace: Workspace, version: Version, action: Action) -> Step:
    step = new_step(workspace.person, action)
    step.check_id, step.version_id, step.private = version.check_id, version.id, version.confidential
    return step
