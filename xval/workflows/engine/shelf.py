"""The ways in which some sources can be put before a checker: whole, in parts, or as excerpts."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from xval.checkers.quotes import QuoteFinder
from xval.core.source import Excerpt, Source
from xval.documents.passages import PassageIndex
from xval.documents.splitting import parts
from xval.workflows.engine.tasks import Task, View


class Shelf:
    """A run's sources, oldest first, without the `skip` oldest. Its views point into all of the run's sources."""

    def __init__(self, finder: QuoteFinder, skip: int = 0) -> None:
        self._finder = finder
        self._positions = finder.renderer.by_age(finder.sources)[skip:]
        self._ranks = {position: rank for rank, position in enumerate(self._positions)}
        self._sources = tuple(finder.sources[position] for position in self._positions)
        self.length = sum(len(source.text) for source in self._sources)

    @cached_property
    def whole(self) -> tuple[View, ...]:
        return tuple(map(self._view, parts(self._sources)))

    @property
    def only_prefix(self) -> View | None:
        """What a provider would cache of the whole, if that fits one request."""
        first, *others = self.whole
        return None if others else self._finder.renderer.split(self._finder.sources, first)[0]

    def can_search(self, task: Task) -> bool:
        return _index_of(self._sources).can_search(task.claim)

    def sharing(self, tasks: Sequence[Task]) -> int:
        """How many of the tasks, from the first on, one view has room for."""
        return _index_of(self._sources).sharing(task.claim for task in tasks)

    def excerpts(self, tasks: Sequence[Task], *, room: float = 1) -> View:
        """For one request. Short sources that were added lately are among them in full."""
        added = [rank for rank, source in enumerate(self._sources) if self._finder.renderer.is_late(source)]
        cited = [self._cited_parts(task) for task in tasks]
        return self._view(
            _index_of(self._sources).select([task.claim for task in tasks], cited, added, room=room)
        )

    def _view(self, excerpts: Iterable[Excerpt]) -> View:
        return tuple(Excerpt(self._positions[excerpt.source], *excerpt.span) for excerpt in excerpts)

    def _cited_parts(self, task: Task) -> list[Excerpt]:
        """What the claim's links point at within their pages, and then each cited source as a whole."""
        in_full = (Excerpt(at, 0, len(self._finder.sources[at].text)) for at in task.cited)
        cited = [*task.cited_places, *in_full]
        return [Excerpt(self._ranks[part.source], *part.span) for part in cited if part.source in self._ranks]


@lru_cache(maxsize=1)
def _index_of(sources: tuple[Source, ...]) -> PassageIndex:
    """The estimate, the preview and the run all search the same sources."""
    return PassageIndex(sources)
