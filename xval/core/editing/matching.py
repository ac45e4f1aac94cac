"""Which sentences of an edited text come from which sentences of the text before."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from xval.core.text.terms import terms

# Per cent. Unrelated sentences reach about 45, so only one that stayed in its place may be hardly more alike.
_ALIKE_IN_PLACE = 50
_ALIKE_ANYWHERE = 70
# Comparing all pairs would take seconds. A sentence is compared with its neighbours, and with the few
# others that share most of its rare terms.
_NEIGHBOURS = 2
_OTHERS = 4
_HOLDERS_OF_A_RARE_TERM = 20
_TELLS_NOTHING = frozenset(
    terms(
        """a an the and or but of to in on at by for from with as is are was were be been has have had it its he
        she they his her their this that which who also said
        했다 있다 됐다 이다 한다 었다 았다 였다 니다 습니 에서 으로"""
    )
)

Pair = tuple[int, int]  # the positions of an old sentence and a new one
Stretch = tuple[range, range]  # changed old sentences, and the new ones in their place


class Matches(NamedTuple):
    predecessors: list[int | None]  # for each new sentence, the old one that it is or was edited from
    transfers: list[Pair]  # where else an old sentence's words went, because it was split or joined

    @property
    def pairs(self) -> list[Pair]:
        """Each old sentence with each new one that has its words, predecessors first."""
        return [(was, now) for now, was in enumerate(self.predecessors) if was is not None] + self.transfers


def match(old: Sequence[str], new: Sequence[str], any_in_place: bool = False) -> Matches:
    """Follows sentences through moves, edits, splits and joins. No two get the same predecessor.

    A lone sentence in another's place is an edit of it however it reads, and with `any_in_place` so are several.
    """
    origins, stretches = _unchanged(old, new)
    gone = {at: set(terms(old[at])) - _TELLS_NOTHING for olds, _ in stretches for at in olds}
    come = {at: set(terms(new[at])) - _TELLS_NOTHING for _, news in stretches for at in news}
    for was, now in _moved(old, new, stretches):
        origins[now] = was
        del gone[was], come[now]
    places = [
        ([at for at in olds if at in gone], [at for at in news if at in come]) for olds, news in stretches
    ]
    near = {pair for olds, news in places for pair in _neighbours(olds, news)}
    alike = {(was, now): fuzz.ratio(old[was], new[now]) for was, now in near | set(_sharing(gone, come))}
    pairs = sorted(alike, key=lambda pair: (-alike[pair], pair not in near, abs(pair[0] - pair[1]), pair))
    heirs: dict[int, int] = {}

    def link(was: int, now: int) -> None:
        if was not in heirs and now not in origins:
            heirs[was], origins[now] = now, was

    def passed_on(was: int, now: int) -> bool:
        """Whether the words that left the one and entered the other are half of either."""
        stayed = come[heirs[was]] if was in heirs else set()
        was_there = gone[origins[now]] if now in origins else set()
        shared = len((gone[was] & come[now]) - stayed - was_there)
        enough = shared >= (1 if (was, now) in near else 2)
        return enough and 2 * shared >= min(len(gone[was] - was_there), len(come[now] - stayed))

    for pair in pairs:
        if alike[pair] >= (_ALIKE_IN_PLACE if pair in near else _ALIKE_ANYWHERE):
            link(*pair)
    transfers = []
    for was, now in pairs:
        if passed_on(was, now):
            link(was, now)
            if heirs.get(was) != now:
                transfers.append((was, now))

    givers, takers = {was for was, _ in transfers}, {now for _, now in transfers}
    for olds, news in places:
        olds = [at for at in olds if at not in heirs and at not in givers]
        news = [at for at in news if at not in origins and at not in takers]
        if any_in_place or len(olds) == len(news) == 1:
            for pair in sorted(_neighbours(olds, news), key=lambda pair: -alike.get(pair, 0)):
                link(*pair)
    return Matches([origins.get(at) for at in range(len(new))], transfers)


def _unchanged(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], list[Stretch]]:
    """The old position of each new sentence that kept its words and its place, and the stretches between those."""
    origins: dict[int, int] = {}
    stretches, was, now = [], 0, 0
    for old_start, new_start, size in Indel.editops(old, new).as_matching_blocks():
        stretches.append((range(was, old_start), range(now, new_start)))
        origins.update((new_start + step, old_start + step) for step in range(size))
        was, now = old_start + size, new_start + size
    return origins, stretches


def _moved(old: Sequence[str], new: Sequence[str], stretches: list[Stretch]) -> list[Pair]:
    left: defaultdict[str, list[int]] = defaultdict(list)
    for olds, _ in stretches:
        for at in olds:
            left[old[at]].append(at)
    return [(left[new[at]].pop(0), at) for _, news in stretches for at in news if left[new[at]]]


def _neighbours(olds: list[int], news: list[int]) -> Iterator[Pair]:
    for step, now in enumerate(news):
        middle = step * len(olds) // len(news)
        for was in olds[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS + 1]:
            yield was, now


def _sharing(gone: dict[int, set[str]], come: dict[int, set[str]]) -> Iterator[Pair]:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for was, held in gone.items():
        for term in held:
            holders[term].append(was)
    rare = {term: olds for term, olds in holders.items() if len(olds) <= _HOLDERS_OF_A_RARE_TERM}
    for now, held in come.items():
        counts = Counter([was for term in sorted(held & rare.keys()) for was in rare[term]])
        yield from ((was, now) for was, _ in counts.most_common(_OTHERS))
