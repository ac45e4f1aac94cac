"""Ask a question, and follow it until it has a result."""

from collections.abc import Iterator
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout

from xval.checkers.ask_prompts import answer_request
from xval.checkers.messages import Tokens
from xval.checkers.prices import likely_tokens, total, usage_of
from xval.core.ask.models import AskResult
from xval.core.errors import StoreError
from xval.core.notices import TO_STORE, notice_of
from xval.core.translation import say, say_list
from xval.store import questions
from xval.store.questions import Stored as Stored
from xval.workflows.asking.rounds import Asking, replies_in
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
    """Go on with a question that was stopped, or ask again those that failed. No reply is paid for twice."""
    stored = show(workspace, id)
    planned = plan(workspace, stored.question, stored.options)
    with workspace.database.write() as db:
        if (result := questions.load(db, id).result) and result.can_be_completed:
            questions.drop_result(db, id)
            for name, reply in replies_in(result).items():
                questions.save_step(db, id, name, reply.model_dump_json(context=TO_STORE))
    _in_background(workspace, planned, id)


def ask_again(workspace: Workspace, id: int) -> int:
    """The same question afresh, as a new one, whose id it returns."""
    stored = show(workspace, id)
    return start(workspace, plan(workspace, stored.question, stored.options))


def show(workspace: Workspace, id: int) -> Stored:
    with workspace.database.read() as db:
        return questions.load(db, id)


def under_way(workspace: Workspace, id: int) -> bool:
    """The system releases the lock when a process dies, so a question never seems to run for ever."""
    with suppress(Timeout), _lock(workspace, id).acquire(timeout=0.1):
        return False
    return True


def listing(workspace: Workspace, waiting: bool, offset: int, limit: int) -> list[Stored]:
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
    return say(
        "Answered by {models}. If they differ, {judge} judges. Estimated cost: {cost}.",
        models=say_list(one.model for one in planned.answerers),
        judge=planned.judge.model,
        cost=total([*answers, opinion, opinion]).cost_in_words,
    )


def outgoing(workspace: Workspace, planned: Plan) -> Iterator[Outgoing]:
    """The first requests, exactly as they would be sent."""
    prompt = workspace.gateway("preview", planned.options.mask_terms).outgoing(
        answer_request(planned.question)
    )
    return (Outgoing(one.recipient, prompt) for one in planned.answerers)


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
        with workspace.database.write() as db:
            questions.save_stop(db, id, None)
        result = Asking(workspace, planned, stored).result()
        with workspace.database.write() as db:
            questions.save_result(db, result)
    except Exception as error:
        with suppress(StoreError), workspace.database.write() as db:
            questions.save_stop(db, id, notice_of(error))
        raise
    return result
