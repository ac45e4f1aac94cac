"""Finds the words in a picture of a page, whichever way up it is."""

from collections.abc import Sequence
from functools import partial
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
    letter_height_in,
    scaled,
    skew_of,
    without_rules,
)
from xval.documents.scans.language_data import korean_in
from xval.documents.scans.pieces import SURE, legible_lines, read_english, read_korean
from xval.documents.scans.regions import rows_of
from xval.documents.scans.tesseract import Line, Model, confidence, hangul_share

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
    letter = letter_height_in(picture)
    if not letter:
        return None
    ink = ink_of(scaled(picture, letter), LETTER)
    if skew := skew_of(ink):
        ink = np.asarray(Image.fromarray(ink).rotate(skew, Image.Resampling.BICUBIC))
    quarter_turns, sample = _upright(ink, Model(data, korean_in(data)))
    if not _sure_letters(sample):
        return None
    ink = np.rot90(ink, quarter_turns)
    if quarter_turns % 2:  # what was measured was the letters' width
        ink = np.asarray(scaled(Image.fromarray(ink), letter_height(inked(ink)) or LETTER))
    ink, rules = without_rules(ink)
    read = read_korean if hangul_share(sample) > 0.1 else read_english
    rows = [
        row
        for pieces in rows_of(inked(ink), rules)
        for row in _in_rows(
            [line for piece in pieces for line in legible_lines(ink, piece, partial(read, data))]
        )
    ]
    if not _sure_letters(rows):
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
        sure = _sure_letters(lines)
        if sure > 30 and confidence(lines) > SURE:
            return turns, lines
        tries.append((sure * (1 if turns else 1.5), turns, lines))  # most pages are upright
    return max(tries, key=lambda attempt: attempt[0])[1:]


def _sure_letters(lines: Sequence[Line]) -> int:
    """Any stain can look like one letter, so only longer words count."""
    words = (word.text for line in lines for word in line.words if word.confidence > SURE)
    return sum(len(word) for word in words if sum(map(str.isalnum, word)) > 1)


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
    return sorted((row for row in joined if not _is_stain(row)), key=lambda row: row.baseline)


def _is_stain(row: Line) -> bool:
    """What is left of a photograph or of the paper's edge reads as a few doubtful letters."""
    letters = sum(map(str.isalnum, row.text))
    return confidence([row]) < (90 if letters < 2 else 65 if letters < 10 else 0) or not letters


def _of_one_size(rows: list[Line]) -> list[Line]:
    """A line's size is only roughly known, and a change of size would end its paragraph."""
    usual = median_low(row.size for row in rows for _ in row.words)
    sized: list[Line] = []
    for row in rows:
        nearby = sorted([usual, *(above.size for above in sized[-1:])], key=lambda size: abs(size - row.size))
        tolerance = 1.15 if len(row.text) > 20 else 1.5  # a few letters tell little
        size = next((size for size in nearby if 1 / tolerance < row.size / size < tolerance), row.size)
        sized.append(row._replace(size=size))
    return sized
