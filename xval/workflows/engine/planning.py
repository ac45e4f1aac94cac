"""Plans what is read for each claim of a version, building on what was read for it before.

A claim keeps the views that it was once given for the same sources. If sources were added and the old ones had
settled it, it keeps those views, whose answers are in the cache, and gains views of the new sources alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import accumulate

from xval.checkers.contract import as_item
from xval.checkers.messages import digest
from xval.checkers.quotes import QuoteFinder
from xval.checkers.rendering import WORTH_CACHING
from xval.checkers.roster import Checker
from xval.core.clock import now
from xval.core.source import Excerpt
from xval.store import readings
from xval.store.database import Connection
from xval.store.readings import Kept, Reading
from xval.workflows.engine.choice import Chooser
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.reviews import reopens, settles
from xval.workflows.engine.shelf import Shelf
from xval.workflows.engine.tasks import Task, View

_FEW_PARTS = 2


@dataclass
class Recalled:
    ready: list[Task] = field(default_factory=list)
    # The others, by how many of the oldest sources their views cover so far
    open: dict[int, list[Task]] = field(default_factory=lambda: defaultdict(list))
    to_gather: list[Task] = field(default_factory=list)
    reopened: set[int] = field(default_factory=set)  # ids. A review on their former views no longer counts.


class Planner:
    def __init__(
        self, judging: Judging, checkers: Sequence[Checker], finder: QuoteFinder, *, is_revision: bool
    ) -> None:
        self._judging, self._checkers, self._finder = judging, checkers, finder
        self._shelf, self._by_age = Shelf(finder), finder.renderer.by_age(finder.sources)
        self._ranks = {position: rank for rank, position in enumerate(self._by_age)}
        sources = [finder.sources[position] for position in self._by_age]
        # The digest and the length of the oldest sources, by their count
        self._digests = list(accumulate((source.hash for source in sources), digest, initial=""))
        self._lengths = list(accumulate((len(source.text) for source in sources), initial=0))
        self.chooser = Chooser(checkers, self._cached_prefixes(), judging.batch, is_revision)

    def recall(self, tasks: Sequence[Task]) -> Recalled:
        with self._judging.workspace.database.read() as db:
            kept = readings.find(db, map(_claim_digest, tasks), self._digests)
        recalled = Recalled()
        for task in tasks:
            claim = _claim_digest(task)
            past = {
                count: kept[claim, read] for count, read in enumerate(self._digests) if (claim, read) in kept
            }
            self._recall(task, past, recalled)
        return recalled

    def complete(self, recalled: Recalled) -> list[Task]:
        """The tasks that were not ready, with all their views."""
        planned = []
        for group, view in self.chooser.in_groups(recalled.to_gather, self._shelf):
            planned += [replace(task, views=(*task.views, view), may_gather=False) for task in group]
        for covered, tasks in recalled.open.items():
            shelf = Shelf(self._finder, covered) if covered else self._shelf
            for task, new in zip(tasks, self.chooser.choose(tasks, shelf), strict=True):
                planned.append(
                    replace(
                        task,
                        views=task.views + new.views,
                        excerpts_only=task.excerpts_only or new.excerpts_only,
                        earlier=len(task.views),
                        hurried=new.hurried,
                        may_gather=not covered and len(new.views) > 1 and shelf.can_search(task),
                    )
                )
        return planned

    def keep(self, db: Connection, tasks: Iterable[Task], *, reopened: bool = False) -> None:
        for task in tasks:
            reading = Reading(
                views=[[(self._ranks[e.source], e.start, e.end) for e in view] for view in task.views],
                excerpts_only=task.excerpts_only,
                earlier=task.earlier,
                may_gather=task.may_gather,
                reopened=reopened,
            )
            readings.keep(db, _claim_digest(task), self._digests[-1], task.case_id, reading)

    def _recall(self, task: Task, past: dict[int, Kept], recalled: Recalled) -> None:
        """`past` has the claim's readings, by the count of the oldest sources that each covers."""
        if same := past.pop(len(self._by_age), None):
            again = self._with(task, same.reading)
            if same.reading.reopened:
                recalled.reopened.add(task.id)
                if again.may_gather:
                    return recalled.to_gather.append(again)
            elif self._still_holds(again):
                return recalled.ready.append(again)
        elif past and not task.read_whole:
            covered = max(past)
            before = self._with(task, past[covered].reading)
            if (
                self._lengths[covered] > WORTH_CACHING
                and not past[covered].reading.reopened
                and self._is_settled(before, past[covered].went_to_a_person)
            ):
                return recalled.open[covered].append(before)
        # Excerpts would turn what the models had settled as "no evidence" into work for a person.
        if any(not kept.reading.excerpts_only for kept in past.values()):
            task = replace(task, read_whole=task.read_whole or len(self._shelf.whole) <= _FEW_PARTS)
        return recalled.open[0].append(task)

    def _still_holds(self, task: Task) -> bool:
        """Views that build on earlier answers do not hold for other checkers, or once those answers are gone."""
        if task.read_whole and task.excerpts_only:
            return False
        return not task.earlier or self._is_settled(
            replace(task, views=task.views[: task.earlier], earlier=0)
        )

    def _is_settled(self, task: Task, went_to_a_person: bool = False) -> bool:
        """In economy mode the second checker may never have been asked, so only the first must have answered."""
        given = []
        for checker in self._checkers:
            keys = self._judging.keys(checker, [task])
            known = self._judging.cached(keys)
            if all(key in known for key in keys[task]):
                given.append([known[key] for key in keys[task]])
            elif not given or (known and task.earlier):
                return False
        return settles(given, went_to_a_person) and not any(reopens(task, parts) for parts in given)

    def _with(self, task: Task, reading: Reading) -> Task:
        return replace(
            task,
            views=self._views(reading),
            excerpts_only=reading.excerpts_only,
            earlier=reading.earlier,
            may_gather=reading.may_gather,
        )

    def _views(self, reading: Reading) -> tuple[View, ...]:
        return tuple(
            tuple(Excerpt(self._by_age[rank], start, end) for rank, start, end in view)
            for view in reading.views
        )

    def _cached_prefixes(self) -> set[View]:
        seconds = min((c.provider.cache_seconds for c in self._checkers if not c.on_device), default=0)
        with self._judging.workspace.database.read() as db:
            recent = readings.planned_since(db, now(timedelta(seconds=seconds)), self._digests)
        return {
            self._finder.renderer.split(self._finder.sources, view)[0]
            for reading in recent
            if not reading.excerpts_only
            for view in self._views(reading)[reading.earlier :]
        }


def _claim_digest(task: Task) -> str:
    return digest(as_item(task.claim, task.cited_numbers), [place.span for place in task.cited_places])
