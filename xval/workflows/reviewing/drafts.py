"""Work on a checked draft: the editor's own claims, what changed between versions, and the sign-off."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from xval.core.clock import readable
from xval.core.decisions import Action
from xval.core.errors import InputError, NotAllowedError
from xval.core.limits import CLAIMS_PER_RUN, require_within
from xval.core.result import ClaimResult, Result, with_parts
from xval.core.runs import Run, SignOff
from xval.core.source import Source
from xval.core.verdicts import Gate
from xval.store import claims, runs
from xval.store.database import Connection
from xval.workflows.checking import check
from xval.workflows.checking.parts import add_part
from xval.workflows.checking.results import result_of
from xval.workflows.checking.submission import checked_claim
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import Desk
from xval.workflows.workspace import Workspace


class Change(NamedTuple):
    """One sentence across two versions."""

    before: str
    after: str
    finding: Literal["", "fixed", "still open", "new"]


@dataclass(frozen=True)
class DraftState:
    run: Run
    result: Result
    sign_off: SignOff | None

    @property
    def signed_off(self) -> bool:
        return self.sign_off is not None and not self.sign_off.void

    @property
    def in_words(self) -> str:
        return "Signed off" if self.signed_off else self.result.gate.words

    @property
    def sign_off_in_words(self) -> str:
        if self.sign_off is None:
            return "Not signed off. A pass is no permission to publish until a person signs off."
        signed = f"Signed off by {self.sign_off.name} on {readable(self.sign_off.at)}."
        return (
            f"{signed} That sign-off is void: the text, a source or a decision changed."
            if self.sign_off.void
            else signed
        )


def state_of(db: Connection, run: Run, result: Result | None = None) -> DraftState:
    result, sign_off = result or result_of(db, run), runs.latest_sign_off(db, run.id)
    if sign_off and (run.superseded or result.gate != Gate.PASS):
        sign_off.void = True
    return DraftState(run, result, sign_off)


def draft_state(workspace: Workspace, run: Run, result: Result) -> DraftState:
    with workspace.database.read() as db:
        return state_of(db, run, result)


def list_drafts(workspace: Workspace, search: str = "", limit: int = 10, offset: int = 0) -> list[DraftState]:
    """Each draft's latest version, the newest first."""
    with workspace.database.read() as db:
        return [
            state_of(db, run) for run in runs.latest_versions(db, workspace.person, search, limit, offset)
        ]


def draft_titles(workspace: Workspace) -> dict[int, str]:
    with workspace.database.read() as db:
        return {run.draft_id or 0: run.title for run in runs.latest_versions(db, workspace.person, limit=100)}


def versions(workspace: Workspace, draft_id: int) -> list[Run]:
    with workspace.database.read() as db:
        return runs.versions(db, draft_id, workspace.person)


def sign_off(workspace: Workspace, run_id: int) -> None:
    workspace.person.require_name()
    with workspace.database.write() as db:
        run = runs.load(db, run_id, workspace.person)
        if run.superseded or run.draft_text is None:
            raise NotAllowedError("Only the latest version of a draft can be signed off.")
        if result_of(db, run).gate != Gate.PASS:
            raise NotAllowedError("Not signed off: the draft does not pass. Settle its open claims first.")
        runs.add_sign_off(db, run.id, workspace.person, Source(run.draft_text).hash)


def add_claim(workspace: Workspace, run_id: int, text: str, near: ClaimResult | None = None) -> None:
    """Check one more claim, shown under the sentence that `near` is or belongs to."""

    def change(db: Connection, run: Run) -> None:
        if run.superseded:
            raise NotAllowedError("This version has been superseded. Add the claim to the latest one.")
        require_within("The run", claims.progress(db, run.id)[1] + 1, CLAIMS_PER_RUN, "claims")
        sentences = claims.by_ids(db, [near.part_of or near.id]) if near and near.draft_span else []
        add_part(db, workspace, run, next(iter(sentences), None), checked_claim(text), added=True)

    check.resume(workspace, run_id, change)


def reword_claim(workspace: Workspace, run_id: int, seen: Desk, text: str) -> deciding.Receipt:
    """A sentence itself cannot be reworded here, since it clears only in the draft's own words."""
    if seen.claim.is_sentence:
        raise InputError("To change a sentence, edit the draft. That makes a new version.")
    if checked_claim(text) == seen.claim.claim:
        raise InputError("The claim is unchanged.")
    workspace.person.require_name()
    add_claim(workspace, run_id, text, seen.claim)
    receipt = deciding.act(workspace, seen, Action.REMOVE, f"Reworded as: {text.strip()}")
    return replace(receipt, message="The reworded claim is being checked.") if receipt.saved else receipt


def changes(workspace: Workspace, run: Run, result: Result) -> list[Change]:
    """Against the version before: sentences that changed, and sentences that were or are findings."""
    with workspace.database.read() as db:
        earlier = [version for version in runs.versions(db, run.draft_id or 0) if version.id < run.id]
        if not earlier:
            return []
        old = {
            sentence.id: [sentence, *parts]
            for sentence, parts in with_parts(claims.of_run(db, earlier[-1].id))
        }
        handling = claims.handling(db, (claim.id for claim in result.claims))
    pairs = [
        (old.pop(handling[sentence.id].previous_id or 0, []), [sentence, *parts])
        for sentence, parts in with_parts(result.claims)
    ]
    found = [_change(before, after) for before, after in [*pairs, *((gone, []) for gone in old.values())]]
    return [change for change in found if change.finding or change.before != change.after]


def _change(before: list[ClaimResult], after: list[ClaimResult]) -> Change:
    texts = before[0].claim if before else "", after[0].claim if after else ""
    if any(claim.is_finding for claim in before):
        return Change(*texts, "fixed" if all(claim.cleared for claim in after) else "still open")
    return Change(*texts, "new" if any(claim.is_finding for claim in after) else "")
