"""Joins two people's edits of one version, sentence by sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.matching import match
from xval.core.sentences import split_sentences


class Piece(NamedTuple):
    """A sentence or a listed claim, with the white space before it."""

    gap: str
    words: str


class Conflict(NamedTuple):
    """One sentence that both changed. "" is a deletion."""

    before: str
    theirs: str
    mine: str


class ConflictError(InputError):
    """Nothing is saved until the editor has chosen a wording for each of the `conflicts`."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        super().__init__("Not saved yet: a colleague has changed the same sentence meanwhile.")
        self.conflicts = conflicts


def merge_texts(before: str, theirs: str, mine: str, choices: Mapping[Conflict, str]) -> str:
    if theirs == before or mine in (before, theirs):
        return mine if theirs == before else theirs
    merged = _merge(_pieces(before), _pieces(theirs), _pieces(mine), choices)
    return "".join(gap + words for gap, words in merged).lstrip() + mine[len(mine.rstrip()) :]


def merge_lists(
    before: Sequence[str], theirs: Sequence[str], mine: Sequence[str], choices: Mapping[Conflict, str]
) -> list[str]:
    old, their_pieces, my_pieces = ([Piece("", words) for words in texts] for texts in (before, theirs, mine))
    return [piece.words for piece in _merge(old, their_pieces, my_pieces, choices)]


def _pieces(text: str) -> list[Piece]:
    pieces, position = [], 0
    for start, end in split_sentences(text):
        pieces.append(Piece(text[position:start], text[start:end]))
        position = end
    return pieces


# A piece is known by its position in the version that both began from, or as a new one by its words.
Key = int | tuple[str, int]
Edit = dict[Key, Piece]


def _merge(
    before: list[Piece], theirs: list[Piece], mine: list[Piece], choices: Mapping[Conflict, str]
) -> list[Piece]:
    """Raises `ConflictError` for the sentences that both changed and that `choices` does not settle."""
    their_edit, my_edit = _keyed(before, theirs), _keyed(before, mine)
    merged, conflicts = [], []
    for key in _order(their_edit, my_edit):
        old = before[key] if isinstance(key, int) else None
        sides = their_edit.get(key), my_edit.get(key)
        wordings = Conflict(*(piece.words if piece else "" for piece in (old, *sides)))
        words = wordings.theirs if wordings.mine == wordings.before else wordings.mine
        if len(set(wordings)) == len(wordings):
            if wordings not in choices:
                conflicts.append(wordings)
            words = choices.get(wordings, "")
        if words:
            gaps = [piece.gap for piece in sides if piece]
            merged.append(Piece(gaps[0] if old and gaps[-1] == old.gap else gaps[-1], words))
    if conflicts:
        raise ConflictError(conflicts)
    # A piece that opened one person's text has no gap of its own.
    return [Piece(gap or " ", words) for gap, words in merged]


def _keyed(before: list[Piece], after: list[Piece]) -> Edit:
    origins = match([piece.words for piece in before], [piece.words for piece in after], True).predecessors
    edit: Edit = {}
    for origin, piece in zip(origins, after, strict=True):
        repeat = 0
        while (piece.words, repeat) in edit:
            repeat += 1
        edit[(piece.words, repeat) if origin is None else origin] = piece
    return edit


def _order(theirs: Edit, mine: Edit) -> list[Key]:
    """In the order of whoever moved something. What only the other has follows what it followed there."""
    kept = [key for key in mine if isinstance(key, int)]
    leading, other = (theirs, mine) if kept == sorted(kept) else (mine, theirs)
    following: dict[Key | None, list[Key]] = {}
    anchor = None
    for key in other:
        if key in leading:
            anchor = key
        else:
            following.setdefault(anchor, []).append(key)
    return following.get(None, []) + [key for lead in leading for key in (lead, *following.get(lead, []))]
