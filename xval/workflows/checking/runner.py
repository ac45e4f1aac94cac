"""Carries a stored version to its end. Each answer is written as it arrives, so it can stop anywhere."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from filelock import FileLock

from xval.checkers.pace import pace_of
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker, require_usable
from xval.core.cases import Claim
from xval.core.checks import RunState, Version
from xval.core.drafts import table_headers
from xval.core.errors import HaltedError, StoreError
from xval.core.evidence.adjudication import Adjudication, Adjudicator, Kind
from xval.core.history.log import Action
from xval.core.history.settlement import ClaimState
from xval.core.notices import Code, Notice, Progress, notice, notice_of
from xval.core.review import Review
from xval.core.verdicts import Status
from xval.store import checks, claims, facts, index, readings, sources
from xval.workflows.checking import pausing
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.planning import Planner
from xval.workflows.engine.tasks import Task
from xval.workflows.threads import in_parallel
from xval.workflows.workspace import Workspace

_CLAIMS_A_WRITE = 200
_LOOK_SECONDS = 0.05


def execute(workspace: Workspace, version_id: int, report: Progress = lambda _: None) -> None:
    """Returns when the version is done, cancelled or waiting. A second caller waits for the first."""
    database = workspace.database
    # The system releases this lock when a process dies, so a killed run can be resumed at once.
    with FileLock(database.path.parent / "locks" / f"run-{version_id % 1000}"):
        circumstances = {}
        try:
            while version := _with_work_left(workspace, version_id):
                pausing.note_visit(workspace, version)
                workspace = pausing.with_makers_keys(workspace, version)
                if workspace.visit_keys is not None:  # as they are now, so that no change goes unnoticed
                    circumstances = {"circumstances": pausing.circumstances(workspace, version)}
                _Pass(workspace, version, report).go()
        except Exception as error:
            with suppress(StoreError), database.write() as db:
                if (state := checks.state_of(db, version_id)) is None:
                    return  # its source was deleted
                if state == RunState.RUNNING:
                    why = notice_of(error)
                    checks.set_state(
                        db, version_id, RunState.WAITING, notice(why.code, **why.values | circumstances)
                    )
            if not isinstance(error, HaltedError):
                raise


def _with_work_left(workspace: Workspace, version_id: int) -> Version | None:
    with workspace.database.write() as db:
        if checks.state_of(db, version_id) != RunState.RUNNING:
            return None
        finished, total = claims.progress(db, version_id)
        if finished < total:
            return checks.unguarded(db, version_id)
        checks.set_state(db, version_id, RunState.DONE)
        pausing.forget_visit(workspace, version_id)
        return None


class _Pass:
    """One pass over the claims that are pending now."""

    def __init__(self, workspace: Workspace, version: Version, report: Progress) -> None:
        self.database, self.version, self.report = workspace.database, version, report
        named = pausing.checkers_of(workspace, version)
        self.is_draft = version.draft_text is not None
        self.checkers = [replace(require_usable(checker), for_draft=self.is_draft) for checker in named]
        with self.database.read() as db:
            terms = sources.mask_terms(db, checks.source_wordings(db, version.check_id))
            texts = [sources.load(db, hash, version.described_by) for hash in version.source_hashes]
            self.states = facts.of_version(db, version.id)
            history = readings.source_history(db, version.check_id, version.id)
        terms = sorted({*terms, *version.options.mask_terms})
        self.gateway = workspace.gateway(version.purpose, terms, self._raise_if_halted)
        self.gateway.renderer.arrange(texts, list(history.values()))
        self.finder = QuoteFinder(texts, self.gateway.renderer)
        cites = [cite for state in self.states for cite in state.claim.cites]
        self.adjudicator = Adjudicator(
            texts, self.finder.facts, cites, heed_doubts=workspace.settings.heed_doubts
        )
        self.headers = table_headers(version.draft_text or "")
        self.judging = Judging(
            workspace, self.gateway, version.purpose, self._say, batch=version.options.batch
        )
        self.claims = [Claim(state.claim.claim, state.claim.context) for state in self.states]
        self.planner = Planner(self.judging, self.checkers, self.finder, self.claims, history)

    def go(self) -> None:
        tasks = [
            Task(s.claim.id, s.case.id, claim, self.finder, self._asked(s, Action.READ_WHOLE), s.claim.cites)
            for s, claim in zip(self.states, self.claims, strict=True)
        ]
        if not all(checker.on_device for checker in self.checkers):
            self.gateway.renderer.number_placeholders(
                self.finder.sources, self.claims, self.version.draft_text or ""
            )
        tasks = self._planned(tasks)
        self._conclude(state.claim.id for state in self.states if state.claim.reviews)
        for checker in self.checkers:
            self.gateway.plans.require(checker)  # before another is paid
        judge = partial(self._judge, tasks, self._held_up(tasks), threading.Event())
        in_parallel(judge, range(len(self.checkers)), 1 if self.version.economy else 2)

    def _planned(self, tasks: list[Task]) -> list[Task]:
        """The pending tasks with their views, which are stored so that a later pass gives the same."""
        pending = {state.claim.id for state in self.states if state.claim.status == Status.PENDING}
        recalled = self.planner.recall([task for task in tasks if task.id in pending])
        new = self.planner.complete(recalled)
        with self.database.write(flush=False) as db:
            self.planner.keep(db, new)
            for claim_id in recalled.reopened:
                claims.ask_again(db, (self.version.id, claim_id), range(len(self.checkers)))
        planned = {task.id: task for task in [*recalled.ready, *new]}
        return [planned[task.id] for task in tasks if task.id in planned]

    def _reopen(self, tasks: list[Task]) -> None:
        """They stay pending, and the next pass plans them anew."""
        with self.database.write(flush=False) as db:
            self.planner.keep(db, tasks, reopened=True)

    def _held_up(self, tasks: list[Task]) -> Checker | None:
        """The checker that seems to have paused the work before. The other waits for its first answer."""
        remote = [checker for checker in self.checkers if not checker.on_device]
        if len(remote) < 2 or self.version.economy or self.version.options.batch:
            return None
        first, second = (
            (pace_of(one).was_stopped, len(self._due(tasks, seat))) for seat, one in enumerate(remote)
        )
        return None if first == second else remote[second > first]

    def _asked(self, state: ClaimState, action: Action) -> bool:
        return any(step.check_id == self.version.check_id for step in state.standing.all(action))

    def _judge(
        self, tasks: list[Task], held_up: Checker | None, one_ended: threading.Event, seat: int
    ) -> None:
        checker = self.checkers[seat]
        try:
            while held_up and held_up is not checker and not self.gateway.watch.answers_of(held_up):
                if one_ended.wait(_LOOK_SECONDS):
                    break
            self.judging.run(checker, self._due(tasks, seat), partial(self._save, seat), self._reopen)
        finally:
            one_ended.set()

    def _due(self, tasks: list[Task], seat: int) -> list[Task]:
        with self.database.read() as db:
            pending = claims.pending(db, self.version.id)
            reviews = claims.reviews(db, ((self.version.id, id) for id in pending))
        turn = seat if self.version.economy else 0  # in economy mode the second checker follows the first
        seats = {task: reviews[self.version.id, task.id] for task in tasks if task.id in pending}
        return [task for task, answered in seats.items() if seat not in answered and len(answered) >= turn]

    def _save(self, seat: int, reviews: dict[Task, Review]) -> None:
        # A whole draft can come from the cache at once, which must not keep colleagues from deciding.
        items = list(reviews.items())
        for at in range(0, len(items), _CLAIMS_A_WRITE):
            some = items[at : at + _CLAIMS_A_WRITE]
            with self.database.write(flush=False) as db:  # the answers themselves are in the cache
                for task, review in some:
                    claims.save_review(db, (self.version.id, task.id), seat, review)
                enough = 1 if self.version.economy else len(self.checkers)
                answered = claims.with_reviews(db, self.version.id, (task.id for task, _ in some), enough)
            if answered:
                self._conclude(answered)

    def _conclude(self, ids: Iterable[int]) -> None:
        """Adjudicate those of the claims that have all their reviews. Guards run outside the write lock."""
        with self.database.read() as db:
            states = facts.of_version(db, self.version.id, ids)
        outcomes = {state.claim.id: outcome for state in states if (outcome := self._outcome(state))}
        if not outcomes:
            return
        with self.database.write(flush=False) as db:
            for claim_id, outcome in outcomes.items():
                claims.save_adjudication(db, (self.version.id, claim_id), outcome)
            index.refresh_claims(db, self.version.id, outcomes)
            finished, total = claims.progress(db, self.version.id)
        self.report(notice(Code.CHECKED, done=finished, total=total))

    def _outcome(self, state: ClaimState) -> Adjudication | None:
        claim = state.claim
        if claim.status != Status.PENDING or not claim.reviews:
            return None
        if len(claim.reviews) < len(self.checkers) and (
            not self.version.economy
            or self.adjudicator.needs_second_reading(
                claim.claim, claim.reviews[0], claim.high_risk, claim.cites
            )
        ):
            return None
        return self.adjudicator.adjudicate(
            Claim(claim.claim, claim.context), claim.reviews, self._kind(state), claim.cites
        )

    def _kind(self, state: ClaimState) -> Kind:
        if not state.claim.is_sentence or self._asked(state, Action.CHECK_ANYWAY):
            return Kind.CLAIM
        return Kind.TABLE_HEADER if state.claim.draft_span in self.headers else Kind.SENTENCE

    def _say(self, progress: Notice) -> None:
        with self.database.write(flush=False) as db:
            checks.set_progress(db, self.version.id, progress)
        self.report(progress)

    def _raise_if_halted(self) -> None:
        with self.database.read() as db:
            if checks.state_of(db, self.version.id) != RunState.RUNNING:
                raise HaltedError(notice(Code.CANCELLED))
