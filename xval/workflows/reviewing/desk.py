"""One claim as a reviewer sees it, and the way through the queue."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from xval.core.access.people import Person
from xval.core.cases import Case
from xval.core.checks import RunState, Version
from xval.core.errors import InputError
from xval.core.history.lapses import Lapse
from xval.core.history.log import Action, Step, not_undone
from xval.core.history.permissions import is_party, may_rule
from xval.core.history.settlement import ClaimState
from xval.core.history.standing import Standing
from xval.core.result import ClaimResult
from xval.core.source import Source
from xval.core.translation import say, to_say
from xval.core.verdicts import Status, Verdict
from xval.store import cases, checks, facts, queue, seen, sources
from xval.store.database import Connection
from xval.store.queue import Filter as Filter
from xval.workflows.workspace import Workspace

COUNT_UP_TO = 1_000
_NOT_FOUND = to_say("That claim does not exist, or it is confidential and not shared with you.")
_ON_SCREEN_SECONDS = 120

# Who is looking at what. It locks nothing: it only keeps colleagues from moving in step.
_on_screen: defaultdict[Path, dict[str, tuple[int, float]]] = defaultdict(dict)


@dataclass(frozen=True)
class Desk:
    person: Person
    state: ClaimState
    version: Version | None  # that holds the claim, if it is in one that this person may see
    confidential: bool
    sources: dict[str, Source]  # by hash
    with_pdf: set[str]
    rejected_elsewhere: list[Step]  # those that this person may see
    blind: bool = False

    @property
    def case(self) -> Case:
        return self.state.case

    @property
    def claim(self) -> ClaimResult:
        return self.state.claim

    @property
    def standing(self) -> Standing:
        return self.state.standing

    @property
    def being_checked(self) -> bool:
        stopped = self.version is not None and self.version.state != RunState.RUNNING
        return bool(self.claim.id) and self.claim.status == Status.PENDING and not stopped

    @property
    def proposal(self) -> Verdict | None:
        """The verdict that there is to approve: none where the models differ."""
        verdicts = {review.verdict for review in self.claim.reviews if review.verdict}
        finished = self.claim.status not in (Status.PENDING, Status.SET_ASIDE)
        return verdicts.pop() if len(verdicts) == 1 and finished and not self.blind else None

    @property
    def may_rule(self) -> bool:
        return may_rule(self.person, self.state) and not self.blind

    @property
    def rules(self) -> bool:
        """Whether this person's verdict is a ruling without their saying so."""
        return self.may_rule and not is_party(self.person, self.state)

    @property
    def own_verdicts(self) -> list[Step]:
        """This person's verdicts on the claim, in any version, that they have not undone."""
        mine = [step for step in not_undone(self.state.facts.steps) if step.person == self.person.id]
        return [step for step in mine if step.verdict and step.action != Action.BULK]

    @property
    def last_own_verdict(self) -> Step | None:
        """On these same words. Deciding again keeps its note and its evidence."""
        known = self.state.facts.cases
        return next((s for s in self.own_verdicts[::-1] if known[s.case_id].words == self.case.words), None)

    @property
    def has_evidence_against(self) -> bool:
        """Whether "contradicted" would be saved with a passage if the person marked none. A blind desk never tells."""
        own = self.last_own_verdict
        quoted = any(review.verdict == Verdict.CONTRADICTED and review.spans for review in self.claim.reviews)
        return not self.blind and (quoted or bool(own and own.marked_by_person))

    @property
    def lapsed(self) -> list[tuple[Step, Lapse]]:
        unanswered = bool(self.claim.id) and self.claim.status == Status.PENDING
        return [] if unanswered or self.blind else self.standing.lapsed

    @property
    def renewable(self) -> Step | None:
        """The lapsed approval or waiver that one key renews."""
        steps = [step for step, _ in self.lapsed if not step.rejects and (self.rules or not step.is_ruling)]
        return steps[-1] if steps else None


def desk_of(db: Connection, person: Person, case_id: int) -> Desk:
    """The case in the check where it most needs a person, preferring those that this person may see."""
    states = facts.of_cases(db, [case_id]).get(case_id)
    if not states:
        raise InputError(_NOT_FOUND)
    visible = checks.visible_among(db, (state.facts.version_id for state in states), person)
    state = next((state for state in states if state.facts.version_id in visible), states[0])
    version_id = None if state.facts.retired else state.facts.version_id
    return _desk(
        db,
        person,
        state,
        checks.load(db, version_id, person) if version_id in visible and version_id else None,
    )


def desk_now(db: Connection, shown: Desk) -> Desk:
    """The same claim as it stands now. Raises `InputError` if the person may see it no longer."""
    version_id = shown.state.facts.version_id
    if version_id is None or shown.state.facts.retired:
        return desk_of(db, shown.person, shown.case.id)
    states = facts.of_version(db, version_id, [shown.claim.id])
    if not states:
        raise InputError(_NOT_FOUND)
    return _desk(db, shown.person, states[0], shown.version and checks.load(db, version_id, shown.person))


def require_still_visible(db: Connection, shown: Desk) -> None:
    """Raises `InputError` if the claim or its version has been deleted or hidden since it was shown."""
    version_hidden = shown.version and not checks.visible_among(db, [shown.version.id], shown.person)
    if version_hidden or not cases.visible_among(db, [shown.case.id], shown.person):
        raise InputError(_NOT_FOUND)


def open_case(workspace: Workspace, case_id: int) -> Desk:
    """For the Review page, where a spot check or a second opinion is shown without its verdicts."""
    person = workspace.person
    with workspace.database.read() as db:
        desk, known = desk_of(db, person, case_id), seen.has_seen_case(db, case_id, person.id)
    _on_screen[workspace.database.path][person.id] = case_id, time.monotonic()
    if desk.state.blind_for and person.id not in desk.standing.voters:
        return replace(desk, blind=True)
    if not known:
        with workspace.database.write(flush=False) as db:
            seen.note_cases(db, [case_id], person.id)
    return desk


def open_claim(workspace: Workspace, version: Version, state: ClaimState) -> Desk:
    """For the Check page, which shows the version's verdicts anyway."""
    _on_screen[workspace.database.path][workspace.person.id] = state.case.id, time.monotonic()
    return desks_in(workspace, version, [state])[0]


def desks_in(workspace: Workspace, version: Version, states: Iterable[ClaimState]) -> list[Desk]:
    """Of claims on the Check page that are not the open one."""
    with workspace.database.read() as db:
        return [_desk(db, workspace.person, state, version) for state in states]


def _desk(db: Connection, person: Person, state: ClaimState, version: Version | None) -> Desk:
    case, elsewhere = state.case, state.rejected_elsewhere
    visible = cases.visible_among(db, [case.id, *(step.case_id for step in elsewhere)], person)
    if case.id not in visible:
        raise InputError(_NOT_FOUND)
    texts = {hash: sources.load(db, hash, case.private_to) for hash in case.source_hashes}
    with_pdf = {hash for hash in texts if sources.has_pdf(db, hash)}
    rejections = [step for step in elsewhere if step.case_id in visible]
    return Desk(person, state, version, visible[case.id], texts, with_pdf, rejections)


def next_case(
    workspace: Workspace, wanted: Filter, after: Desk | None = None, decided: bool = True
) -> int | None:
    """The case that follows `after`, going round to the start.

    After a decision it prefers one that no colleague has open. Skipping passes none over.
    """
    person, recently = workspace.person, time.monotonic() - _ON_SCREEN_SECONDS
    screens = list(_on_screen[workspace.database.path].items())
    with workspace.database.read() as db:
        if after is None:
            return queue.following(db, person, wanted, queue.START)
        taken = [case for who, (case, at) in screens if decided and who != person.id and at > recently]
        for avoid in (taken, []) if taken else ([],):
            for position in ((after.state.urgency, after.case.id), queue.START):
                if found := queue.following(db, person, wanted, position, [after.case.id, *avoid]):
                    return found
        # It may still wait, in another check: a waiver holds in one check alone.
        again = queue.following(db, person, wanted, queue.START)
        return (
            again
            if again and desk_of(db, person, again).state.facts.check_id != after.state.facts.check_id
            else None
        )


def claims_of(workspace: Workspace, case_ids: Iterable[int]) -> list[str]:
    """The words of those that the person may see."""
    with workspace.database.read() as db:
        visible = cases.visible_among(db, case_ids, workspace.person)
        return [states[0].claim.claim for _, states in sorted(facts.of_cases(db, visible).items())]


def queue_sizes(workspace: Workspace) -> Counter[str]:
    with workspace.database.read() as db:
        return queue.sizes(db, workspace.person)


def size_in_words(workspace: Workspace, wanted: Filter) -> str:
    if not wanted.narrows:
        return f"{queue_sizes(workspace)[wanted.queue]:,}"
    with workspace.database.read() as db:
        size = queue.size(db, workspace.person, wanted, COUNT_UP_TO + 1)
    return say("over {count:,}", count=COUNT_UP_TO) if size > COUNT_UP_TO else f"{size:,}"
