"""The rows of tables among a library's sentences, put as a model can follow them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from xval.core.tables.cells import Row, aligned
from xval.core.tables.finding import line_at, row_under_headings


class HeadedRow(NamedTuple):
    headings: tuple[int, ...]  # numbers of sentences
    spelled_out: str


def headed_rows(
    texts: Sequence[str], sentences: Sequence[tuple[int, int, int]]
) -> Iterator[tuple[int, HeadedRow]]:
    """Each sentence that is a row in the body of a table, by its number."""
    # Rows far down a long table come in an excerpt of their own, after the one with their headings.
    whole = "\n\n".join(texts)
    offsets = [0, *accumulate(len(text) + 2 for text in texts)]
    numbers = {}
    for number, (text, start, end) in enumerate(sentences):
        line = line_at(whole, offsets[text] + start)
        if whole[line.start : line.end].strip() != texts[text][start:end]:
            continue
        numbers[line] = number
        row, headings = row_under_headings(whole, line)
        if row and (not headings or headings[-1][0].start < line.start):
            lines = (line_at(whole, heading[0].start) for heading in headings)
            yield (
                number,
                HeadedRow(tuple(numbers[at] for at in lines if at in numbers), _spelled_out(row, headings)),
            )


def _spelled_out(row: Row, headings: Sequence[Row]) -> str:
    """Each cell after the headings of its column: "Town: Bray; Deaths: 14."."""
    parts = []
    for cell, *above in zip(row, *(aligned(heading, len(row)) for heading in headings), strict=True):
        heading = " ".join(dict.fromkeys(other.text for other in above if other.text.strip("-: ")))
        if cell.text:
            parts.append(f"{heading}: {cell.text}" if heading else cell.text)
    return "; ".join(parts) + "."
