"""Bulk work at half price. A batch only fills the cache: what it leaves unanswered takes the usual path."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from xval.checkers.gateway import Gateway, attempt_of
from xval.checkers.messages import Problem, Prompt, Reply, digest
from xval.checkers.pauses import OUTAGES
from xval.checkers.prices import most_tokens, usage_of
from xval.checkers.providers import BatchClient, client_for
from xval.checkers.providers.failures import reply_to_error
from xval.checkers.repair import Outcome
from xval.checkers.roster import Checker
from xval.core.clock import now
from xval.core.errors import HaltedError
from xval.core.notices import Code, Progress, notice
from xval.core.review import Review, Usage
from xval.core.verdicts import Failure
from xval.store import answers, spending
from xval.workflows.engine.packets import Packet, pack
from xval.workflows.engine.reviews import as_given
from xval.workflows.engine.tasks import Task
from xval.workflows.workspace import Workspace

_BATCH_BYTES = 9_000_000  # Google takes 20 MB in one request, and JSON escapes can double Korean text
_FAILED_LOOKS = 10
# A batch is stored before it is submitted, as "unconfirmed <its name> <the time>", until it has an id.
_UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Batches:
    workspace: Workspace
    gateway: Gateway
    purpose: str
    checker: Checker
    contract: str

    def fill_cache(self, keys: dict[Task, list[str]], answered: Collection[str], report: Progress) -> None:
        client = client_for(self.checker.provider, self.checker.key)
        if not isinstance(client, BatchClient):
            return
        self._confirm(client)
        places = {
            key: (task, view) for task in keys for key, view in zip(keys[task], task.views, strict=True)
        }
        tried = set(answered)
        while True:
            if not self._open():
                self._submit_all(client, pack(self.checker, keys, tried, self.contract, warm=False))
            if not (batches := self._open()):
                return
            for batch_id, items in batches.items():
                report(notice(Code.BATCH, company=self.checker.provider.company))
                self._store(batch_id, items, self._wait(client, batch_id), places)
                tried.update(key for item in items.values() for key in item["keys"])

    def _open(self) -> dict[str, Any]:
        with self.workspace.database.read() as db:
            return answers.open_batches(db, self.purpose, self.checker.spec)

    def _submit_all(self, client: BatchClient, packets: list[Packet]) -> None:
        """As many as fit the spending limit. They will cost less than they hold, which may make room."""
        prompts: dict[str, Prompt] = {}
        items: dict[str, Any] = {}
        size = 0
        for packet in packets:
            try:
                request = packet.exchange(self.contract).request(packet.ids)
                prompt = self.gateway.outgoing(request, self.checker)
                most = usage_of(self.checker, most_tokens(prompt), batch=True)
                entry = self.gateway.ledger.reserve(self.checker, most, 0)
            except HaltedError as error:
                if error.args[0].code in (Code.COST_LIMIT, Code.TOKEN_LIMIT) and (prompts or self._open()):
                    break
                self._store("", items, {}, {})
                raise
            item_id = digest(list(packet.tasks))[:32]
            items[item_id], prompts[item_id] = {"keys": list(packet.tasks), "entry": entry}, prompt
            size += sum(len(text.encode()) for text in (prompt.system, *prompt.texts))
            if size > _BATCH_BYTES:
                self._submit(client, prompts, items)
                prompts, items, size = {}, {}, 0
        if prompts:
            self._submit(client, prompts, items)

    def _submit(self, client: BatchClient, prompts: dict[str, Prompt], items: dict[str, Any]) -> None:
        name = f"xval-{uuid4().hex}"
        unconfirmed = f"{_UNCONFIRMED} {name} {now()}"
        with self.workspace.database.write() as db:
            answers.add_batch(db, unconfirmed, self.purpose, self.checker.spec, items)
        try:
            batch_id = client.submit(self.checker.model, name, prompts)
        except Exception as error:
            failure, detail = self._problem(error)
            if failure not in OUTAGES:  # or it may have arrived all the same
                self._store(unconfirmed, items, {}, {})
            provider = self.checker.provider.label
            raise HaltedError(
                notice(Code.BATCH_REFUSED, provider=provider, detail=detail or failure)
            ) from None
        with self.workspace.database.write() as db:
            answers.rename_batch(db, unconfirmed, batch_id)

    def _confirm(self, client: BatchClient) -> None:
        """Looks up the batches that were being submitted when the work was stopped."""
        for unconfirmed, items in self._open().items():
            if not unconfirmed.startswith(_UNCONFIRMED):
                continue
            _, name, at = unconfirmed.split()
            with self.workspace.database.read() as db:
                others = answers.batch_ids(db)
            try:
                batch_id = client.find(name, len(items), datetime.fromisoformat(at), others)
            except Exception as error:
                raise self._unreachable(self._problem(error).failure) from None
            if batch_id is None:
                self._store(unconfirmed, items, {}, {})
                continue
            with self.workspace.database.write() as db:
                answers.rename_batch(db, unconfirmed, batch_id)

    def _wait(self, client: BatchClient, batch_id: str) -> dict[str, Reply]:
        failed_looks = 0
        while True:
            self.gateway.raise_if_halted()
            try:
                if (replies := client.collect(batch_id)) is not None:
                    return replies
                failed_looks = 0
            except Exception as error:
                failure = self._problem(error).failure
                if failure == Failure.UNKNOWN_MODEL:  # a 404: the provider no longer has the batch
                    return {}
                if (failed_looks := failed_looks + 1) == _FAILED_LOOKS:
                    raise self._unreachable(failure) from None
            self.gateway.sleep(self.workspace.settings.batch_poll_seconds)

    def _problem(self, error: Exception) -> Problem:
        reply = reply_to_error(error, self.checker.provider, self.checker.key)
        if reply.limits.unpaid:
            self.gateway.plans.note_unpaid(self.checker)
        return reply.problem or Problem(Failure.BAD_RESPONSE)

    def _unreachable(self, failure: Failure) -> HaltedError:
        return HaltedError(
            notice(Code.BATCH_UNREACHABLE, company=self.checker.provider.company, failure=failure)
        )

    def _store(
        self, batch_id: str, items: dict[str, Any], replies: dict[str, Reply], places: dict[str, Any]
    ) -> None:
        """Closes a batch. What has no reply is booked at nothing."""
        valid: dict[str, Outcome[Review]] = {}
        usages = {}
        for item_id, item in items.items():
            reply = replies.get(item_id)
            usage = usages[item["entry"]] = (
                usage_of(self.checker, reply.tokens, batch=True) if reply else Usage()
            )
            if reply and all(key in places for key in item["keys"]):
                packet = Packet(places[item["keys"][0]][1], {key: places[key][0] for key in item["keys"]})
                attempts = [attempt_of(self.checker, reply, usage)]
                outcomes = packet.exchange(self.contract).outcomes(reply, attempts, packet.ids)
                valid |= {
                    item["keys"][id - 1]: outcome for id, outcome in outcomes.items() if not outcome.problem
                }
        with self.workspace.database.write() as db:
            for key, outcome in valid.items():
                answers.keep(db, key, places[key][0].case_id, self.purpose, as_given(outcome))
            for entry, usage in usages.items():
                spending.settle(db, entry, usage)
            answers.close_batch(db, batch_id)
