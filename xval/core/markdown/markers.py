"""The bullets, numbers and heading marks that open a line."""

import re
from collections.abc import Iterable, Iterator

from xval.core.source import Span

_MARKER = re.compile(r"(?:#{1,6}\s+|>+\s+|[-*+·]\s+(?:\[[ xX]\] )?|[•◦▪‣○●□■◇◆▶\uf0b7\uf0a7]\s*)+")
LIST_NUMBER = r"(?P<number>\d{1,2})[.)](?!\s++\d{1,2}\.)"  # and not the start of a date
_LIST_NUMBER = re.compile(rf"\(?{LIST_NUMBER}\s+")
ONLY_MARKERS = re.compile(rf"\s*(?:{_MARKER.pattern})?(?:{_LIST_NUMBER.pattern})?")
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_WIDEST_STEP_IN_A_LIST = 10


def without_markers(draft: str, pieces: Iterable[Span]) -> Iterator[tuple[Span, str, bool]]:
    """Each piece without its bullet, with the start of its line, and whether that line is a list item."""
    line, is_item, previous_end, list_numbers = "", False, 0, _list_numbers(draft)
    for start, end in pieces:
        if not previous_end or "\n" in draft[previous_end:start]:
            line, opening = draft[start : start + 400].partition("\n")[0], start
            start = match.end() if (match := _MARKER.match(draft, start, end)) else start
            if start in list_numbers and (match := _LIST_NUMBER.match(draft, start, end)):
                start = match.end()
            is_item = start > opening
        previous_end = end
        yield Span(start, end), line, is_item


def _list_numbers(draft: str) -> set[int]:
    """Where a line's opening number is no figure: it starts or continues a list, if need be after a gap."""
    openings = []
    for line in LINE.finditer(draft):
        marker = _MARKER.match(draft, *line.span())
        openings.append(_LIST_NUMBER.match(draft, marker.end() if marker else line.start(), line.end()))
    found, numbers = set(), {0}
    for above, opening, below in zip([None, *openings], openings, [*openings[1:], None], strict=False):
        if opening:
            number, reach = int(opening["number"]), _WIDEST_STEP_IN_A_LIST if above or below else 1
            if not numbers.isdisjoint(range(number - reach, number)):
                numbers.add(number)
                found.add(opening.start())
    return found
