"""Plans what is read for each claim of a version, building on what was read for it before.

A claim keeps the views that it was once given for the same sources. If sources were added and the old ones had
settled it, it keeps those views, whose answers are in the cache, and gains views of the new sources alone. If the
old ones held no evidence, it gains one of the new sources with the best passages of the old.

`choice.py` prices the ways to read the rest. Answers that show that a reading does not suffice leave the claim
pending, and the next pass plans it anew for both checkers.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import accumulate

from xval.checkers.contract import as_item
from xval.checkers.messages import digest
from xval.checkers.quotes import QuoteFinder
from xval.checkers.rendering import WORTH_CACHING
from xval.checkers.roster import Checker
from xval.core.cases import Claim
from xval.core.clock import now
from xval.core.review import Review
from xval.core.source import Excerpt
from xval.store import readings
from xval.store.database import Connection
from xval.store.readings import Kept, Reading
from xval.workflows.engine.choice import Chooser
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.reviews import found_nothing, reopens, settles
from xval.workflows.engine.shelf import Shelf
from xval.workflows.engine.tasks import Task, View


@dataclass
class Recalled:
    ready: list[Task] = field(default_factory=list)
    # The others, by how many of the oldest sources their views cover so far
    open: dict[int, list[Task]] = field(default_factory=lambda: defaultdict(list))
    to_gather: list[Task] = field(default_factory=list)
    reopened: set[int] = field(default_factory=set)  # ids. A review on their former views no longer counts.


class Planner:
    def __init__(
        self,
        judging: Judging,
        checkers: Sequence[Checker],
        finder: QuoteFinder,
        claims: Sequence[Claim],
        history: Mapping[int, Sequence[str]],
    ) -> None:
        """`claims` are all of the version's. `history` has the source hashes of each earlier version, by its id."""
        self._judging, self._checkers, self._finder = judging, checkers, finder
        self._claims, self._history = claims, history
        self._shelf, self._by_age = Shelf(finder, claims), finder.renderer.by_age(finder.sources)
        self._ranks = {position: rank for rank, position in enumerate(self._by_age)}
        sources = [finder.sources[position] for position in self._by_age]
        # The digest and the length of the oldest sources, by their count
        self._digests = list(accumulate((source.hash for source in sources), digest, initial=""))
        self._lengths = list(accumulate((len(source.text) for source in sources), initial=0))
        self.chooser = Chooser(checkers, self._cached_prefixes(), judging.batch, bool(history))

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
        planned = [
            replace(task, views=(*task.views, view), may_gather=False)
            for task, view in self.chooser.in_groups(recalled.to_gather, self._shelf)
        ]
        for covered, tasks in recalled.open.items():
            shelf = Shelf(self._finder, self._claims, covered) if covered else self._shelf
            for task, new in zip(tasks, self.chooser.choose(self._with_leads(tasks), shelf), strict=True):
                if task.views and (covered or new.excerpts_only):
                    planned.append(self._extended(task, new))
                else:
                    may_gather = len(new.views) > 1 and shelf.can_search(task)
                    planned.append(replace(new, earlier=0, may_gather=may_gather))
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

    def _extended(self, before: Task, new: Task) -> Task:
        views = before.views + new.views
        old = {excerpt.source for view in before.views for excerpt in view}
        whole = {
            e.source
            for view in new.views
            for e in view
            if e.end - e.start == len(self._finder.sources[e.source].text)
        }
        has_gaps = new.excerpts_only and len(old | whole) < len(self._by_age)
        return replace(
            new,
            views=views,
            excerpts_only=before.excerpts_only or has_gaps,
            earlier=len(before.views),
            may_gather=False,
        )

    def _with_leads(self, tasks: Sequence[Task]) -> list[Task]:
        with self._judging.workspace.database.read() as db:
            judged = readings.last_judged(db, self._history, (task.id for task in tasks))
        sources, is_late = self._finder.sources, self._finder.renderer.is_late
        positions = {source.hash: at for at, source in enumerate(sources)}
        searched = {source.hash for source in sources if not is_late(source)}

        def led(task: Task, version_id: int, words: str, quoted: list[Excerpt]) -> Task:
            leads = [Excerpt(positions[e.source_hash], *e.span) for e in quoted if e.source_hash in positions]
            read_before = words == task.claim.text and searched.issubset(self._history[version_id])
            return replace(task, leads=leads, read_before=read_before)

        return [led(task, *judged[task.id]) if task.id in judged else task for task in tasks]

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
            if self._lengths[covered] > WORTH_CACHING and not past[covered].reading.reopened:
                given = self._answers(before)
                if given and settles(given, past[covered].went_to_a_person):
                    return recalled.open[covered].append(before)
                if given and found_nothing(given) and not before.excerpts_only:
                    return recalled.open[0].append(before)
        return recalled.open[0].append(task)

    def _still_holds(self, task: Task) -> bool:
        """Views that build on earlier answers do not hold for other checkers, or once those answers are gone."""
        if task.read_whole and task.excerpts_only:
            return False
        if not task.earlier:
            return True
        given = self._answers(replace(task, views=task.views[: task.earlier], earlier=0))
        return bool(given) and (settles(given, went_to_a_person=False) or found_nothing(given))

    def _answers(self, task: Task) -> list[list[Review]]:
        """Each checker's on the task's views, or none if they do not suffice.

        In economy mode the second checker may never have been asked, so only the first must have answered.
        """
        given = []
        for checker in self._checkers:
            keys = self._judging.keys(checker, [task])
            known = self._judging.cached(keys)
            if all(key in known for key in keys[task]):
                given.append([known[key] for key in keys[task]])
            elif not given or (known and task.earlier):
                return []
        return [] if any(reopens(task, parts) for parts in given) else given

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
