"""Tells, where no rule does, which lines are the wrapped parts of one row."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from xval.documents.readers.pdf.tables.columns import Entries
from xval.documents.readers.pdf.tables.phrases import Phrase

_UNFINISHED = re.compile(r"(?:[,/&-]|\b(?:and|or|of|the|for|in|to|on|by|with|from)|및)$")
_OPENS_SECTION = re.compile(r":[^\w]{0,2}[⁰-⁹¹²³ᵃ-ᶻ]{0,3}$")


@dataclass
class Lines:
    """The lines of one row."""

    bands: list[Entries]
    guessed: bool = False

    @property
    def entries(self) -> Entries:
        return [entry for band in self.bands for entry in band]

    @property
    def height(self) -> float:
        return self.bands[0][0].phrase.height


def figure_columns(band: Entries) -> set[int]:
    return {one.first for one in band if one.first and one.phrase.is_figure}


def _label(band: Entries) -> Phrase | None:
    return None if band[0].first else band[0].phrase


class Joiner:
    def __init__(self, bands: Sequence[Entries]) -> None:
        self._by_figures = sum(bool(figure_columns(band)) for band in bands) > 0.3 * sum(
            len(own) > 1 for own in bands
        )
        balance: Counter[int] = Counter()
        for entry in (entry for band in bands for entry in band):
            balance[entry.first] += 1 if entry.phrase.is_figure else -1
        self._of_words = {column for column, figures in balance.items() if figures < 0}
        steps = [(self._is_main(a) and self._is_main(b), _step(a, b)) for a, b in pairwise(bands)]
        plain = [step for between_rows, step in steps if between_rows]
        self._pitch = median(plain) if plain else max((step for _, step in steps), default=0)
        labels = [band[0].phrase for band in bands if not band[0].first]
        self._items = {
            id(one) for one, other in pairwise(labels) if abs(one.left - other.left) < 1
        }  # as in a list
        self._label_edge = max((band[0].phrase.right for band in bands if not band[0].last), default=0)
        alone = [len(band) == 1 and not band[0].first for band in bands]
        # A short label fills its line only in a column so narrow that others wrap too.
        self._is_narrow = any(label.lines for label in labels) or any(map(all, pairwise(alone)))

    def rows(self, strip: Sequence[Entries]) -> list[Lines]:
        rows = [Lines([band]) for band in strip]
        signs: list[Callable[[Lines, Lines], bool]] = [
            self._overlap, _closes_bracket, self._runs_on, self._stand_closer, self._lacks_label, self._is_full,
        ]  # fmt: skip
        for sign in signs:  # the surest first
            joined = rows[:1]
            for row in rows[1:]:
                last = joined[-1]
                two_rows = any(map(self._is_main, last.bands)) and any(map(self._is_main, row.bands))
                if (not two_rows or sign in (self._overlap, _closes_bracket)) and sign(last, row):
                    last.bands += row.bands
                    last.guessed |= row.guessed or sign == self._is_full
                else:
                    joined.append(row)
            rows = joined
        for upper, lower in pairwise(rows):
            has_one_main = self._is_main(upper.entries) != self._is_main(lower.entries)
            # Lines that a row took on a guess may begin the next label.
            took_lines = upper.guessed and not self._is_main(upper.bands[-1])
            may_be_full = self._is_full(upper, lower, 0.7) or self._is_full(upper, lower, shortest=0)
            is_open = (has_one_main or took_lines) and may_be_full
            if is_open or _is_broken_figure(upper, lower):
                upper.guessed = lower.guessed = True
        return rows

    def _is_main(self, band: Entries) -> bool:
        """Each row has one main line."""
        if self._by_figures:
            for phrase, column, _ in reversed(band):
                if column and phrase.is_figure and (column not in self._of_words or not band[0].first):
                    return True
            return False
        return len(band) > 1 and not band[0].first and not band[0].phrase.text[0].islower()

    def _overlap(self, upper: Lines, lower: Lines) -> bool:
        """Cells that are centred on one another."""
        if _step(upper.bands[-1], lower.bands[0]) > min(0.9, 0.75 * max(self._pitch, 1)):
            return False
        main = [[one for band in row.bands if self._is_main(band) for one in band] for row in (upper, lower)]
        return {one.first for one in main[0]}.isdisjoint(one.first for one in main[1])

    def _runs_on(self, upper: Lines, lower: Lines) -> bool:
        above, below = _label(upper.bands[-1]), _label(lower.bands[0])
        if _step(upper.bands[-1], lower.bands[0]) > 1.7:
            return False
        if not below:
            return not self._is_main(lower.bands[0]) and lower.bands[0][0].first == lower.bands[0][0].last
        if not above or not may_wrap(above, below):
            return False
        return below.text[0].islower() or below.text[0] == "(" or bool(_UNFINISHED.search(above.text[-6:]))

    def _stand_closer(self, upper: Lines, lower: Lines) -> bool:
        above = _label(upper.bands[-1])
        is_close = _step(upper.bands[-1], lower.bands[0]) < min(0.9 * self._pitch, 1.5)
        return is_close and not (above and _OPENS_SECTION.search(above.text[-6:]))

    def _lacks_label(self, upper: Lines, lower: Lines) -> bool:
        labelled = [any(not one.first for one in row.entries) for row in (upper, lower)]
        only_label = [all(not one.first for one in row.entries) for row in (upper, lower)]
        has_own = any(not one.phrase.is_figure for one in lower.entries)
        return (
            only_label[0] and not labelled[1] and not has_own and _step(upper.bands[-1], lower.bands[0]) < 1.7
        )

    def _is_full(self, upper: Lines, lower: Lines, share: float = 1, shortest: float = 7) -> bool:
        """The next word had no room on the label's line, which is over `shortest` font sizes long."""
        above, below = _label(upper.bands[-1]), _label(lower.bands[0])
        if not above or not below or not may_wrap(above, below):
            return False
        if below.left > above.left + 1 and id(below) in self._items and not self._is_main(upper.entries):
            return False  # a section's label, with its rows indented
        width = below.words[0].right - below.words[0].left
        is_long = self._is_narrow or above.right - above.left > shortest * above.size
        is_in_line = -1 < below.left - above.left < 2 * above.size
        has_no_room = above.right + width - above.left > share * (self._label_edge - above.left)
        return is_long and is_in_line and has_no_room and _step(upper.bands[-1], lower.bands[0]) < 1.7


def _closes_bracket(upper: Lines, lower: Lines) -> bool:
    if lower.bands[0][0].phrase.text.count(")") == 0:
        return False
    opened = {one.first for one in upper.bands[-1] if one.phrase.text.count("(") > one.phrase.text.count(")")}
    return all(one.first in opened for one in lower.bands[0])


def _is_broken_figure(upper: Lines, lower: Lines) -> bool:
    """In a cell that is too narrow, a figure's sign or last digit gets a line of its own."""
    rest, row = sorted((upper.entries, lower.entries), key=len)
    is_scrap = all(one.first and len(one.phrase.text) < 3 and one.phrase.is_figure for one in rest)
    return (
        is_scrap
        and 2 * len(rest) <= len(row)
        and figure_columns(rest) <= figure_columns(row)
        and _step(upper.bands[-1], lower.bands[0]) < 1.5
    )


def may_wrap(above: Phrase, below: Phrase) -> bool:
    return above.bold == below.bold and not any(
        _OPENS_SECTION.search(one.text[-6:]) for one in (above, below)
    )


def _step(upper: Entries, lower: Entries) -> float:
    return (upper[0].phrase.baseline - lower[0].phrase.baseline) / lower[0].phrase.size
