"""A draft's headings, paragraphs, list items and table rows, for writing it out again."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from xval.core.markdown.markers import LIST_NUMBER
from xval.core.markdown.reading import Reading, read
from xval.core.source import Span
from xval.core.text.sentences import split_sentences

NOTE_MARK = re.compile(r"\[\^([^\s\[\]]+)\]:?")

_LINE = re.compile(r"[^\r\n]+")
_OPENING = re.compile(
    r"(?P<indent>[ \t]*+)(?:(?:(?P<heading>#{1,6})|(?P<quote>>+)|(?P<bullet>[-*+•])"
    rf"|{LIST_NUMBER})[ \t]++)?"
)
_RULE = re.compile(r"[|:\s]*+-{2,}+[-|:\s]*+|\s*+(?:[*_] ?){3,}+\s*+|\s*+>+\s*+")
_BORDER = re.compile(r"\||\t(?=\s*+\S)")


class Kind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    QUOTE = auto()
    ITEM = auto()
    ROW = auto()


class Block(NamedTuple):
    kind: Kind
    cells: list[Span]  # in the visible text, without the block's marker. Only a row has more than one.
    level: int = 0  # of a heading or an item, from 1. A row of headings has 1.
    number: int | None = None  # of a numbered item
    adjoins: bool = False  # no blank line stands before it


def outline(stored: str) -> list[Block]:
    reading = read(stored)
    text = reading.visible.text
    lines = [Span(*line.span()) for line in _LINE.finditer(text) if line[0].strip()]
    adjoins = [False, *(text.count("\n", a.end, b.start) < 2 for a, b in pairwise(lines)), False]
    cells = [_cells(reading, line) for line in lines]
    sentence_starts = {start for start, _ in split_sentences(text)}
    blocks: list[Block] = []
    for at, line in enumerate(lines):
        last = blocks[-1] if blocks and adjoins[at] else None
        beside_a_row = (adjoins[at] and cells[at - 1]) or (adjoins[at + 1] and cells[at + 1])
        if _RULE.fullmatch(text, *line) and _is_markup(reading, line.start):
            if last and last.kind == Kind.ROW:
                blocks[-1] = last._replace(level=1)
        elif cells[at] and (beside_a_row or text[line.start] == "|"):
            blocks.append(Block(Kind.ROW, cells[at], adjoins=bool(last)))
        else:
            block = _block(reading, line)._replace(adjoins=bool(last))
            start, end = block.cells[0]
            wraps = block.kind == Kind.PARAGRAPH and start not in sentence_starts
            if last and wraps and last.kind not in (Kind.ROW, Kind.HEADING):
                last.cells[0] = Span(last.cells[0].start, end)
            else:
                blocks.append(block)
    return blocks


def words_alone(stored: str) -> str:
    """The visible text, with a space for each character of a marker, a table's border or a note's mark."""
    text, pieces, position = read(stored).visible.text, [], 0
    for start, end in (cell for block in outline(stored) for cell in block.cells):
        pieces += [" " * (start - position), NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text[start:end])]
        position = end
    return "".join(pieces)


def as_it_reads(stored: str) -> str:
    """Plain text. Tabs part a table's cells, so that it can be pasted as a table."""
    visible, pieces = read(stored).visible, []
    for block in outline(stored):
        label = "•" if block.number is None else f"{block.number}."
        opening = f"{'  ' * (block.level - 1)}{label} " if block.kind == Kind.ITEM else ""
        words = NOTE_MARK.sub(r"[\1]", "\t".join(map(visible.words, block.cells)))
        pieces += ["\n" if block.adjoins else "\n\n", opening, words]
    return "".join([*pieces[1:], "\n"])


def _block(reading: Reading, line: Span) -> Block:
    opening = _OPENING.match(reading.visible.text, *line)
    assert opening  # every part of it is optional
    indent = opening.end("indent")
    if opening.end() == indent or not _is_markup(reading, indent):
        return Block(Kind.PARAGRAPH, [Span(indent, line.end)])
    words = [Span(opening.end(), line.end)]
    if opening["heading"]:
        return Block(Kind.HEADING, words, len(opening["heading"]))
    if opening["quote"]:
        return Block(Kind.QUOTE, words)
    level = 1 + (len(opening["indent"].expandtabs(4)) + 2) // 4
    return Block(Kind.ITEM, words, level, int(opening["number"]) if opening["number"] else None)


def _cells(reading: Reading, line: Span) -> list[Span]:
    """Empty where nothing parts the line. Bars outrank tabs, and those at its ends only frame it."""
    text = reading.visible.text
    start, end = _trimmed(text, line)
    borders = [found.start() for found in _BORDER.finditer(text, line.start, line.end)]
    bars = [at for at in borders if text[at] == "|" and _is_markup(reading, at)]
    tabs = [at for at in borders if text[at] == "\t"]
    if bars:
        edges = sorted({start - 1, *bars, end})[bars[0] == start : -1 if bars[-1] == end - 1 else None]
    elif tabs and tabs[-1] > start:
        edges = [line.start - 1, *tabs, end]
    else:
        return []
    return [_trimmed(text, Span(before + 1, after)) for before, after in pairwise(edges)]


def _trimmed(text: str, span: Span) -> Span:
    words = text[span.start : span.end]
    start = span.end - len(words.lstrip())
    return Span(start, start + len(words.strip()))


def _is_markup(reading: Reading, offset: int) -> bool:
    """It is not if it was escaped, or written as an entity."""
    return reading.stored[reading.visible.starts[offset]] not in "\\&"
