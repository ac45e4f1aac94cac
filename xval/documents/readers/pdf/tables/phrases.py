"""Gathers words into phrases, which no cell's border can cut, and phrases into bands across the page."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from xval.documents.readers.pdf.page import Box, Rule, Word
from xval.documents.readers.pdf.tables.figures import AFTER_FIGURE, BEFORE_FIGURE, FIGURE, GROUP, kind_of

GAP = 0.8  # of the font's size, which parts any two phrases
NARROWEST_SPACE, _WIDEST_SPACE = 0.15, 0.45


class Phrase:
    """A figure is a number, or a mark that stands for one. An amount is a number but no year or date."""

    __slots__ = (
        "baseline",
        "drop",
        "height",
        "is_amount",
        "is_figure",
        "left",
        "lines",
        "middle",
        "right",
        "rise",
        "size",
        "text",
        "words",
    )

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, words[-1].right
        main = words[0] if len(words) == 1 else max(words, key=lambda word: len(word.text))
        self.baseline, self.size = main.baseline, main.size
        self.text = text = text_of(words)
        self.is_figure, self.is_amount = kind_of(text)
        self.middle = (self.left + self.right) / 2
        self.height = self.baseline + 0.3 * self.size  # halfway up its small letters
        self.lines: Sequence[Phrase] = ()  # if it has several
        self.rise = self.drop = 0.0  # from its baseline to that of its first line, and of its last

    @classmethod
    def wrapped(cls, lines: Sequence["Phrase"], baseline: float) -> "Phrase":
        """A cell of several lines, which counts as standing on the baseline of its row."""
        cell = cls([word for line in lines for word in line.words])
        cell.left, cell.right = min(line.left for line in lines), max(line.right for line in lines)
        cell.middle = (cell.left + cell.right) / 2
        cell.lines, cell.baseline, cell.height = lines, baseline, baseline + 0.3 * cell.size
        cell.rise, cell.drop = max(lines[0].baseline - baseline, 0), max(baseline - lines[-1].baseline, 0)
        return cell

    @property
    def bold(self) -> bool:
        return self.words[0].bold

    @property
    def is_prose(self) -> bool:
        return len(self.words) >= 4 and self.right - self.left > 11 * self.size


Band = list[Phrase]  # on one baseline, from left to right


class Ruling:
    """A page's rules, by where they are."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        ordered = sorted(rules)
        self.levels = [rule for rule in ordered if rule.level]
        self.uprights = [rule for rule in ordered if not rule.level]
        self._ys, self._xs = [rule.at for rule in self.levels], [rule.at for rule in self.uprights]

    def levels_between(self, low: float, high: float, x: float | None = None) -> list[Rule]:
        rules = self.levels[bisect_left(self._ys, low) : bisect_left(self._ys, high)]
        return rules if x is None else [rule for rule in rules if rule.covers(x)]

    def uprights_between(self, left: float, right: float, y: float | None = None) -> list[Rule]:
        rules = self.uprights[bisect_left(self._xs, left) : bisect_left(self._xs, right)]
        return rules if y is None else [rule for rule in rules if rule.covers(y)]


def phrases_of(words: Sequence[Word], ruling: Ruling) -> list[Phrase]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and _belong_together(runs[-1][-1], word, ruling):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Phrase(run) for run in runs]


def bands_of(phrases: Iterable[Phrase]) -> list[Band]:
    """From the top down."""
    bands: list[Band] = []
    for phrase in sorted(phrases, key=attrgetter("baseline"), reverse=True):
        if bands and bands[-1][0].baseline - phrase.baseline < 0.33 * phrase.size:
            bands[-1].append(phrase)
        else:
            bands.append([phrase])
    return [_with_signs(sorted(band, key=attrgetter("left"))) for band in bands]


def knitted(bands: Sequence[Band]) -> list[Band]:
    """A figure that is centred on a label of two lines has a baseline of its own. Here it joins the first."""
    found: list[Band] = []
    for band in bands:
        last = found[-1] if found else []
        if last and step(last, band) < 0.8 and last[-1].right < band[0].left and band[-1].is_figure:
            found[-1] = last + band
        else:
            found.append(band)
    return found


def box_of(phrases: Iterable[Phrase]) -> Box:
    return Box.enclosing(
        [
            (one.left, one.baseline - one.drop, one.right, one.baseline + one.rise + 0.7 * one.size)
            for one in phrases
        ]
    )


def has_amounts(band: Band) -> bool:
    """Beside its label."""
    return any(phrase.is_amount for phrase in band[1:])


def step(upper: Band, lower: Band) -> float:
    """From the baseline of one band's last line to that of the other's first, in font sizes."""
    wrapped = max([one.drop for one in upper]) + max([one.rise for one in lower])
    return (upper[0].baseline - lower[0].baseline - wrapped) / max(upper[0].size, lower[0].size)


def skipped(word: Word, following: Word) -> int:
    """How many characters, such as spaces and dot leaders, the text layer has between two words of a line."""
    end, start = word.places[-1], following.places[0]
    return (
        start - end - 1
        if isinstance(end, int) and isinstance(start, int) and word.line == following.line
        else 0
    )


def are_crowded(word: Word, following: Word) -> bool:
    """Whether two figures stand so close that they may be one."""
    is_close = abs(following.left - word.right) < NARROWEST_SPACE * word.size
    is_level = abs(following.baseline - word.baseline) < 0.3 * word.size
    return is_close and is_level and all(FIGURE.fullmatch(one.text) for one in (word, following))


def text_of(words: Sequence[Word]) -> str:
    if len(words) == 1:
        return words[0].text
    pieces = [words[0].text]
    for word, following in pairwise(words):
        if abs(word.baseline - following.baseline) > 0.6 * word.size:
            touches = word.text[-1] in "-–/" and len(word.text) > 1 and not following.text[0].isdigit()
            touches = touches or (word.text[-1] in "-–" and word.text[-2:-1].isdigit())
        else:
            apart = abs(following.left - word.right) > 0.1 * word.size or skipped(word, following) > 0
            touches = bool(AFTER_FIGURE.fullmatch(following.text) and word.text[-1].isdigit()) or (
                not following.text[0].isalpha() if BEFORE_FIGURE.fullmatch(word.text) else not apart
            )
            touches = touches and not (word.text[-1].isdigit() and following.text[0].isdigit())
        pieces.append(following.text if touches else f" {following.text}")
    return "".join(pieces)


def _belong_together(word: Word, following: Word, ruling: Ruling) -> bool:
    size = max(word.size, following.size)
    gap = (following.left - word.right) / size
    if not -0.3 < gap < GAP or following.is_set_off or abs(word.baseline - following.baseline) > 0.4 * size:
        return False
    if ruling.uprights and ruling.uprights_between(
        word.right - 1, following.left + 1, word.baseline + 0.3 * size
    ):
        return False
    if gap > _WIDEST_SPACE and kind_of(word.text)[0] and kind_of(following.text)[0]:
        return False  # also where one is a dash for a missing figure
    if word.text.isalpha() or not FIGURE.fullmatch(word.text) or word.text[-1] in ",;-–":
        return True
    if FIGURE.fullmatch(following.text):
        remark = following.text[0] in "([±" and word.text[-1] not in ")]"
        return gap > NARROWEST_SPACE and (remark or bool(GROUP.fullmatch(f"{word.text} {following.text}")))
    return not BEFORE_FIGURE.fullmatch(following.text)


def _with_signs(band: Band) -> Band:
    """A currency sign or a bracket may have a column of its own, far from its figure."""
    if all(phrase.is_figure or len(phrase.text) > 5 for phrase in band):
        return band
    joined = band[:1]
    for phrase in band[1:]:
        last = joined[-1]
        if phrase.is_figure and BEFORE_FIGURE.fullmatch(last.text):
            joined[-1] = Phrase([*last.words, *phrase.words])
            joined[-1].left, joined[-1].middle = phrase.left, phrase.middle
        elif (
            last.is_amount
            and AFTER_FIGURE.fullmatch(phrase.text)
            and phrase.left - last.right < 2 * last.size
        ):
            joined[-1] = Phrase([*last.words, *phrase.words])
        else:
            joined.append(phrase)
    return joined
