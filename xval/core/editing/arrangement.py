"""The order and the line breaks of a merged text, from those of the three versions that it is made of."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cmp_to_key
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from xval.core.markdown.editing import stored_pieces

_PARAGRAPH_BREAK = "\n\n"


class Piece(NamedTuple):
    """A sentence or a listed claim."""

    words: str
    gap: str = ""  # the white space before it, up to the start of the line if it opens one
    marker: str = ""  # the indent and the bullet, number or heading mark of its line


# A piece is known by its position in the version that both began from, or as a new one by its words.
Key = int | tuple[str, int]
Pieces = dict[Key, Piece]


class Versions(NamedTuple):
    before: Pieces
    theirs: Pieces
    mine: Pieces

    def only(self, kept: Collection[Key]) -> "Versions":
        """Without the other pieces. A line break before one of those passes to the next that is kept."""
        return Versions(*(_only(version, kept) for version in self))

    @property
    def orders(self) -> list[list[Key]]:
        """The pieces that all three have, as each has them."""
        shared = self.before.keys() & self.theirs.keys() & self.mine.keys()
        return [[key for key in version if key in shared] for version in self]


def merged_order(before: list[Key], theirs: list[Key], mine: list[Key]) -> list[Key] | None:
    """Two pieces change places if they did on either side. None if no order satisfies that."""
    if theirs == before or mine in (before, theirs):
        return mine if theirs == before else theirs
    old, their, my = ({key: at for at, key in enumerate(order)} for order in (before, theirs, mine))
    runs = [[before[0]]]
    for last, key in pairwise(before):
        if their[key] == their[last] + 1 and my[key] == my[last] + 1:
            runs[-1].append(key)
        else:
            runs.append([key])

    def compare(one: list[Key], other: list[Key]) -> int:
        then, *now = (position[one[0]] < position[other[0]] for position in (old, their, my))
        return -1 if (all(now) if then else any(now)) else 1

    runs.sort(key=cmp_to_key(compare))
    if any(compare(one, other) > 0 for one, other in combinations(runs, 2)):
        return None
    return [key for run in runs for key in run]


class _Insertion(NamedTuple):
    keys: list[Key]
    breaks_before: int
    breaks_after: int


def with_insertions(order: list[Key], versions: Versions) -> list[Key]:
    """`order`, with all the other pieces of both sides, each next to the piece that it belongs with."""
    ahead_of = dict(zip([*order, None], [None, *order], strict=True))
    after: defaultdict[Key | None, list[_Insertion]] = defaultdict(list)
    for side in (versions.mine, versions.theirs):
        anchor: Key | None = None
        keys: list[Key] = []
        for key in [*side, None]:
            if key is not None and key not in ahead_of:
                keys.append(key)
                continue
            if keys:
                new = _Insertion(
                    keys, _breaks(side[keys[0]].gap), 0 if key is None else _breaks(side[key].gap)
                )
                opens_the_next = new.breaks_after < new.breaks_before == _breaks(_PARAGRAPH_BREAK)
                after[ahead_of[key] if opens_the_next else anchor].append(new)
            anchor, keys = key, []
    merged = _interleaved(after[None]) + [key for lead in order for key in (lead, *_interleaved(after[lead]))]
    return list(dict.fromkeys(merged))


def as_text(merged: Pieces, versions: Versions) -> str:
    """The merged pieces with the gaps between them. No two run together into one sentence."""
    ahead = [dict(zip(version, [None, *version], strict=False)) for version in versions]
    behind = [{last: version[key].gap for last, key in pairwise(version)} for version in versions]

    def gap_between(last: Key, key: Key) -> str:
        old, *sides = (
            (previous[key], version[key].gap) if key in version else None
            for previous, version in zip(ahead, versions, strict=True)
        )
        found = [side for side in sides if side and side[0] is not None]
        if not any(previous == last for previous, _ in found):  # they meet here for the first time
            gaps = [gap for _, gap in found] + [side[last] for side in behind[1:] if last in side]
            return max(gaps, key=_breaks, default=_PARAGRAPH_BREAK)
        # A side has a say if it has the two together, or changed the gap where the piece stood before.
        changed = [side[1] for side in found if side != old and side[0] in (last, old and old[0])]
        return max(changed, key=_breaks) if changed or not old else old[1]

    def written(gaps: list[str]) -> list[str]:
        return [
            gap + (piece.marker if not at or _breaks(gap) else "") + piece.words
            for at, (gap, piece) in enumerate(zip(gaps, merged.values(), strict=False))
        ]

    gaps = ["", *(gap_between(last, key) for last, key in pairwise(merged))]
    parts = written(gaps)
    sentence_ends = {span.end for span in stored_pieces("".join(parts))}
    for at, end in enumerate(accumulate(map(len, parts[:-1])), 1):
        if end not in sentence_ends:
            gaps[at] = _PARAGRAPH_BREAK
    return "".join(written(gaps))


def _breaks(gap: str) -> int:
    """0 within a line, 1 between lines, 2 between paragraphs."""
    return min(gap.count("\n"), 2)


def _only(version: Pieces, kept: Collection[Key]) -> Pieces:
    left: Pieces = {}
    gaps = []
    for key, piece in version.items():
        gaps.append(piece.gap)
        if key in kept:
            left[key] = piece._replace(gap=max(reversed(gaps), key=_breaks) if left else "")
            gaps.clear()
    return left


def _interleaved(insertions: Sequence[_Insertion]) -> list[Key]:
    """Insertions at one place: first what carries on from the text above, last what leads into the text below."""
    keys: list[Key] = []
    for insertion in sorted(insertions, key=lambda each: (each.breaks_before, -each.breaks_after)):
        at, known = len(keys), set(keys)
        for key in reversed(insertion.keys):
            if key in known:
                at = keys.index(key)
            else:
                keys.insert(at, key)
    return keys
