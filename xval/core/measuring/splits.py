"""Divides the dataset for training and testing, so that no source stands in two parts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")
OVERLAP = "overlap"  # a case whose sources had gone to different parts before it joined them

_TENTHS = (*[TRAIN] * 8, VALIDATION, TEST)


def split_of(splits_of_sources: Iterable[str]) -> str:
    first, *others = set(splits_of_sources)
    return OVERLAP if others else first


def new_splits(used_together: Iterable[Collection[str]], known: Mapping[str, str]) -> dict[str, str]:
    """A split for each source that has none. Sources are given as hexadecimal hashes.

    Sources that cases link, also through other cases, go together: to where most of their known neighbours
    are, or else to where the least of their hashes points. A known source never moves.
    """
    sets = dict(enumerate(used_together))
    holding = defaultdict(list)
    for number, sources in sets.items():
        for source in sources:
            holding[source].append(number)
    found: dict[str, str] = {}
    for start in holding.keys() - known.keys():
        if start in found:
            continue
        group, waiting, neighbours = {start}, [start], Counter[str]()
        while waiting:
            for other in (source for number in holding[waiting.pop()] for source in sets.pop(number, ())):
                if other in known:
                    neighbours[known[other]] += 1
                elif other not in group:
                    group.add(other)
                    waiting.append(other)
        split = max(SPLITS, key=neighbours.__getitem__) if neighbours else _TENTHS[int(min(group), 16) % 10]
        found |= dict.fromkeys(group, split)
    return found
