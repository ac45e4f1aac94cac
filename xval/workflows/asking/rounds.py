"""Puts one question to two models, and to the judge if need be. Each reply is stored as it arrives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from xval.checkers import ask_prompts
from xval.checkers.ask_prompts import Comparison, answer_request, judge_request, reply_to
from xval.checkers.messages import Request, digest
from xval.core.ask.citations import shortfall
from xval.core.ask.deciding import decide, needs_judge
from xval.core.ask.kinds import is_factual
from xval.core.ask.models import AskResult, ModelAnswer, Opinion, Round, ScoredAnswer
from xval.core.ask.verifiers import verify
from xval.core.notices import TO_STORE, Notice
from xval.core.translation import ENGLISH, in_language
from xval.store import questions, spending
from xval.workflows.asking.setup import Plan
from xval.workflows.threads import in_parallel
from xval.workflows.workspace import Workspace

T = TypeVar("T")
Step = TypeVar("Step", Round, Opinion)

_ROUNDS = ("answer{}", "again{}")  # the names under which each seat's replies are stored


def replies_in(result: AskResult) -> dict[str, Round]:
    """What need not be asked for again."""
    return {
        name.format(seat): round
        for seat, answer in enumerate(result.answers)
        for name, round in zip(_ROUNDS, answer.rounds, strict=False)
        if round.reply
    }


class Asking:
    def __init__(self, workspace: Workspace, plan: Plan, stored: questions.Stored) -> None:
        self.database, self.plan, self.stored = workspace.database, plan, stored
        self.purpose = f"question-{stored.id}"
        # One model's answer is worth showing, so a provider that cannot answer only fails.
        self.gateway = replace(
            workspace.gateway(self.purpose, plan.options.mask_terms),
            pauses=False,
            waiting=lambda checker, _, wait: self.gateway.watch.tell_wait(checker, wait, 1, self._tell),
        )

    def _tell(self, waits_for: Notice) -> None:
        with self.database.write() as db:
            questions.save_stop(db, self.stored.id, waits_for)

    def result(self) -> AskResult:
        question = self.plan.question
        for checker in (*self.plan.answerers, self.plan.judge):
            self.gateway.plans.require(checker)  # before another is paid
        answers = _both(self._answer)
        opinions = _both(partial(self._opinion, answers)) if needs_judge(question.text, answers) else []
        with self.database.read() as db:
            usage = spending.usage_for(db, self.purpose)
        return AskResult(
            id=self.stored.id,
            asked_at=self.stored.created_at,
            asked_by=self.stored.owner_name,
            question=question.text,
            pattern=question.pattern,
            answers=answers,
            opinions=opinions,
            usage=usage,
            prompt_version=ask_prompts.PROMPT_VERSION,
            **decide(question.text, answers, opinions)._asdict(),
        )

    def _answer(self, seat: int) -> ScoredAnswer:
        question, checker = self.plan.question, self.plan.answerers[seat]
        rounds = [first := self._round(seat, _ROUNDS[0].format(seat), answer_request(question), [])]
        if first.reply and is_factual(question.text) and (missing := shortfall(first.reply)):
            with in_language(ENGLISH):  # the model is told the same, whoever asks
                again = answer_request(question, first.reply, missing)
            rounds.append(self._round(seat, _ROUNDS[1].format(seat), again, missing))
        return ScoredAnswer.of(checker.name, checker.model, rounds)

    def _round(self, seat: int, name: str, request: Request, missing: list[Notice]) -> Round:
        def ask() -> Round:
            outcome = reply_to(self.gateway, self.plan.answerers[seat], request, ModelAnswer)
            failure, detail = outcome.problem or (None, "")
            return Round(
                shortfall=missing,
                reply=outcome.value,
                failure=failure,
                failure_detail=detail,
                attempts=outcome.attempts,
            )

        round = self._once(name, Round, ask)
        if round.reply:
            round.findings = verify(self.plan.verifiers, self.plan.question, round.reply)
        return round

    def _opinion(self, answers: list[ScoredAnswer], first: int) -> Opinion:
        def ask() -> Opinion:
            judge, second = self.plan.judge, 1 - first
            request = judge_request(self.plan.question, answers[first], answers[second])
            outcome = reply_to(self.gateway, judge, request, Comparison)
            opinion = Opinion(
                checker=judge.name, model=judge.model, shown_first=first, attempts=outcome.attempts
            )
            if outcome.problem:
                opinion.failure = outcome.problem.failure
            elif said := outcome.value:
                opinion.equivalent, opinion.rationale = said.equivalent, said.rationale
                opinion.winner = (
                    None if said.equivalent else {"first": first, "second": second}.get(said.winner)
                )
            return opinion

        # The name holds the answers, so that an opinion is never reused for others.
        shown = digest([answer.model_dump(include={"answer", "reasoning"}) for answer in answers])
        return self._once(f"judge{first}_{shown[:12]}", Opinion, ask)

    def _once(self, name: str, kind: type[Step], ask: Callable[[], Step]) -> Step:
        """What arrived before a stop is not paid for again."""
        if name in self.stored.steps:
            return kind.model_validate(self.stored.steps[name])
        step = ask()
        if not step.failure:
            with self.database.write() as db:
                questions.save_step(db, self.stored.id, name, step.model_dump_json(context=TO_STORE))
        return step


def _both(work: Callable[[int], T]) -> list[T]:
    done: dict[int, T] = {}
    in_parallel(lambda seat: done.setdefault(seat, work(seat)), range(2), 2)
    return [done[0], done[1]]
