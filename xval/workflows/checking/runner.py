"""Carries a stored run to its end. Each answer is written as it arrives, so a run can stop anywhere."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from filelock import FileLock

from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import checker_named, require_usable
from xval.core.adjudication import adjudicate, needs_second_reading
from xval.core.answer import Claim
from xval.core.errors import HaltedError, StoreError
from xval.core.result import Review
from xval.core.runs import Run, RunState
from xval.core.verdicts import Status
from xval.store import cases, claims, runs, sources
from xval.workflows.checking import revisions
from xval.workflows.checking.parts import extract_parts, extractor_among
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.tasks import Task, with_views
from xval.workflows.threads import error_in_words, in_parallel
from xval.workflows.workspace import Workspace

Report = Callable[[str], None]


def execute(workspace: Workspace, run_id: int, report: Report = lambda _: None) -> None:
    """Returns when the run is done, cancelled or waiting. A second caller waits for the first."""
    database = workspace.database
    # The system releases this lock when a process dies, so a killed run can be resumed at once.
    with FileLock(database.path.parent / "locks" / f"run-{run_id % 1000}"):
        try:
            while run := _with_work_left(workspace, run_id):
                _Pass(workspace, run, report).go()
        except Exception as error:
            with suppress(StoreError), database.write() as db:
                if runs.state_of(db, run_id) is None:
                    return  # its source was deleted
                if runs.load(db, run_id).state == RunState.RUNNING:
                    runs.change(db, run_id, state=RunState.WAITING, progress=error_in_words(error))
            if not isinstance(error, HaltedError):
                raise


def _with_work_left(workspace: Workspace, run_id: int) -> Run | None:
    with workspace.database.write() as db:
        run, (finished, total) = runs.load(db, run_id), claims.progress(db, run_id)
        if run.state == RunState.RUNNING and finished == total:
            runs.change(db, run_id, state=RunState.DONE, progress="")
        return run if run.state == RunState.RUNNING and finished < total else None


class _Pass:
    """One pass over the claims that are pending now."""

    def __init__(self, workspace: Workspace, run: Run, report: Report) -> None:
        self.workspace, self.database, self.run, self.report = workspace, workspace.database, run, report
        named = (checker_named(spec, workspace.settings, workspace.keys) for spec in run.options.checkers)
        self.checkers = [replace(require_usable(checker), for_draft=bool(run.draft_id)) for checker in named]
        self.gateway = workspace.gateway(
            run.purpose, run.options.mask_terms, run.confidential, self._raise_if_halted
        )
        with self.database.read() as db:
            self.finder = QuoteFinder(
                [sources.load(db, hash) for hash in run.source_hashes], self.gateway.renderer
            )
        self.judging = Judging(workspace, self.gateway, run.purpose, self._say, batch=run.options.batch)
        self.remote = not all(checker.on_device for checker in self.checkers)

    def go(self) -> None:
        if self.remote:
            self.gateway.renderer.number_placeholders(
                self.finder.sources, [task.claim for task in self._tasks()], self.run.draft_text or ""
            )
        if self.run.draft_id and not self.run.extracted:
            self._say("Splitting the draft into claims")
            extractor = extractor_among(self.checkers, self.run.options.author)
            extract_parts(self.workspace, self.run, self.gateway, extractor)
        self._say("")
        # Views are planned for all claims, so that they come out the same when a run is resumed.
        tasks = with_views(self._tasks(), draft=bool(self.run.draft_id))
        self._conclude(task.id for task in tasks)
        in_parallel(
            partial(self._judge, tasks), range(len(self.checkers)), 1 if self.run.options.economy else 2
        )

    def _tasks(self) -> list[Task]:
        with self.database.read() as db:
            found = claims.of_run(db, self.run.id)
            handling = claims.handling(db, (claim.id for claim in found))
        return [
            Task(c.id, c.case_id, Claim(c.claim, c.context), self.finder, handling[c.id].read_whole)
            for c in found
        ]

    def _judge(self, tasks: list[Task], seat: int) -> None:
        with self.database.read() as db:
            pending = {claim.id for claim in claims.of_run(db, self.run.id) if claim.status == Status.PENDING}
            reviews = claims.reviews_by_seat(db, pending)
        turn = seat if self.run.options.economy else 0  # in economy mode the second checker follows the first
        due = [
            t for t in tasks if t.id in pending and seat not in reviews[t.id] and len(reviews[t.id]) >= turn
        ]
        self.judging.run(self.checkers[seat], due, partial(self._save, seat))

    def _save(self, seat: int, reviews: dict[Task, Review]) -> None:
        with self.database.write() as db:
            for task, review in reviews.items():
                claims.save_review(db, task.id, seat, review)
        self._conclude(task.id for task in reviews)

    def _conclude(self, ids: Iterable[int]) -> None:
        """Adjudicate those of the claims that have all their reviews. Guards run outside the write lock."""
        with self.database.read() as db:
            pending = [
                claim for claim in claims.by_ids(db, ids) if claim.status == Status.PENDING and claim.reviews
            ]
            handling = claims.handling(db, (claim.id for claim in pending))
        facts, unread = self.finder.facts, any(source.unread_pages for source in self.finder.sources)
        outcomes = []
        for claim in pending:
            if len(claim.reviews) < len(self.checkers) and (
                not self.run.options.economy
                or needs_second_reading(claim.claim, claim.reviews[0], claim.high_risk, facts)
            ):
                continue
            is_sentence = claim.is_sentence and not handling[claim.id].must_check
            outcome = adjudicate(
                claim.claim, claim.reviews, facts, may_set_aside=is_sentence, unread_pages=unread
            )
            outcomes.append((claim, outcome))
        if not outcomes:
            return
        with self.database.write() as db:
            for claim, outcome in outcomes:
                if previous_id := handling[claim.id].previous_id:
                    outcome = revisions.carry_over(db, self.run, claim, previous_id, outcome)
                claims.save_adjudication(db, claim.id, outcome, claim.reviews)
                revisions.refer_if_stuck(db, claim.id, handling[claim.id].open_rounds)
            cases.refresh(db, (claim.case_id for claim, _ in outcomes))
            finished, total = claims.progress(db, self.run.id)
        self.report(f"{finished} of {total} claims checked")

    def _say(self, progress: str) -> None:
        with self.database.write() as db:
            runs.change(db, self.run.id, progress=progress)
        if progress:
            self.report(progress)

    def _raise_if_halted(self) -> None:
        with self.database.read() as db:
            state, confidential = runs.state_of(db, self.run.id) or (RunState.CANCELLED, False)
        if state != RunState.RUNNING:
            raise HaltedError("Cancelled.")
        if confidential and self.remote:
            raise HaltedError(
                "This text is now confidential, so no more is sent. Check it again to run on-device."
            )
