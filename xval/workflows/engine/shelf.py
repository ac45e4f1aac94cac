"""The ways in which some sources can be put before a checker: whole, in parts, or as excerpts."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from statistics import mode

from xval.checkers.quotes import QuoteFinder
from xval.core.cases import Claim
from xval.core.source import Excerpt, Source
from xval.core.text.language import language_of
from xval.documents.passages import PassageIndex
from xval.documents.splitting import parts
from xval.workflows.engine.tasks import Task, View

_STRAY_SHARE = 0.1


class Shelf:
    """A run's sources, oldest first, without the `skip` oldest. Its views point into all of the run's sources.

    `claims` are all of the version's, among which a stray line in another language is told apart.
    """

    def __init__(self, finder: QuoteFinder, claims: Sequence[Claim] = (), skip: int = 0) -> None:
        self._finder, self._claims = finder, claims
        self._positions = finder.renderer.by_age(finder.sources)[skip:]
        self._ranks = {position: rank for rank, position in enumerate(self._positions)}
        self._sources = tuple(finder.sources[position] for position in self._positions)
        self.length = sum(len(source.text) for source in self._sources)

    @cached_property
    def whole(self) -> tuple[View, ...]:
        return tuple(map(self._view, parts(self._sources)))

    def can_search(self, task: Task) -> bool:
        """Where a stray line's words find nothing, a person can have the whole read for it."""
        return _index_of(self._sources).can_search(task.claim, self._strays.get(task.claim))

    def excerpts(self, tasks: Sequence[Task], *, room: float = 1, needs: Sequence[int] = ()) -> View:
        """For one request."""
        return self._view(_index_of(self._sources).select(*self._wishes(tasks), room=room, needs=needs))

    def pooled(self, tasks: Sequence[Task]) -> list[View]:
        """One for each task. As many share one as it has room for, in several requests with one prefix."""
        return list(map(self._view, _index_of(self._sources).pooled(*self._wishes(tasks))))

    @cached_property
    def _strays(self) -> dict[Claim, Claim]:
        """The few claims that are not in the language of the rest, each with the longest of the rest."""
        languages = {claim: language_of(claim.text) for claim in self._claims}
        usual = mode(languages.values()) if languages else None
        strays = [claim for claim, language in languages.items() if language != usual]
        rest = [claim for claim, language in languages.items() if language == usual]
        if len(rest) < 2 or len(strays) > max(1, len(languages) * _STRAY_SHARE):
            return {}
        return dict.fromkeys(strays, max(rest, key=lambda claim: len(claim.text)))

    def _wishes(self, tasks: Sequence[Task]) -> tuple[list[Claim], list[list[Excerpt]], list[list[Excerpt]]]:
        """The claims, what each cites, and what each must be sent.

        That is all that was quoted for it before, since a conflict that is left out would let it clear, and the
        short sources that were added lately.
        """
        is_late = self._finder.renderer.is_late
        added = self._in_full(at for at in self._positions if is_late(self._finder.sources[at]))
        return (
            [task.claim for task in tasks],
            [self._on_the_shelf([*task.cited_places, *self._in_full(task.cited)]) for task in tasks],
            [self._on_the_shelf([*task.leads, *added]) for task in tasks],
        )

    def _in_full(self, positions: Iterable[int]) -> list[Excerpt]:
        return [Excerpt(at, 0, len(self._finder.sources[at].text)) for at in positions]

    def _on_the_shelf(self, parts: Iterable[Excerpt]) -> list[Excerpt]:
        return [Excerpt(self._ranks[part.source], *part.span) for part in parts if part.source in self._ranks]

    def _view(self, excerpts: Iterable[Excerpt]) -> View:
        return tuple(Excerpt(self._positions[excerpt.source], *excerpt.span) for excerpt in excerpts)


@lru_cache(maxsize=1)
def _index_of(sources: tuple[Source, ...]) -> PassageIndex:
    """The estimate, the preview and the run all search the same sources."""
    return PassageIndex(sources)
