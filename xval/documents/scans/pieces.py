"""Reads a line or a cell in the language that fits it, and keeps only what is legible."""

import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from xval.documents.scans.ink import LETTER, Box, Grey, baseline_of, inked, letter_height
from xval.documents.scans.language_data import ENGLISH, korean_in
from xval.documents.scans.tesseract import HANGUL, Line, Model, Word, confidence, hangul_share

SURE = 80
_DOUBTFUL = 70
_LEGIBLE = 45  # below this, it has read a photograph, a signature or a stain
_TYPE_SIZE = 1.25  # letter heights
_NOT_HANGUL = re.compile(r"[^\W가-힣]")


def legible_lines(ink: Grey, piece: Box, read: Callable[[Grey, Box], list[Line]]) -> list[Line]:
    if piece.height < LETTER / 3:
        is_dash = 2.5 * piece.height < piece.width < 2 * LETTER  # a table's mark for "none"
        dash = Word("–", piece.left, piece.right, _LEGIBLE)
        return [Line([dash], piece.bottom + LETTER / 3, _TYPE_SIZE * LETTER)] if is_dash else []
    # Tesseract's own measures can be out by a whole line in Korean.
    mask, lines = inked(ink[piece.area]), read(ink, piece)
    letter = letter_height(mask, 90) or LETTER  # of a line, few letters may be tall
    if len(lines) == 1 and piece.height < 2 * max(letter, LETTER):
        lines = [lines[0]._replace(baseline=piece.top + baseline_of(mask))]
    elif any(below.baseline - above.baseline < letter for above, below in pairwise(lines)):
        step = piece.height / len(lines)
        lines = [line._replace(baseline=piece.top + (at + 0.8) * step) for at, line in enumerate(lines)]
    sized = [line._replace(size=_TYPE_SIZE * letter) for line in lines]
    return [_with_bullet(line, ink) for line in sized if _is_legible(line, piece)]


def read_english(data: Path, ink: Grey, piece: Box) -> list[Line]:
    """For a page in English, where a line may still be in Korean."""
    lines = Model(data, ENGLISH).read(ink, piece)
    if lines and all(word.confidence > _DOUBTFUL for line in lines for word in line.words):
        return lines
    other = Model(data, korean_in(data)).read(ink, piece)
    return other if hangul_share(other) > 0.1 and confidence(other) > confidence(lines) + 5 else lines


def read_korean(data: Path, ink: Grey, piece: Box) -> list[Line]:
    """The Korean model reads "GDP" as "60?". Joined with the English one it gets that, but loses Korean words."""
    lines = Model(data, korean_in(data)).read(ink, piece)
    if not any(w.confidence < 90 and _NOT_HANGUL.search(w.text) for line in lines for w in line.words):
        return lines
    others = Model(data, f"{korean_in(data)}+{ENGLISH}").read(ink, piece)
    if len(others) != len(lines):
        return lines
    return [
        line._replace(words=[_better(word, other.words) for word in line.words])
        for line, other in zip(lines, others, strict=True)
    ]


def _better(word: Word, others: list[Word]) -> Word:
    twins = [
        other
        for other in others
        if abs(other.left - word.left) < LETTER / 2
        and abs(other.right - word.right) < LETTER
        and HANGUL.findall(other.text) == HANGUL.findall(word.text)
    ]
    return max([word, *twins], key=lambda each: each.confidence)


def _is_legible(line: Line, piece: Box) -> bool:
    """A doubtful figure is kept, since a person compares it with the picture, and a gap would shift its row."""
    if sum(map(str.isdigit, line.text)) > len(line.text) / 2:
        is_sliver = piece.width < LETTER / 2 and confidence([line]) < SURE  # of a rule, which reads as a 1
        return piece.height > 0.6 * LETTER and not is_sliver
    if len(line.text) > 2 or hangul_share([line]):
        return confidence([line]) >= _LEGIBLE
    return confidence([line]) > _DOUBTFUL and piece.width > LETTER / 3 and line.text != "|"


def _with_bullet(line: Line, ink: Grey) -> Line:
    """Tesseract knows no bullet, and writes "e", "¢" or "0" for one."""
    first = line.words[0]
    top = max(0, int(line.baseline - 0.8 * line.size))
    ys, xs = np.nonzero(inked(ink[top : int(line.baseline), int(first.left) : int(first.right)]))
    if len(first.text) > 2 or not len(ys):
        return line
    height, width = np.ptp(ys) + 1, np.ptp(xs) + 1
    is_dot = 0.75 < width / height < 1.3 and height < 0.55 * line.size and len(ys) > 0.72 * width * height
    return line._replace(words=[first._replace(text="•"), *line.words[1:]]) if is_dot else line
