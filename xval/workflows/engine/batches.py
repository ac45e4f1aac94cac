"""Bulk work at half price. A batch only fills the cache: what it leaves unanswered takes the usual path."""

import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from xval.checkers.gateway import Gateway, attempt_of
from xval.checkers.messages import Prompt, Reply, digest
from xval.checkers.prices import most_tokens, usage_of
from xval.checkers.providers import BatchClient, client_for
from xval.checkers.providers.failures import reply_to_error
from xval.checkers.repair import Outcome
from xval.checkers.roster import Checker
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


@dataclass(frozen=True)
class Batches:
    workspace: Workspace
    gateway: Gateway
    purpose: str
    checker: Checker
    contract: str

    def fill_cache(self, keys: dict[Task, list[str]], answered: Container[str], report: Progress) -> None:
        client = client_for(self.checker.provider, self.checker.key)
        if not isinstance(client, BatchClient):
            return
        if not self._open():
            self._submit_all(client, pack(self.checker, keys, answered, self.contract, warm=False))
        places = {
            key: (task, view) for task in keys for key, view in zip(keys[task], task.views, strict=True)
        }
        for batch_id, items in self._open().items():
            report(notice(Code.BATCH, company=self.checker.provider.company))
            self._store(batch_id, items, self._wait(client, batch_id), places)

    def _open(self) -> dict[str, Any]:
        with self.workspace.database.read() as db:
            return answers.open_batches(db, self.purpose, self.checker.spec)

    def _submit_all(self, client: BatchClient, packets: list[Packet]) -> None:
        prompts: dict[str, Prompt] = {}
        items: dict[str, Any] = {}
        size = 0
        with suppress(HaltedError):  # what fits the limit is sent; the usual path says why the rest waits
            for packet in packets:
                prompt = self.gateway.outgoing(packet.exchange(self.contract).request(packet.ids))
                most = usage_of(self.checker, most_tokens(prompt), batch=True)
                item_id = digest(list(packet.tasks))[:32]
                items[item_id] = {
                    "keys": list(packet.tasks),
                    "entry": self.gateway.ledger.reserve(self.checker, most, 0),
                }
                prompts[item_id] = prompt
                size += sum(len(text.encode()) for text in (prompt.system, *prompt.texts))
                if size > _BATCH_BYTES:
                    self._submit(client, prompts, items)
                    prompts, items, size = {}, {}, 0
        if prompts:
            self._submit(client, prompts, items)

    def _submit(self, client: BatchClient, prompts: dict[str, Prompt], items: dict[str, Any]) -> None:
        try:
            batch_id = client.submit(self.checker.model, prompts)
        except Exception:  # the usual path meets the same fault, and names it for each claim
            for item in items.values():
                self.gateway.ledger.settle(item["entry"], Usage())
            return
        with self.workspace.database.write() as db:
            answers.add_batch(db, batch_id, self.purpose, self.checker.spec, items)

    def _wait(self, client: BatchClient, batch_id: str) -> dict[str, Reply]:
        failed_looks = 0
        while True:
            self.gateway.raise_if_halted()
            try:
                if (replies := client.collect(batch_id)) is not None:
                    return replies
                failed_looks = 0
            except Exception as error:
                failure, _ = reply_to_error(error, self.checker.key).problem or (Failure.BAD_RESPONSE, "")
                if failure == Failure.UNKNOWN_MODEL:  # a 404: the provider no longer has the batch
                    return {}
                if (failed_looks := failed_looks + 1) == _FAILED_LOOKS:
                    company = self.checker.provider.company
                    raise HaltedError(
                        notice(Code.BATCH_UNREACHABLE, company=company, failure=failure)
                    ) from None
            time.sleep(self.workspace.settings.batch_poll_seconds)

    def _store(
        self, batch_id: str, items: dict[str, Any], replies: dict[str, Reply], places: dict[str, Any]
    ) -> None:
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
