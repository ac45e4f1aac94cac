"""Finds the words in a picture of a page, whichever way up it is."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from xval.documents.scans.ink import (
    LETTER,
    Box,
    Grey,
    ink_of,
    inked,
    letter_height,
    scaled,
    skew_of,
    without_rules,
)
from xval.documents.scans.language_data import ENGLISH, korean_in
from xval.documents.scans.regions import rows_of
from xval.documents.scans.tesseract import Line, Model, Word, confidence, hangul_share

_SURE = 80
_LEGIBLE = 45  # below this, it has read a photograph, a signature or a stain
_SAMPLE = 12 * LETTER, 30 * LETTER


class Recognised(NamedTuple):
    """Measured on the page once it has been turned anticlockwise about its middle, by both angles."""

    quarter_turns: int
    skew: float
    size: tuple[int, int]
    rows: list[Line]
    rules: list[Box]


def recognise(picture: Image.Image, data: Path) -> Recognised | None:
    """None if the grey `picture` holds nothing legible. `data` is the folder of the language data."""
    letter = letter_height(inked(ink_of(picture, max(12, min(picture.size) / 90))))
    if not letter:
        return None
    english, korean = Model(data, ENGLISH), Model(data, f"{korean_in(data)}+{ENGLISH}")
    ink = ink_of(scaled(picture, letter), LETTER)
    if skew := skew_of(ink):
        ink = np.asarray(Image.fromarray(ink).rotate(skew, Image.Resampling.BICUBIC))
    quarter_turns, sample = _upright(ink, korean)
    ink = np.rot90(ink, quarter_turns)
    if quarter_turns % 2:  # what was measured was the letters' width
        ink = np.asarray(scaled(Image.fromarray(ink), letter_height(inked(ink)) or LETTER))
    ink, rules = without_rules(ink)
    first = korean if hangul_share(sample) > 0.1 else english
    rows = [
        row
        for pieces in rows_of(inked(ink), rules)
        for row in _in_rows([line for piece in pieces for line in _read(ink, piece, first, english, korean)])
    ]
    if not any(len(word.text) > 1 and word.confidence > _SURE for row in rows for word in row.words):
        return None
    return Recognised(quarter_turns, skew, (ink.shape[1], ink.shape[0]), _of_one_size(rows), rules)


def _upright(ink: Grey, model: Model) -> tuple[int, list[Line]]:
    """The quarter turns after which a sample of the page reads best, and that sample."""
    tries = []
    for turns in (0, 2, 1, 3):
        sample, rules = without_rules(_busiest_part(np.rot90(ink, turns)))
        pieces = [
            piece for row in rows_of(inked(sample), rules) for piece in row if piece.height > LETTER / 2
        ]
        widest = sorted(pieces, key=lambda piece: -piece.width)[:8]
        lines = [line for piece in widest for line in model.read(sample, piece)]
        sure = sum(
            len(w.text) for line in lines for w in line.words if w.confidence > _SURE and len(w.text) > 1
        )
        if sure > 30 and confidence(lines) > _SURE:
            return turns, lines
        tries.append((sure * (1 if turns else 1.5), turns, lines))  # most pages are upright
    return max(tries, key=lambda attempt: attempt[0])[1:]


def _busiest_part(ink: Grey) -> Grey:
    """Where ink and ground alternate most, as they do in text."""
    mask = inked(ink[::4])
    edges = Image.fromarray((mask[:, 1:] != mask[:, :-1]).view(np.uint8) * np.uint8(255))
    coarse = np.asarray(edges.reduce((LETTER, LETTER // 4)), float)
    busy = ndimage.uniform_filter(coarse, [side // LETTER for side in _SAMPLE], mode="constant")
    top, left = (
        max(0, min(int(middle) * LETTER - side // 2, whole - side))
        for middle, side, whole in zip(
            np.unravel_index(busy.argmax(), busy.shape), _SAMPLE, ink.shape, strict=True
        )
    )
    return ink[top : top + _SAMPLE[0], left : left + _SAMPLE[1]]


def _read(ink: Grey, piece: Box, first: Model, english: Model, korean: Model) -> list[Line]:
    if piece.height < LETTER / 3:
        is_dash = 2.5 * piece.height < piece.width < 2 * LETTER  # a table's mark for "none"
        dash = Word("–", piece.left, piece.right, _LEGIBLE)
        return [Line([dash], piece.bottom + LETTER / 3, LETTER)] if is_dash else []
    lines = first.read(ink, piece)
    doubtful = not lines or any(word.confidence < 70 for line in lines for word in line.words)
    if doubtful and first == english:
        other = korean.read(ink, piece)
        lines = other if hangul_share(other) > 0.1 and confidence(other) > confidence(lines) + 5 else lines
    return [_with_bullet(line, ink) for line in lines if _is_legible(line, piece)]


def _with_bullet(line: Line, ink: Grey) -> Line:
    """Tesseract knows no bullet, and writes "e", "¢" or "0" for one."""
    first = line.words[0]
    area = Box(
        int(first.left), max(0, int(line.baseline - 0.8 * line.size)), int(first.right), int(line.baseline)
    )
    ys, xs = np.nonzero(inked(ink[area.area]))
    if len(first.text) > 2 or not len(ys):
        return line
    height, width = np.ptp(ys) + 1, np.ptp(xs) + 1
    is_blob = 0.75 < width / height < 1.3 and len(ys) > 0.72 * width * height
    return line._replace(words=[first._replace(text="•"), *line.words[1:]]) if is_blob else line


def _is_legible(line: Line, piece: Box) -> bool:
    """A doubtful figure is kept, since a person compares it with the picture, and a gap would shift its row."""
    if sum(map(str.isdigit, line.text)) > len(line.text) / 2:
        return piece.width > LETTER / 4 and piece.height > LETTER / 2
    if len(line.text) > 2:
        return confidence([line]) >= _LEGIBLE
    return confidence([line]) > _SURE and piece.width > LETTER / 3 and line.text != "|"


def _in_rows(lines: Sequence[Line]) -> list[Line]:
    """Joins the lines that stand side by side. The longest of them gives the row its baseline and its size."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -len(line.text)):
        row = next((row for row in rows if abs(row[0].baseline - line.baseline) < 0.45 * row[0].size), None)
        if row:
            row.append(line)
        else:
            rows.append([line])
    joined = (
        row[0]._replace(
            words=[w for line in sorted(row, key=lambda line: line.words[0].left) for w in line.words]
        )
        for row in rows
    )
    return sorted((row for row in joined if row.text.strip("– ")), key=lambda row: row.baseline)


def _of_one_size(rows: list[Line]) -> list[Line]:
    """A line's size is only roughly known, and a change of size would end its paragraph."""
    usual = median_low(row.size for row in rows for _ in row.words)
    sized: list[Line] = []
    for row in rows:
        nearby = [*(above.size for above in sized[-1:]), usual]
        size = next((size for size in nearby if 0.8 < row.size / size < 1.25), max(row.size, usual))
        sized.append(row._replace(size=size))
    return sized
