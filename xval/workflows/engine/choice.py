"""Chooses between the whole sources and excerpts, by what each would cost. Both checkers get the same.

Short sources are always read whole. For longer ones, three ways are priced with each provider's cache rules:

- The whole, behind one cached prefix, or in parts where it outgrows a request. It wins where it is near.
- Excerpts for each request's claims. No two requests share a prefix, so no cache helps.
- Pooled excerpts, which many claims share behind one prefix. They let the cost rise by degrees past one request.

An edit has too few claims to pay for a prefix, and Gemini's cache often misses. So it gets the most that a fixed
allowance surely pays for. A claim for which search cannot be trusted gets the whole at any price.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter

from xval.checkers.contract import CONTRACT
from xval.checkers.messages import Tokens
from xval.checkers.prices import usage_of
from xval.checkers.roster import Checker, checker_named
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.settings import Settings
from xval.workflows.engine.forecast import forecast
from xval.workflows.engine.packets import CLAIMS_IN_A_HURRY, pack
from xval.workflows.engine.shelf import Shelf
from xval.workflows.engine.tasks import Task, View

# The whole is worth this much more: it misses nothing, and "no evidence" in it needs no person.
_NEAR = 2
_NEAR_IN_PARTS = 1.1  # parts can separate passages that are needed together
_ROOM_IN_A_SMALL_CHECK = 3  # it costs a small check little, but edits would pay for it time after time
_EDITED = 8  # two sentences, and those whose context they are
_DOLLARS_AN_EDIT = 0.045  # for each changed sentence, at the usual pair's prices, whatever their caches do
_CHARACTERS_AN_EDIT = (36_000, 28_000, 22_000, 17_000, 13_000, 9_000)  # the most that this pays for is taken
_CHANGED_SHARE = 4  # of an edit's excerpts, beside a claim whose words and evidence are known
_LUCK = 0.75  # how often a cache that is not sure is taken to hit


@dataclass(frozen=True)
class Chooser:
    checkers: Sequence[Checker] = ()
    cached: Collection[View] = ()  # prefixes that the providers still hold
    batch: bool = False
    is_revision: bool = False

    def choose(self, tasks: Sequence[Task], shelf: Shelf) -> list[Task]:
        """The tasks in their order, with views of the shelf alone."""
        if not tasks:
            return []
        is_short = shelf.length <= WHOLE_SOURCE_CHARACTERS
        searchable = [] if is_short else [t for t in tasks if not t.read_whole and shelf.can_search(t)]
        if self.is_revision and len(tasks) <= _EDITED:
            return self._for_an_edit(tasks, searchable, shelf)
        ways = [dict(self.in_groups(searchable, shelf))]
        if len(shelf.whole) > 1:
            ways.append(dict(zip(searchable, shelf.pooled(searchable), strict=True)))
        searched = min((_with_excerpts(tasks, views, shelf) for views in ways), key=self._price)
        whole = _with_excerpts(tasks, {}, shelf)
        near = _NEAR if len(shelf.whole) == 1 else _NEAR_IN_PARTS
        return whole if self._price(whole) <= near * self._price(searched) else searched

    def in_groups(self, tasks: Sequence[Task], shelf: Shelf) -> Iterator[tuple[Task, View]]:
        """Neighbouring claims share their excerpts, as many as both checkers take in one request."""
        size = min(checker.claims_per_request for checker in self._priced())
        room = _ROOM_IN_A_SMALL_CHECK if not self.is_revision and len(tasks) <= 2 * size else 1
        for at in range(0, len(tasks), size):
            view = shelf.excerpts(tasks[at : at + size], room=room)
            yield from ((task, view) for task in tasks[at : at + size])

    def _for_an_edit(self, tasks: Sequence[Task], searchable: Sequence[Task], shelf: Shelf) -> list[Task]:
        """The most that the allowance pays for, even if no cache that is not sure hits. Else the cheapest way."""
        changed = max(1, sum(not task.read_before for task in tasks))
        bare = [replace(task, views=((),)) for task in tasks]  # dearer models are not given less to read
        allowance = _DOLLARS_AN_EDIT * changed * max(1, self._price(bare) / Chooser()._price(bare))
        whole = _with_excerpts(tasks, {}, shelf)
        searches = (_in_pairs(searchable, shelf, characters * changed) for characters in _CHARACTERS_AN_EDIT)
        plans = chain(
            [[replace(task, hurried=True) for task in whole], whole],
            (_with_excerpts(tasks, views, shelf) for views in searches),
        )
        priced = []
        for plan in plans:
            if (price := self._price(plan, luck=0)) <= allowance:
                return plan
            priced.append((price, plan))
        return min(priced, key=itemgetter(0))[1]

    def _price(self, tasks: Sequence[Task], luck: float = _LUCK) -> float:
        keys = {task: [f"{task.id} {at}" for at in range(len(task.views))] for task in tasks}
        price = 0.0
        for checker in self._priced():
            packets = pack(checker, keys, (), CONTRACT, warm=not self.batch)
            price += forecast(checker, packets, self.cached, luck=luck, batch=self.batch).cost or 0
        return price

    def _priced(self) -> list[Checker]:
        """Without any price, the usual pair's stand for the time that reading takes."""
        priced = [c for c in self.checkers if not c.on_device and usage_of(c, Tokens()).cost is not None]
        return priced or [checker_named(name, Settings(), {}) for name in ("gemini", "claude")]


def with_views(tasks: Sequence[Task]) -> list[Task]:
    """For tasks that share their sources, whoever checks them and whatever was read before."""
    return Chooser().choose(tasks, Shelf(tasks[0].finder)) if tasks else []


def _in_pairs(tasks: Sequence[Task], shelf: Shelf, characters: int) -> dict[Task, View]:
    """Excerpts of so many characters in all, for short requests that go at once.

    The first, which was changed and is waited for, goes alone.
    """
    shares = {task: 1 if task.read_before else _CHANGED_SHARE for task in tasks}
    views: dict[Task, View] = {}
    pairs = [tasks[at : at + CLAIMS_IN_A_HURRY] for at in range(1, len(tasks), CLAIMS_IN_A_HURRY)]
    for pair in filter(None, [tasks[:1], *pairs]):
        needs = [characters * shares[task] // sum(shares.values()) for task in pair]
        views |= dict.fromkeys(pair, shelf.excerpts(pair, needs=needs))
    return views


def _with_excerpts(tasks: Sequence[Task], views: Mapping[Task, View], shelf: Shelf) -> list[Task]:
    """A task that has none gets the whole."""
    return [
        replace(task, views=(view,), excerpts_only=sum(e.end - e.start for e in view) < shelf.length)
        if (view := views.get(task))
        else replace(task, views=shelf.whole, excerpts_only=False)
        for task in tasks
    ]
