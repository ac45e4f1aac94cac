"""Labels that several rows share."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise

from xval.documents.readers.pdf.tables.columns import Entries
from xval.documents.readers.pdf.tables.wrapping import Lines

_TOTAL = re.compile(r"(?:grand )?total\b|all\b|합 ?계|총 ?계|전 ?체", re.IGNORECASE)
_LEVEL = 0.33  # in font sizes


def merged_cells(
    bands: Sequence[Entries], cuts: list[list[float]], all_cuts: list[float]
) -> list[tuple[float, float, Entries]]:
    """Ruled cells that are as tall as several rows, each with its bottom and top."""
    merged = []
    for column, own in enumerate(cuts):
        if len(own) == len(all_cuts):
            continue
        entries = [one for band in bands for one in band if one.first == one.last == column]
        for bottom, top in pairwise([float("-inf"), *own, float("inf")]):
            inside = [one for one in entries if bottom < one.phrase.height < top]
            others = [one for band in bands for one in band if bottom < one.phrase.height < top]
            rows = {bisect_left(all_cuts, one.phrase.height) for one in others if one.first != column}
            steps = [(a.phrase.baseline - b.phrase.baseline) / a.phrase.size for a, b in pairwise(inside)]
            opening = {
                bisect_left(all_cuts, one.phrase.height) for one in inside if not one.phrase.text[0].islower()
            }
            is_one_text = max(steps, default=0) < 1.7 and sum(one.phrase.is_figure for one in inside) < 2
            if (
                inside
                and len(rows) > 1
                and is_one_text
                and (len(opening) < len(rows) or _is_off_line(inside, bands))
            ):
                merged.append((bottom, top, inside))
    return merged


def _is_off_line(entries: Entries, bands: Sequence[Entries]) -> bool:
    return any(len(band) == 1 and band[0] in entries for band in bands)


def with_shared_labels(rows: list[Lines], cuts: list[float]) -> list[Lines]:
    """Where a second column of labels divides the first, each row gets the first label of its group.

    `cuts` are the heights of the rules across the first column.
    """
    divided = [row for row in rows if any(not one.phrase.is_amount for one in _cell(row, 1))]
    if len(divided) < 0.4 * len(rows) or all(_cell(row, 0) or _TOTAL.match(_name(row)) for row in divided):
        return rows
    ruled = [list(own) for _, own in groupby(divided, lambda row: bisect_left(cuts, row.height))]
    loose = [
        row for row in rows if all(not one.last for one in row.entries) and not _is_section(row, divided)
    ]
    is_ruled = cuts and all(map(_has_one_label, ruled))
    groups = ruled if is_ruled else _cycles(divided) or _around_labels(divided, loose)
    labels = [[one for row in group for one in _cell(row, 0)] for group in groups]
    heights = [-(upper[-1].height + lower[0].height) / 2 for upper, lower in pairwise(groups)]
    for row in loose if groups else ():
        labels[bisect_left(heights, -row.height)] += row.entries
    if not groups or not all(labels[1:-1] if len(labels) > 2 else labels):
        _fill_down(rows, divided)
        return rows
    for group, label in zip(groups, labels, strict=True):
        for row in group:
            _set_label(row, sorted(dict.fromkeys(label), key=lambda one: -round(one.phrase.baseline)))
    gone = set(map(id, loose))
    return [row for row in rows if id(row) not in gone]


def _cell(row: Lines, column: int) -> Entries:
    return [one for one in row.entries if one.first == column]


def _name(row: Lines) -> str:
    return " ".join(one.phrase.text for one in _cell(row, 1))


def _set_label(row: Lines, label: Entries) -> None:
    """A row whose group's label is on another page is in doubt."""
    row.bands = list(filter(None, [*([one for one in band if one.first] for band in row.bands), label]))
    row.guessed = not label


def _has_one_label(group: Sequence[Lines]) -> bool:
    return (
        sum(bool(own) and not own[0].phrase.text[0].islower() for own in (_cell(row, 0) for row in group))
        <= 1
    )


def _is_section(row: Lines, divided: Sequence[Lines]) -> bool:
    phrase = row.entries[0].phrase
    return phrase.text.endswith(":") or (
        phrase.bold and any(not one.phrase.bold for one in _cell(divided[0], 0))
    )


def _cycles(rows: Sequence[Lines]) -> list[list[Lines]]:
    """The groups, if the second labels go round as in "Men, Women, Men, Women". Otherwise none."""
    groups: list[list[Lines]] = []
    for row in rows:
        if not groups or _name(row) == _name(rows[0]):
            groups.append([])
        groups[-1].append(row)
    rounds = [list(map(_name, group)) for group in groups]
    is_regular = all(own == rounds[0] for own in rounds[:-1]) and rounds[-1] == rounds[0][: len(rounds[-1])]
    return groups if len(groups) > 1 and len(rounds[0]) > 1 and is_regular else []


def _around_labels(rows: Sequence[Lines], loose: Sequence[Lines]) -> list[list[Lines]]:
    """The groups, if each label stands at the middle of its own. Otherwise none."""
    labels = [own for row in (*rows, *loose) if (own := _cell(row, 0))]
    if _are_on_top(rows):
        return []
    groups, rest = [], list(rows)
    for label in sorted(labels, key=_middle, reverse=True):
        middles = [_middle(_cell(row, 1)) for row in rest]
        offsets = [abs((middles[0] + last) / 2 - _middle(label)) for last in middles]
        if not rest or min(offsets) > _LEVEL * label[0].phrase.size:
            return []
        count = offsets.index(min(offsets)) + 1
        groups.append(rest[:count])
        rest = rest[count:]
    return [] if rest else groups


def _middle(cell: Entries) -> float:
    return (cell[0].phrase.words[0].baseline + cell[-1].phrase.words[-1].baseline) / 2


def _are_on_top(rows: Sequence[Lines]) -> bool:
    """Whether the first row has a label, and none stands below the row that it was given to."""
    firsts = [(own[0].phrase.words[0], _cell(row, 1)) for row in rows if (own := _cell(row, 0))]
    return bool(_cell(rows[0], 0)) and all(
        _middle(beside) - word.baseline < _LEVEL * word.size for word, beside in firsts
    )


def _fill_down(rows: Sequence[Lines], divided: Sequence[Lines]) -> None:
    """Labels that do not stand at the top of their groups leave open where each group begins."""
    is_sure, shared = _are_on_top(divided), set(map(id, divided))
    label: Entries = []
    for row in rows:
        if own := _cell(row, 0):
            label = own
        elif id(row) in shared and is_sure and not _TOTAL.match(_name(row)):
            _set_label(row, label)
        row.guessed |= not is_sure
