"""Chooses between the whole sources and excerpts, by what each would cost. Both checkers get the same."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from xval.checkers.contract import CONTRACT
from xval.checkers.messages import Tokens
from xval.checkers.prices import usage_of
from xval.checkers.rendering import WORTH_CACHING
from xval.checkers.roster import Checker, checker_named
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.settings import Settings
from xval.workflows.engine.forecast import forecast
from xval.workflows.engine.packets import pack
from xval.workflows.engine.shelf import Shelf
from xval.workflows.engine.tasks import Task, View

# The whole is worth this much more: it misses nothing, and "no evidence" in it needs no person.
_NEAR = 2
_NEAR_IN_PARTS = 1.1  # parts can separate passages that are needed together
_POOLED_CHARACTERS = 500_000  # in longer sources, claims have too few passages in common to gain by a cache
# Spare room for excerpts costs a small check little, but edits would pay for it time after time.
_ROOM_IN_A_SMALL_CHECK, _ROOM_IN_AN_EDIT = 3, 0.4
_EDITED = 4  # a sentence, and those whose context it is
_LUCK = 0.75  # how often a cache that is not sure is taken to hit


@dataclass(frozen=True)
class Chooser:
    checkers: Sequence[Checker] = ()
    cached: Collection[View] = ()  # prefixes that the providers still hold
    batch: bool = False
    is_revision: bool = False

    def choose(self, tasks: Sequence[Task], shelf: Shelf) -> list[Task]:
        """The tasks in their order, with views of the shelf alone."""
        whole = [replace(task, views=shelf.whole, excerpts_only=False) for task in tasks]
        if self._is_edit(tasks) and shelf.length > WORTH_CACHING and shelf.only_prefix in self.cached:
            return [replace(task, hurried=True) for task in whole]
        if shelf.length <= WHOLE_SOURCE_CHARACTERS:
            return whole
        searchable = [task for task in tasks if not task.read_whole and shelf.can_search(task)]
        ways = [self.in_groups(searchable, shelf)]
        if len(shelf.whole) > 1 and shelf.length <= _POOLED_CHARACTERS:
            ways.append(self._in_pools(searchable, shelf))
        plans = []
        for way in ways:
            found = {
                task: replace(task, views=(view,), excerpts_only=_length(view) < shelf.length)
                for group, view in way
                for task in group
                if view
            }
            plans.append([found.get(task, otherwise) for task, otherwise in zip(tasks, whole, strict=True)])
        searched = min(plans, key=self._price)
        near = _NEAR if len(shelf.whole) == 1 else _NEAR_IN_PARTS
        return whole if self._price(whole) <= near * self._price(searched) else searched

    def in_groups(self, tasks: Sequence[Task], shelf: Shelf) -> Iterator[tuple[Sequence[Task], View]]:
        """Neighbouring claims share their excerpts, as many as both checkers take in one request."""
        if not tasks:
            return
        size = min(checker.claims_per_request for checker in self._priced())
        room = 1.0
        if self._is_edit(tasks):
            room = _ROOM_IN_AN_EDIT
        elif not self.is_revision and len(tasks) <= 2 * size:
            room = _ROOM_IN_A_SMALL_CHECK
        for at in range(0, len(tasks), size):
            yield tasks[at : at + size], shelf.excerpts(tasks[at : at + size], room=room)

    def _in_pools(self, tasks: Sequence[Task], shelf: Shelf) -> Iterator[tuple[Sequence[Task], View]]:
        """As many claims share their excerpts as these have room for, in several requests with one prefix."""
        while tasks:
            count = shelf.sharing(tasks)
            yield tasks[:count], shelf.excerpts(tasks[:count])
            tasks = tasks[count:]

    def _is_edit(self, tasks: Sequence[Task]) -> bool:
        return self.is_revision and len(tasks) <= _EDITED

    def _price(self, tasks: Sequence[Task]) -> float:
        keys = {task: [f"{task.id} {at}" for at in range(len(task.views))] for task in tasks}
        price = 0.0
        for checker in self._priced():
            packets = pack(checker, keys, (), CONTRACT, warm=not self.batch)
            price += forecast(checker, packets, self.cached, luck=_LUCK, batch=self.batch).cost or 0
        return price

    def _priced(self) -> list[Checker]:
        """Without any price, the usual pair's stand for the time that reading takes."""
        priced = [c for c in self.checkers if not c.on_device and usage_of(c, Tokens()).cost is not None]
        return priced or [checker_named(name, Settings(), {}) for name in ("gemini", "claude")]


def with_views(tasks: Sequence[Task]) -> list[Task]:
    """For tasks that share their sources, whoever checks them and whatever was read before."""
    return Chooser().choose(tasks, Shelf(tasks[0].finder)) if tasks else []


def _length(view: View) -> int:
    return sum(excerpt.end - excerpt.start for excerpt in view)
