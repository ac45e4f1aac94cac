"""Quick tests on a page's lines, which say whether to measure its words. That takes three times as long."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from xval.documents.readers.pdf.gauge import Gauge
from xval.documents.readers.pdf.page import Line, Rule
from xval.documents.readers.pdf.paragraphs import is_sparse
from xval.documents.readers.pdf.strikes import HIGHEST_STROKE, LOWEST_STROKE
from xval.documents.readers.pdf.tables.phrases import Ruling

_ENDS_IN_FIGURE = re.compile(r"(?<![A-Z\d])\d++[%)*천만억조원명건개\s]{0,4}$")
_TWO_DIGITS = re.compile(r"\d\D*\d")
_ENDS_IN_FIGURES = re.compile(r"\d\W* \W*\d[\d\W]*$")
_LAST_FIGURES = re.compile(r"(?:(?:^| )[-−($€£₩]*\d[\d,.]*+(?<![,.])[%)]*){2,}$")
_SPACE = re.compile(r"(?<=\S) (?=\S)")
_NEAR = 8  # in font sizes


def may_hold_table(lines: Sequence[Line], rules: Sequence[Rule], text: str, gauge: Gauge) -> bool:
    """`text` is the page's, which the lines' indexes refer to."""
    heights = [line.baseline for line in lines]
    outermost = (min(heights), max(heights)) if len(lines) > 8 else ()  # a running title may be spread out
    inner = [
        line for line in lines if line.baseline not in outermost or _ENDS_IN_FIGURES.search(line.text[-40:])
    ]
    spread = [line for line in inner if line.right - line.left > 2 * line.size and is_sparse(line)]
    ends = [line for line in inner if _ENDS_IN_FIGURE.search(line.text[-16:])]
    return (
        any(line.bent for line in lines)
        or any(_TWO_DIGITS.search(line.text) for line in spread)
        or sum(len(run[0].split()) for line in ends if (run := _LAST_FIGURES.search(line.text[-60:]))) > 2
        or any(_are_near(*pair) for pair in pairwise(spread))
        or any(_are_near(*pair) and _line_up(*pair) for pair in pairwise(ends))
        or sum(_is_next_cell(*pair) for pair in pairwise(inner)) > 1
        or _has_columns(inner, text, gauge)
        or _has_wall(rules)
        or _has_stacked_rules(rules, lines)
    )


def may_be_struck(lines: Sequence[Line], dashes: Sequence[Rule]) -> bool:
    across = sorted((dash.at, dash.start, dash.end) for dash in dashes if dash.level)
    along = sorted(abs(dash.at) for dash in dashes if not dash.level)
    for line in lines if dashes else ():
        low, high = (line.baseline + share * line.size for share in (LOWEST_STROKE, HIGHEST_STROKE))
        if line.upright:
            crossing = across[bisect_left(across, (low,)) : bisect_left(across, (high,))]
            if any(start < line.right and line.left < end for _, start, end in crossing):
                return True
        elif bisect_left(along, abs(low)) != bisect_left(along, abs(high)):
            return True
    return False


def _has_columns(lines: Sequence[Line], text: str, gauge: Gauge) -> bool:
    """Whether words line up after wide gaps: at two places, or at one under a bold heading."""
    places: Counter[int] = Counter()
    is_headed = False
    for line in lines:
        if line.text.isascii() and line.right - line.left > 0.51 * len(line.text) * line.size:
            style = gauge.style(line.indexes[0])
            for space in _SPACE.finditer(text, line.indexes[0] + 4, line.indexes[-1] + 1):
                left = gauge.left(space.end(), style)
                if left - gauge.left(space.start() - 1, style) > 1.4 * line.size:
                    places[round(left)] += 1
                    is_headed |= line.bold
    return sum(count > 2 for count in places.values()) > (0 if is_headed else 1)


def _are_near(line: Line, following: Line) -> bool:
    return abs(line.baseline - following.baseline) < _NEAR * line.size


def _line_up(line: Line, following: Line) -> bool:
    """Two lines of prose may each end in a number, but seldom with nothing between them."""
    if max(len(line.text), len(following.text)) < 16:
        return True
    is_next = following.indexes[0] - line.indexes[-1] < 4
    return is_next and abs(line.right - following.right) < 2 * line.size and not following.text[0].islower()


def _is_next_cell(line: Line, following: Line) -> bool:
    return following.left > line.right and -0.3 < (following.baseline - line.baseline) / line.size < _NEAR


def _has_stacked_rules(rules: Sequence[Rule], lines: Sequence[Line]) -> bool:
    """Above the headings, under them and at the foot. Rules also part the sections of a column of prose."""
    stacks: defaultdict[tuple[bool, int, int], list[float]] = defaultdict(list)
    for rule in rules:
        if rule.end - rule.start > 90:
            stacks[rule.level, round(rule.start), round(rule.end)].append(rule.at)
    return any(
        not level
        or _may_be_rows(
            [line for line in lines if min(at) < line.baseline < max(at) and start - 3 < line.left < end]
        )
        for (level, start, end), at in stacks.items()
        if len(at) > 2
    )


def _may_be_rows(lines: Sequence[Line]) -> bool:
    return (
        any(
            is_sparse(line) or _ENDS_IN_FIGURES.search(line.text[-40:])
            for line in lines[:-1]
            if not line.bold
        )
        or any(_is_next_cell(*pair) for pair in pairwise(lines))
        or len(lines) < 12
    )


def _has_wall(rules: Sequence[Rule]) -> bool:
    """Whether a rule stands between cells, as the side of a mere box does not. The page may be rotated."""
    return any(
        sum(level.start + 8 < upright.at < level.end - 8 for level in levels) > 1
        for ruling in (Ruling(rules), Ruling(rule.turned(1) for rule in rules))
        for upright in ruling.uprights
        if len(levels := ruling.levels_between(upright.start - 3, upright.end + 3)) > 1
    )
