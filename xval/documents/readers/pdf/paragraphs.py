"""Joins a PDF's lines into paragraphs, so that a sentence reads on across lines, columns and pages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from xval.documents.readers.pdf.characters import HYPHEN
from xval.documents.readers.pdf.page import Line, Page

Paragraph = list[Line]

_FINISHED = re.compile(r"[.!?:。][\"'”’)\]]*\s*(?:[\d⁰-⁹¹²³]{1,3}\)?)?\s*$")
_ITEM = re.compile(
    r"[•◦▪●○□■◇◆※①-⑳]|[-–*]\s|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)\s|\d{1,2}(?:\.\d{1,2})*\.?\s+[A-Z]|\d{1,2}\.\s[가-힣]"
    r"|제\s?\d+\s?[조장](?:의\d+)?\s?\("
)
_NOTE = re.compile(r"[\d⁰-⁹¹²³]{1,3}(?!\d)|[*†‡]")
_UNSPACED = re.compile("[가-힣\u3040-\u30ff\u3400-\u9fff]")
_MARGIN = 0.14


class Flow(NamedTuple):
    """A page's paragraphs, and the running titles and page numbers above and below them."""

    above: list[Line]
    paragraphs: list[Paragraph]
    below: list[Line]


def body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def flows(pages: Sequence[Page], size: float) -> list[Flow]:
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(
        key
        for number, lines in enumerate(margins)
        for key in {key for line in lines for key in running_keys(line, number)}
    )
    enough = min(3, max(2, len(pages) - 1))
    found = []
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True)):
        running = [
            line for line in margin if any(repeats[key] >= enough for key in running_keys(line, number))
        ]
        upright = sum(len(line.text) if line.upright else -len(line.text) for line in page.lines) >= 0
        flow = [line for line in page.lines if line.upright == upright and line not in running]
        sideways = [line for line in page.lines if line.upright != upright and line not in running]
        above = [line for line in running if line.baseline > page.height / 2]
        below = [line for line in running if line not in above]
        found.append(Flow(above, _notes_last(_paragraphs(flow), _paragraphs(sideways), size), below))
    return found


def is_heading(paragraph: Paragraph, size: float) -> bool:
    text = "".join(line.text for line in paragraph).strip()
    stands_out = all((line.bold or line.size > 1.12 * size) and not is_sparse(line) for line in paragraph)
    is_row = any(line.unsure for line in paragraph)
    return stands_out and not is_row and len(text) < 150 and text[-1] != "." and any(map(str.isalpha, text))


def text_of(paragraph: Paragraph, marks_spaces: bool) -> str:
    """With `marks_spaces`, a Korean line that ends without a space was broken inside a word."""
    pieces = []
    for index, (line, following) in enumerate(pairwise(paragraph)):
        nearby = paragraph[max(0, index - 3) : index + 4]
        right = max(other.right for other in nearby if other.left <= max(line.left, line.right))
        text = line.text.rstrip()
        if text.endswith(HYPHEN):
            # A soft hyphen lets a quote match whether or not the word has a hyphen of its own.
            inside_word = following.text[0].isalpha() and following.text[0].islower() == text[-2:-1].islower()
            pieces.append(text[:-1] + ("\u00ad" if inside_word else "-"))
        elif not _wraps(line, following, right):
            pieces.append(text + "\n")
        elif marks_spaces and _UNSPACED.match(line.text[-1]) and _UNSPACED.match(following.text):
            pieces.append(text)
        else:
            pieces.append(text if re.search(r"\w[-–—]$", text[-2:]) else text + " ")
    return "".join([*pieces, paragraph[-1].text.replace(HYPHEN, "-")])


def _paragraphs(lines: Sequence[Line]) -> list[Paragraph]:
    steps = [(a.baseline - b.baseline) / a.size for a, b in pairwise(lines)]
    leading = median_low([step for step in steps if 0.8 < step < 2.6] or [1.2])
    found: list[Paragraph] = []
    for line in lines:
        if found and _continues(found[-1], line, leading):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _continues(paragraph: Paragraph, line: Line, leading: float) -> bool:
    previous = paragraph[-1]
    step = (previous.baseline - line.baseline) / previous.size
    if abs(step) < 0.6 and line.left > previous.left:
        return True
    finished = bool(_FINISHED.search(previous.text[-12:]))
    short = previous.right < max(line.right, paragraph[-2:][0].right) - 4 * line.size
    if abs(line.size - previous.size) > 0.08 * previous.size:  # a heading or a note, unless in small capitals
        return line.text.isupper() and not finished and not short and 0 < step < 1.1 * leading
    if previous.text.endswith(HYPHEN):
        return True
    if step < 0:  # the top of the next column
        return runs_on(paragraph)
    if step > 1.3 * leading or (short and not line.bold and all(other.bold for other in paragraph)):
        return False
    if _ITEM.match(line.text) and (
        finished or short or previous.text.rstrip().endswith((";", "; and", "; or"))
    ):
        return False
    return not (finished and line.left > previous.left + 0.6 * line.size)


def _wraps(line: Line, following: Line, right: float) -> bool:
    """Whether the line ended because it was full. The rows of a table and of an address stay apart."""
    if is_sparse(line) or (line.text.rstrip()[-1:].isdigit() and _ITEM.match(following.text)):
        return False
    next_word = following.text.split(None, 1)[0]
    if following.baseline > line.baseline - 0.6 * line.size:
        return True
    full = (
        line.right + (len(next_word) + 4) * 0.6 * line.size > right
        and line.right - line.left > 11 * line.size
    )
    return full or (next_word[0].islower() and len(line.text) > 20 and not _ITEM.match(following.text))


def is_sparse(line: Line) -> bool:
    ems = len(line.text) if line.text.isascii() else len(line.text) + len(_UNSPACED.findall(line.text))
    return line.right - line.left > 0.75 * ems * line.size


def runs_on(paragraph: Paragraph) -> bool:
    last = paragraph[-1]
    return len(last.text) > 15 and not _FINISHED.search(last.text[-12:]) and not is_sparse(last)


def _notes_last(paragraphs: list[Paragraph], sideways: list[Paragraph], size: float) -> list[Paragraph]:
    """Footnotes follow the page's text, but precede a last paragraph that runs on to the next page."""
    body = [
        line
        for paragraph in paragraphs
        for line in paragraph
        if line.size > 0.92 * size and len(line.text) > 15
    ]
    text: list[Paragraph] = []
    notes: list[Paragraph] = []
    after_note = False
    for paragraph in paragraphs:
        first = paragraph[0]
        is_note = (
            first.size <= 0.92 * size
            and (after_note or bool(_NOTE.match(first.text)))
            and not any(_is_below(line, first) for line in body)
        )
        if is_note:
            notes.append(paragraph)
        elif after_note and text and runs_on(text[-1]) and abs(text[-1][-1].size - first.size) < 0.5:
            text[-1] += paragraph
        else:
            text.append(paragraph)
        after_note = is_note
    notes += sideways
    return text[:-1] + notes + text[-1:] if text and runs_on(text[-1]) else text + notes


def _is_below(line: Line, other: Line) -> bool:
    return line.baseline < other.baseline and line.left < other.right and other.left < line.right


def _in_margins(page: Page) -> list[Line]:
    """Lines at the page's head or foot that stand clear of its text."""
    lines, height = page.lines, page.height
    edges = [line for line in lines if line.upright and not _MARGIN < line.baseline / height < 1 - _MARGIN]
    return [
        line
        for line in edges
        if (len(lines) > 1 or page.tables)
        and not any(
            0.6 * line.size < abs(other.baseline - line.baseline) < 1.7 * line.size for other in lines
        )
        and not line.text.rstrip().endswith((".", "!", "?"))
    ]


def running_keys(line: Line, page: int) -> list[tuple[str, int | None]]:
    """What a running line shares with its repeats: its words, and a number that keeps step with the pages."""
    text = line.text.strip()
    numbered = [
        (text[: match.start()].strip() + text[match.end() :].strip(), int(match[0]) - page)
        for match in re.finditer(r"\d{1,6}", text)
    ]
    return [(text, None), *numbered]
