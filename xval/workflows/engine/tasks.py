"""What a checker is given to read for each claim: the whole sources, excerpts, or the whole in parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from xval.checkers.messages import digest
from xval.checkers.quotes import QuoteFinder
from xval.core.cases import Claim
from xval.core.citations import Cite, cited_sources
from xval.core.fragments import pointed_at
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.source import Excerpt, Source
from xval.documents.passages import PassageIndex, parts

View = tuple[Excerpt, ...]  # what one request holds of the sources

CLAIMS_PER_SEARCH = 4


@dataclass(frozen=True, eq=False)
class Task:
    id: int
    case_id: int
    claim: Claim
    finder: QuoteFinder
    read_whole: bool = False
    cites: Sequence[Cite] = ()
    views: tuple[View, ...] = ()
    excerpts_only: bool = False

    @property
    def cited(self) -> list[int]:
        """The positions of the sources that the claim cites."""
        return cited_sources(self.cites)


def with_views(tasks: Sequence[Task], *, draft: bool = False) -> list[Task]:
    """The tasks share their sources. The views do not depend on the checker, so both get the same."""
    if not tasks:
        return []
    sources = tasks[0].finder.sources
    length = sum(len(source.text) for source in sources)
    whole = tuple(tuple(part) for part in parts(sources))
    if length <= WHOLE_SOURCE_CHARACTERS:
        return [replace(task, views=whole) for task in tasks]

    index = _index_of(tuple(sources))
    planned = {task: replace(task, views=whole) for task in tasks}
    for group in _groups([task for task in tasks if index.can_search(_query(task))], draft):
        view = tuple(index.select([_query(task) for task in group], [_cited_parts(task) for task in group]))
        partial = sum(excerpt.end - excerpt.start for excerpt in view) < length
        planned |= {
            task: replace(task, views=(view,), excerpts_only=partial)
            for task in group
            if view and not task.read_whole
        }
    return list(planned.values())


@lru_cache(maxsize=1)
def _index_of(sources: tuple[Source, ...]) -> PassageIndex:
    """The estimate, the preview and the run all search the same sources."""
    return PassageIndex(sources)


def _query(task: Task) -> str:
    return f"{task.claim.text} {task.claim.context}".strip()


def _cited_parts(task: Task) -> list[Excerpt]:
    """What the claim's links point at within their pages, and then each cited source as a whole."""
    sources = task.finder.sources
    places = [
        Excerpt(cite.source, *span)
        for cite in task.cites
        if cite.source is not None and (span := pointed_at(cite, sources[cite.source]))
    ]
    return [*dict.fromkeys(places), *(Excerpt(at, 0, len(sources[at].text)) for at in task.cited)]


def _groups(tasks: Sequence[Task], draft: bool) -> Iterator[list[Task]]:
    group: list[Task] = []
    for task in tasks:
        group.append(task)
        # A draft's groups also end at points set by the text, so that one new sentence shifts few of them.
        if len(group) == CLAIMS_PER_SEARCH or (draft and digest(task.claim.text)[0] in "012"):
            yield group
            group = []
    if group:
        yield group
