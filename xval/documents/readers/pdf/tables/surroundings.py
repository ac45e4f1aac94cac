"""The lines above and below an unruled table's rows that belong to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from xval.documents.readers.pdf.tables.captions import CAPTION, NOTE, UNIT
from xval.documents.readers.pdf.tables.phrases import Band, Phrase, Ruling, box_of, has_amounts, step

WIDEST_STEP = 4.5  # between a table's lines, in font sizes
MOST_LINES_BETWEEN = 6  # two rows
_MOST_HEADING_LINES = 10
_ENDS_SENTENCE = re.compile(
    r"(?: [a-z]{4,}|[a-z] \S*\d%?|[가-힣][다요음함임됨])[.!?]$|[가-힣][었았였했한된니이있없]다$"
)
_NOTE_OPENING = re.compile(r"[*†‡※]|\(?[a-z\d]\) ")
_REMARK = re.compile(r"\(.{1,20}\)|[a-z]{1,12}(?: [a-z]{1,12})?|[가-힣]{1,3}|[%)]+")  # a unit, say


class Surroundings:
    def __init__(self, rows: Sequence[Band], ruling: Ruling) -> None:
        self._rows, self._ruling = rows, ruling
        self._box = box_of(phrase for band in rows for phrase in band)
        self._margin = 3 * rows[0][0].size
        self._second = min(band[1].left for band in rows if len(band) > 1)  # where the second column begins

    def above(self, bands: Sequence[Band]) -> list[Band]:
        """Of the bands above the rows: the headings, and the start of the first row's label."""
        added: list[Band] = []
        for band in self._within(bands[-2 * _MOST_HEADING_LINES :])[::-1][:_MOST_HEADING_LINES]:
            if not self._is_heading(band, [*added, self._rows[0]]):
                break
            added.insert(0, band)
        # A line of labels alone is a title, unless a row comes next, whose label it may begin.
        opens_with_row = has_amounts(self._rows[0]) and all(band[-1].right < self._second for band in added)
        while added and added[0][-1].right < self._second:
            if opens_with_row and all(_may_wrap(*pair) for pair in pairwise([*added, self._rows[0]])):
                break
            added.pop(0)
        return added

    def below(self, bands: Sequence[Band]) -> list[Band]:
        """Of the bands below the rows: the ends of the last row's cells."""
        steps = [step(upper, lower) for upper, lower in pairwise(self._rows) if len(upper) > 1 < len(lower)]
        after, edge = self._within(bands[:MOST_LINES_BETWEEN]), self._second - 1
        for at, (last, band) in enumerate(pairwise([self._rows[-1], *after])):
            first, gap = band[0], step(last, band)
            is_note = (
                first.left < edge < first.right or first.size < 0.9 * last[0].size or NOTE.match(first.text)
            )
            if is_note or gap > 1.7 or self._is_ruled_off(last, band):
                return after[:at]
            above = [*self._rows, *after[:at]]
            if not all(_may_end_cell(phrase, above) for phrase in band):
                return after[:at]
            feet = [own[0].baseline for own in after[at : at + 2]]
            is_enclosed = any(
                self._ruling.levels_between(y - 1.5 * first.size, y, self._second) for y in feet
            )
            if not (
                is_enclosed
                or gap < 0.9 * min(steps, default=1)
                or first.text[0].islower()
                or first.left >= edge
            ):
                return after[:at]
        return after

    def _is_heading(self, band: Band, below: Sequence[Band]) -> bool:
        gap, labels_end = step(band, below[0]), self._second - self._margin
        is_text = any(one.is_prose and one.left < labels_end and self._second < one.right for one in band)
        if is_text or CAPTION.match(band[0].text) or is_sentence(band):
            return False
        if not any(len(own) > 1 and not has_amounts(own) for own in below):  # no heading so far
            return gap <= WIDEST_STEP
        if len(band) == 1 and (self._is_ruled_off(band, below[0]) or UNIT.fullmatch(band[0].text)):
            return False
        return gap <= 2.2 if band[-1].left > labels_end else gap <= 1.3 and band[0].right <= self._second

    def _within(self, bands: Sequence[Band]) -> list[Band]:
        left, right = self._box.left - self._margin, self._box.right + self._margin
        return [
            own for band in bands if (own := [one for one in band if one.right > left and one.left < right])
        ]

    def _is_ruled_off(self, upper: Band, lower: Band) -> bool:
        rules = self._ruling.levels_between(lower[0].height, upper[0].height, self._second)
        left, right = self._box.left + self._margin, self._box.right - self._margin
        return any(rule.start < left and rule.end > right for rule in rules)


def is_sentence(band: Band) -> bool:
    """A line with a whole sentence, however short. The dot of "Ltd." or "U.S." ends none."""
    text = band[0].text
    return len(band) == 1 and not text[0].islower() and bool(_ENDS_SENTENCE.search(text[-30:]))


def _may_end_cell(phrase: Phrase, above: Sequence[Band]) -> bool:
    """Whether a line under the last row can be the rest of a cell, and is no prose that follows the table."""
    if phrase.words[0].line < max(one.words[-1].line for one in above[-1]):
        return True  # the file draws it before the row's next cell
    column = [one for band in above for one in band if one.left < phrase.right and phrase.left < one.right]
    if not column or phrase.is_figure:
        return phrase.is_figure or len(phrase.words) < 2
    cell, word = column[-1], phrase.words[0]
    if cell.is_figure:
        return _REMARK.fullmatch(phrase.text) is not None
    if _NOTE_OPENING.match(phrase.text) or (
        is_sentence([phrase]) and not any(one.text[-1] == "." for one in column)
    ):
        return False
    edge = max(one.right for one in column if not one.is_figure)
    had_no_room = cell.right + word.right - word.left + 0.3 * word.size > edge
    fits = (
        phrase.right < edge + (word.right - word.left if len(phrase.words) > 1 else 9 * word.size) + word.size
    )
    is_cut = len(cell.words) > 1 or cell.right - cell.left > 5 * cell.size or cell.text[-1] in "-/,"
    return fits and (phrase.text[0] == "(" or (is_cut and (had_no_room or phrase.text[0].islower())))


def _may_wrap(upper: Band, lower: Band) -> bool:
    is_alike = upper[0].bold == lower[0].bold and abs(upper[0].size - lower[0].size) < 0.5
    return is_alike and step(upper, lower) < 1.4 and upper[-1].text[-1] not in ".:"
