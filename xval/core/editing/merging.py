"""Joins two people's edits of one version, sentence by sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from xval.core.editing.arrangement import Key, Piece, Pieces, Versions, as_text, merged_order, with_insertions
from xval.core.editing.matching import match
from xval.core.errors import InputError
from xval.core.markdown.editing import stored_pieces
from xval.core.markdown.markers import without_markers
from xval.core.translation import to_say


class Conflict(NamedTuple):
    """What both changed: one sentence, or several that were split, joined or reordered. "" is a deletion."""

    before: str
    theirs: str
    mine: str


class ConflictError(InputError):
    """Nothing is saved until the editor has chosen a wording for each of the `conflicts`."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        super().__init__(to_say("Not saved yet: a colleague has changed the same sentence meanwhile."))
        self.conflicts = conflicts


def merge_texts(before: str, theirs: str, mine: str, choices: Mapping[Conflict, str]) -> str:
    """Raises `ConflictError` for what both changed and `choices` does not settle."""
    if theirs == before or mine in (before, theirs):
        return mine if theirs == before else theirs
    merged, versions = _merge(_pieces(before), _pieces(theirs), _pieces(mine), choices)
    return as_text(merged, versions) + mine[len(mine.rstrip()) :]


def merge_lists(
    before: Sequence[str], theirs: Sequence[str], mine: Sequence[str], choices: Mapping[Conflict, str]
) -> list[str]:
    old, their_pieces, my_pieces = ([Piece(words) for words in texts] for texts in (before, theirs, mine))
    return [piece.words for piece in _merge(old, their_pieces, my_pieces, choices)[0].values()]


def _pieces(text: str) -> list[Piece]:
    pieces: list[Piece] = []
    position, marker = 0, ""
    for (start, end), _, _ in without_markers(text, stored_pieces(text)):
        gap, line_break, opening = text[position:start].rpartition("\n")
        if line_break or not pieces:
            gap, marker = gap + line_break, opening
        else:
            gap = opening
        pieces.append(Piece(text[start:end], gap, marker))
        position = end
    return pieces


def _merge(
    before: list[Piece], theirs: list[Piece], mine: list[Piece], choices: Mapping[Conflict, str]
) -> tuple[Pieces, Versions]:
    """The merged pieces in order, and the three versions with those pieces alone."""
    (their_edit, their_ties), (my_edit, my_ties) = _keyed(before, theirs), _keyed(before, mine)
    versions = Versions(dict(enumerate(before)), their_edit, my_edit)
    kept: Pieces = {}
    conflicts = []
    for passage in _passages(versions, their_ties + my_ties):
        wordings = Conflict(*(_words(version, version) for version in passage))
        words = wordings.theirs if wordings.mine == wordings.before else wordings.mine
        if len(set(wordings)) == len(wordings):
            if wordings not in choices:
                conflicts.append(wordings)
            words = choices.get(wordings, words)
        kept |= _worded(passage, wordings, words)

    order = merged_order(*versions.orders)
    if order is None:
        wordings = _reordered(versions)
        if wordings not in choices:
            conflicts.append(wordings)
        order = versions.orders[1 if choices.get(wordings) == wordings.theirs else 2]
    if conflicts:
        raise ConflictError(conflicts)
    versions = versions.only(kept)
    order = with_insertions([key for key in order if key in kept], versions)
    return {key: kept[key] for key in order}, versions


def _keyed(before: list[Piece], after: list[Piece]) -> tuple[Pieces, list[tuple[Key, Key]]]:
    """The edit's pieces by key, and the pairs of keys that it tied by splitting, joining or copying."""
    matches = match([piece.words for piece in before], [piece.words for piece in after], any_in_place=True)
    originals = {piece.words: at for at, piece in enumerate(before)}
    keys: list[Key] = []
    ties: list[tuple[Key, Key]] = []
    repeats: Counter[str] = Counter()
    for origin, (words, _, _) in zip(matches.predecessors, after, strict=True):
        repeats[words] += origin is None
        keys.append((words, repeats[words]) if origin is None else origin)
        if origin is None and words in originals:
            ties.append((originals[words], keys[-1]))
    return dict(zip(keys, after, strict=True)), ties + [(was, keys[now]) for was, now in matches.transfers]


def _passages(versions: Versions, ties: list[tuple[Key, Key]]) -> list[Versions]:
    """The versions, cut into what is decided together: each piece alone, unless it is tied to others."""
    groups = {key: [key] for version in versions for key in version}
    for one, other in ties:
        small, large = sorted((groups[one], groups[other]), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    passages = {group[0]: Versions({}, {}, {}) for group in groups.values()}
    for side, version in enumerate(versions):
        for key, piece in version.items():
            passages[groups[key][0]][side][key] = piece
    return list(passages.values())


def _worded(passage: Versions, wordings: Conflict, words: str) -> Pieces:
    """The pieces of the side that has these words, with the new bullets or numbers that the other gave them."""
    chosen, other = (
        (passage.mine, passage.theirs) if words == wordings.mine else (passage.theirs, passage.mine)
    )
    if words not in (wordings.mine, wordings.theirs):  # a wording of the editor's own
        key, piece = next(iter((chosen or other).items()))
        return {key: piece._replace(words=words)} if words else {}
    pieces = dict(chosen)
    for key in chosen.keys() & other.keys() & passage.before.keys():
        old = passage.before[key]
        if chosen[key].marker == old.marker and other[key].words in (old.words, chosen[key].words):
            pieces[key] = chosen[key]._replace(marker=other[key].marker)
    return pieces


def _reordered(versions: Versions) -> Conflict:
    """The sentences as they first read, from the first that was moved to the last, in each version's order."""
    orders = versions.orders
    moved = [at for at, keys in enumerate(zip(*orders, strict=True)) if len(set(keys)) > 1]
    return Conflict(*(_words(versions.before, order[moved[0] : moved[-1] + 1]) for order in orders))


def _words(version: Pieces, keys: Iterable[Key]) -> str:
    # No piece holds a blank line, so a sentence that was cut in two never reads as unchanged.
    return "\n\n".join(version[key].words for key in keys)
