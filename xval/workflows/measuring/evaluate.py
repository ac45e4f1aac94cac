"""Runs the golden set afresh with another model, prompt or request size, and compares with before."""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from xval.checkers.contract import CONTRACT
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker, checker_named, choose_checkers, require_usable
from xval.core.checks import CheckerSpecs
from xval.core.errors import HaltedError, InputError
from xval.core.evidence.adjudication import Adjudicator
from xval.core.measuring.comparison import Verdicts
from xval.core.notices import Code, Notice, Progress, notice, notice_of
from xval.core.review import Review
from xval.core.verdicts import Failure
from xval.store import cases, evaluations, labels, secrets, sources
from xval.store.database import Connection
from xval.workflows.engine.choice import with_views
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.tasks import Task
from xval.workflows.threads import in_background, in_parallel
from xval.workflows.workspace import Workspace

_SECONDS_TO_BEGIN = 5
# An outage or a refused key halts any run. These may be a few cases' own, which must not bar every evaluation.
_NEVER_READ = (Failure.BAD_REQUEST, Failure.SMALL_CONTEXT, Failure.UNAVAILABLE)
_MOST_UNREAD = 0.1


class Setup(BaseModel):
    checkers: CheckerSpecs = []
    contract: str = CONTRACT
    claims_per_request: int | None = Field(None, ge=1, le=8)
    batch: bool = False
    with_confidential: bool = False  # which keeps the whole evaluation on-device


@dataclass(frozen=True)
class Evaluation:
    id: int
    workspace: Workspace
    setup: Setup
    checkers: list[Checker]
    case_ids: list[int]

    def run(self, report: Progress = lambda _: None) -> None:
        """After a stop, the same set-up goes on from the answers that had arrived."""

        def tell(progress: Notice) -> None:
            with self.workspace.database.write() as db:
                evaluations.set_progress(db, self.id, progress)
            report(progress)

        with _lock(self.workspace, self.id):
            try:
                tell(notice(Code.JUDGED, done=0, total=len(self.case_ids)))
                self._judge(tell)
            except Exception as error:
                tell(notice_of(error))
                raise
            with self.workspace.database.write() as db:
                evaluations.finish(db, self.id)

    def start(self) -> None:
        """In the background, unless it is under way. It returns once `is_running` can tell."""
        if not is_running(self.workspace, self.id):
            begun = threading.Event()
            in_background(lambda: self.run(lambda _: begun.set()))
            begun.wait(_SECONDS_TO_BEGIN)

    def _judge(self, tell: Progress) -> None:
        purpose, database = f"evaluation-{self.id}", self.workspace.database
        with database.read() as db:
            gateway = self.workspace.gateway(purpose, sources.all_mask_terms(db))
        judging = Judging(
            self.workspace, gateway, purpose, tell, self.setup.contract, afresh=True, batch=self.setup.batch
        )
        by_sources = defaultdict(list)
        with database.read() as db:
            for case in cases.by_ids(db, self.case_ids).values():
                by_sources[case.source_hashes, case.private_to].append(case)
            finders = {
                (hashes, owner): QuoteFinder(
                    [sources.load(db, hash, owner) for hash in hashes], gateway.renderer
                )
                for hashes, owner in by_sources
            }
        tasks = []
        for key, group in by_sources.items():
            gateway.renderer.number_placeholders(finders[key].sources, [case.claim for case in group])
            tasks += with_views([Task(case.id, case.id, case.claim, finders[key]) for case in group])
        reviews: dict[Task, dict[int, Review]] = defaultdict(dict)
        lock, finished = threading.Lock(), set()
        failures: defaultdict[int, Counter[Failure | None]] = defaultdict(Counter)

        def deliver(seat: int, new: dict[Task, Review]) -> None:
            with lock, gateway.watch.sharing_halts():
                for task, review in new.items():
                    reviews[task][seat] = review
                    if not review.verdict:
                        failures[seat][review.failure] += 1
                        _require_measurable(failures[seat], len(tasks), review)
                complete = [task for task in new if len(reviews[task]) == len(self.checkers)]
                finished.update(complete)
            for task in complete:
                both = [review for _, review in sorted(reviews.pop(task).items())]
                finder, heed = task.finder, self.workspace.settings.heed_doubts
                agreed = (
                    Adjudicator(finder.sources, finder.facts, heed_doubts=heed)
                    .adjudicate(task.claim, both)
                    .verdict
                )
                verdicts = Verdicts.of(both, agreed)
                with database.write() as db:
                    evaluations.save_outcome(db, self.id, task.case_id, verdicts.model_dump_json())
            if complete:
                tell(notice(Code.JUDGED, done=len(finished), total=len(tasks)))

        seats = range(len(self.checkers))
        in_parallel(lambda seat: judging.run(self.checkers[seat], tasks, partial(deliver, seat)), seats, 2)


def is_running(workspace: Workspace, id: int) -> bool:
    try:
        with _lock(workspace, id).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _lock(workspace: Workspace, id: int) -> FileLock:
    return FileLock(workspace.database.path.parent / "locks" / f"evaluation-{id}")


def _require_measurable(failures: Counter[Failure | None], cases: int, last: Review) -> None:
    """Raises `HaltedError` once a checker's figure would say more of the set-up than of the model."""
    if failures.total() == cases or sum(failures[kind] for kind in _NEVER_READ) > cases * _MOST_UNREAD:
        code = Code.NOT_MEASURED_BECAUSE if last.failure_detail else Code.NOT_MEASURED
        raise HaltedError(
            notice(code, model=last.model, failure=str(last.failure), detail=last.failure_detail)
        )


def plan_evaluation(workspace: Workspace, setup: Setup) -> Evaluation:
    settings, keys = workspace.settings, workspace.keys
    for spec in setup.checkers if not setup.with_confidential else []:
        require_usable(checker_named(spec, settings, keys))  # a stand-in would measure the wrong model
    checkers = choose_checkers(setup.checkers, settings, keys, confidential=setup.with_confidential)
    checkers = [
        replace(c, claims_per_request=setup.claims_per_request or c.claims_per_request) for c in checkers
    ]
    setup = setup.model_copy(update={"checkers": [checker.spec for checker in checkers]})
    if not setup.contract.strip():
        raise InputError("The prompt is empty.")
    wanted = labels.Selection(
        evidence_only=True, with_confidential=all(checker.on_device for checker in checkers)
    )
    with workspace.database.read() as db:
        case_ids = labels.ids_after(db, workspace.person, wanted, 0, -1)
        if not wanted.with_confidential:
            case_ids = _that_may_leave(db, case_ids)
    if not case_ids:
        raise InputError(
            "There is no labelled case to evaluate on. Decide some claims, or import some. Bulk approvals and "
            "the examples never count, and confidential cases count only with on-device checkers."
        )
    with workspace.database.write() as db:
        return Evaluation(
            evaluations.begin(db, setup.model_dump_json()), workspace, setup, checkers, case_ids
        )


def _that_may_leave(db: Connection, case_ids: list[int]) -> list[int]:
    """An open case may hold words that someone has marked confidential since."""
    return [
        case.id
        for case in cases.by_ids(db, case_ids).values()
        if secrets.may_leave(db, case.claim, [sources.load(db, hash, None) for hash in case.source_hashes])
    ]
