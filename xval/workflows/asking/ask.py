"""Ask a question, and follow it until it has a result."""

from collections.abc import Iterator
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout

from xval.checkers.ask_prompts import answer_request
from xval.checkers.messages import Tokens
from xval.checkers.prices import likely_tokens, total, usage_of
from xval.core.ask.models import AskResult
from xval.core.errors import StoreError
from xval.core.notices import notice_of
from xval.store import questions
from xval.store.questions import Listing as Listing
from xval.store.questions import Stored as Stored
from xval.workflows.asking.rounds import Asking
from xval.workflows.asking.setup import Plan, plan
from xval.workflows.checking.preview import Outgoing
from xval.workflows.threads import in_background
from xval.workflows.workspace import Workspace

_TOKENS_PER_REPLY = 400


def ask(workspace: Workspace, planned: Plan) -> AskResult:
    """Run to the end on this thread."""
    id = _store(workspace, planned)
    with _lock(workspace, id):
        return _finish(workspace, planned, id)


def start(workspace: Workspace, planned: Plan) -> int:
    """Store the question, let it go on in the background, and return its id."""
    id = _store(workspace, planned)
    _in_background(workspace, planned, id)
    return id


def resume(workspace: Workspace, id: int) -> None:
    stored = show(workspace, id)
    _in_background(workspace, plan(workspace, stored.question, stored.options), id)


def show(workspace: Workspace, id: int) -> Stored:
    with workspace.database.read() as db:
        return questions.load(db, id)


def under_way(workspace: Workspace, id: int) -> bool:
    """The system releases the lock when a process dies, so a question never seems to run for ever."""
    with suppress(Timeout), _lock(workspace, id).acquire(timeout=0.1):
        return False
    return True


def listing(workspace: Workspace, waiting: bool, offset: int, limit: int) -> list[Listing]:
    with workspace.database.read() as db:
        return questions.listing(db, waiting, offset, limit)


def count(workspace: Workspace, waiting: bool) -> int:
    with workspace.database.read() as db:
        return questions.count(db, waiting)


def plan_in_words(planned: Plan) -> str:
    """The estimate is for two answers, and for the judge in both orders."""
    request = answer_request(planned.question)
    sent = likely_tokens(request.instructions, planned.question.text)
    answers = [usage_of(checker, Tokens(sent, _TOKENS_PER_REPLY)) for checker in planned.answerers]
    opinion = usage_of(planned.judge, Tokens(sent + 2 * _TOKENS_PER_REPLY, _TOKENS_PER_REPLY))
    return (
        f"Answered by {' and '.join(one.model for one in planned.answerers)}. "
        f"If they differ, {planned.judge.model} judges. "
        f"Estimated cost: {total([*answers, opinion, opinion]).cost_in_words}."
    )


def outgoing(workspace: Workspace, planned: Plan) -> Iterator[Outgoing]:
    """The first requests, exactly as they would be sent."""
    prompt = workspace.gateway("preview", planned.options.mask_terms).outgoing(
        answer_request(planned.question)
    )
    return (Outgoing(one.recipient, prompt) for one in planned.answerers)


def as_draft(question: str, answer: str) -> str:
    """One sentence with its question: any source that mentions "Canberra" would support that alone."""
    return f"{question.rstrip('?？. ')} — {answer}"


def _store(workspace: Workspace, planned: Plan) -> int:
    with workspace.database.write() as db:
        return questions.add_or_resume(db, workspace.person, planned.question.text, planned.options)


def _lock(workspace: Workspace, id: int) -> BaseFileLock:
    return FileLock(workspace.database.path.parent / "locks" / f"question-{id % 1000}", thread_local=False)


def _in_background(workspace: Workspace, planned: Plan, id: int) -> None:
    def work() -> None:
        try:
            _finish(workspace, planned, id)
        finally:
            lock.release()

    lock = _lock(workspace, id)
    with suppress(Timeout):  # it is under way already
        lock.acquire(timeout=0.3)  # here, so that the question is under way once this returns
        in_background(work)


def _finish(workspace: Workspace, planned: Plan, id: int) -> AskResult:
    stored = show(workspace, id)
    if stored.result:
        return stored.result
    try:
        result = Asking(workspace, planned, stored).result()
        with workspace.database.write() as db:
            questions.save_result(db, result)
    except Exception as error:
        with suppress(StoreError), workspace.database.write() as db:
            questions.save_stop(db, id, notice_of(error))
        raise
    return result
