"""Replaces personal data with stable placeholders, and keeps the way back to the original."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote_plus

from xval.checkers.listed_terms import find_terms
from xval.checkers.personal_data import find_personal_data
from xval.checkers.personal_numbers import Found, Value, digits_of
from xval.core.citing.addresses import bare_addresses
from xval.core.source import Span

_PLACEHOLDER = re.compile(r"\[(?:EMAIL|PHONE|CARD|ACCOUNT|RESIDENT_NUMBER|NAME|TEXT)_\d+\]")


@dataclass(frozen=True)
class Masked:
    """`text` has a placeholder at each of `placeholders`, where the original has the matching `values`."""

    text: str
    values: tuple[Span, ...] = ()
    placeholders: tuple[Span, ...] = ()

    def original_span(self, span: Span) -> Span:
        """A span that touches a placeholder takes in the whole value."""
        return _carry(span, self.placeholders, self.values)

    def excerpt(self, start: int, end: int) -> str:
        """The masked text for offsets in the original. A value cut by an edge gives its placeholder."""
        return self.text[slice(*_carry(Span(start, end), self.values, self.placeholders))]


class Masker:
    """One for each run, so that a value has one placeholder in the source and in every claim.

    Mask each text once: what already looks like a placeholder is itself replaced, by [TEXT_1], so that
    it is never taken for one of ours. Mask sources before claims, since a number that is known by
    its label in one text is recognised without it in the later ones.
    """

    def __init__(self, terms: Sequence[str] = (), personal_data: bool = True) -> None:
        self._terms = [term.strip() for term in terms if any(map(str.isalnum, term))]
        self._personal_data = personal_data
        self._lock = threading.Lock()
        self._placeholders: dict[Value, str] = {}
        self._originals: dict[str, str] = {}
        self._numbers: dict[str, Value] = {}
        self._counts: Counter[str] = Counter()

    def mask(self, text: str) -> Masked:
        parts, values, placeholders = [], [], []
        position = length = 0
        with self._lock:
            for start, end, value in _without_overlaps(self._find(text), text):
                placeholder = self._placeholder(value, text[start:end])
                length += start - position + len(placeholder)
                parts += [text[position:start], placeholder]
                values.append(Span(start, end))
                placeholders.append(Span(length - len(placeholder), length))
                position = end
        if not parts:
            return Masked(text)
        return Masked("".join(parts) + text[position:], tuple(values), tuple(placeholders))

    def unmask(self, text: str) -> str:
        """A placeholder that was never given out stays as it is."""
        return _PLACEHOLDER.sub(lambda match: self._originals.get(match[0], match[0]), text)

    def _values_in(self, text: str) -> list[Found]:
        found = find_personal_data(text, self._numbers) if self._personal_data else []
        return found + list(find_terms(text, self._terms)) if self._terms else found

    def _gives_away(self, address: str) -> bool:
        """An address spells a value in its own way, as in "/jane-holloway" or "?to=jane%40example.org"."""
        spelled = unquote_plus(address)
        return bool(self._values_in(re.sub(r"[-_/=&?#]", " ", spelled).title()) or self._values_in(spelled))

    def _find(self, text: str) -> list[Found]:
        found = self._values_in(text)
        if self._personal_data or self._terms:
            addresses = {span: text[span.start : span.end] for span in bare_addresses(text)}
            found += [
                Found(*span, Value("TEXT", url)) for span, url in addresses.items() if self._gives_away(url)
            ]
            found += [Found(*match.span(), Value("TEXT", match[0])) for match in _PLACEHOLDER.finditer(text)]
        return found

    def _placeholder(self, value: Value, spelling: str) -> str:
        if value not in self._placeholders:
            self._counts[value.kind] += 1
            self._placeholders[value] = f"[{value.kind}_{self._counts[value.kind]}]"
            self._originals[self._placeholders[value]] = spelling
        if value.key.isdecimal() and len(value.key) >= 7:
            self._numbers[digits_of(spelling)] = value
        return self._placeholders[value]


def _without_overlaps(found: list[Found], text: str) -> Iterator[Found]:
    """The first and longest wins. What sticks out of it is hidden too, as a value of its own."""
    covered = 0
    for start, end, value in sorted(found, key=lambda find: (find.start, -find.end)):
        if start >= covered:
            yield Found(start, end, value)
        elif end > covered:
            yield Found(covered, end, Value(value.kind, text[covered:end]))
        covered = max(covered, end)


def _carry(span: Span, here: Sequence[Span], there: Sequence[Span]) -> Span:
    """`span`, moved from one text to the other. The two differ only at `here` and `there`."""
    start, end = span
    if (first := bisect_right(here, start, key=lambda place: place.start) - 1) >= 0:
        start = there[first].start if start < here[first].end else start + there[first].end - here[first].end
    if span.end <= span.start:
        return Span(start, start)
    if (last := bisect_left(here, end, key=lambda place: place.start) - 1) >= 0:
        end = there[last].end + max(0, end - here[last].end)
    return Span(start, end)
