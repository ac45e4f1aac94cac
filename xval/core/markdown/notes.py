"""Footnotes, endnotes and reference lists, and the marks in the text that point to them."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xval.core.citing.addresses import cited_address
from xval.core.citing.citations import Citation
from xval.core.markdown.links import Link, blanked, citations_of, is_title, links_in
from xval.core.markdown.note_lines import CLOSES, LABEL, OPENS, RAISED, SIGN, Entry, entries_in
from xval.core.markdown.references import assertions, is_reference
from xval.core.source import Span

_NUMBERS = r"\d{1,3}(?:(?: ?[-–—~,;] ?|\](?:[-–]|, ?)\[)\d{1,3})*+"  # also "[1], [3]–[5]"
_MARK = re.compile(
    r"(?:(?<=\]), ?)?\[(?P<footnote>\^[^\s\[\]]++)\]"
    rf"|{OPENS}(?:주 ?)?(?P<numbers>{_NUMBERS})(?:, (?:pp?\.|pages?) ?[\d–-]++|†[^\n【】]{{0,80}}+(?=】))?{CLOSES}"
    r"|(?:(?<=다)|(?<=다\.))주?(?P<typed>\d{1,2})\)"  # as Korean writers mark a note by hand
    r"|(?<= )\*++\w[\w ]*+\*++"  # stars around words mark nothing
    # A star after one figure is a rating, and in a short word it hides letters.
    rf"|(?P<sign>\[[a-z]\](?![a-z])|(?:(?<=[^\W_]{{3}})|(?<=\d\d|[가-힣]{{2}})|(?<=[.,;:!?”’\"%)])|(?<=\S)(?!\*)){SIGN}"
    r"(?![A-Za-z0-9*]))"
    # A raised figure after a number or a unit is a power.
    r"|(?:(?<=[A-Za-z]{3})|(?<=\b(?:19|20)\d\d)|(?<=[가-힣.,;:!?”’\"%])|(?<=\D\)))"
    rf"(?P<raised>{RAISED}++(?:[,⁻–] ?{RAISED}++)*+)"
)
_SAME_AGAIN = re.compile(r"ibid|id\.|[위앞]의 [책글]|같은 [책글]", re.IGNORECASE)
_WIDEST_RANGE = 50


@dataclass(frozen=True)
class Note:
    span: Span  # with its label
    claims: Sequence[Span]  # the sentences in it that assert something
    citations: Sequence[Citation]


class Mark(NamedTuple):
    span: Span
    notes: Sequence[Note]


class Notes:
    """All offsets are in the visible text. `targets` are the link definitions, which "[3]" may point to as well."""

    def __init__(self, text: str, links: Sequence[Link], targets: Mapping[str, str]) -> None:
        self.notes: list[Note] = []
        self.headings: set[Span] = set()  # of the reference lists
        self.unmarked: list[Citation] = []  # those in a reference list that no sentence points to
        self._text, self._links = text, links
        self._untitled = blanked(text, (link for link in links if is_title(text, link)))
        self._unlinked = blanked(
            text, (link for link in links if not text[link.span.start].islower() or is_title(text, link))
        )
        self._ended: set[Span | None] = set()  # the headings whose list a paragraph has ended
        self._by_label: defaultdict[str, list[Note]] = defaultdict(list)

        entries = list(entries_in(text))
        labelled = {entry.body for entry in entries if entry.label}
        marks = [(m, _labels(m)) for m in _MARK.finditer(text) if _after_label(text, m) not in labelled]
        wanted = {label for _, labels in marks for label in labels}
        has_own_list = any(entry.style in ("bracketed", "raised") or entry.heading for entry in entries)
        for entry in entries:
            marked = entry.label in wanted
            if entry.heading or entry.style not in ("listed", "sign") or (marked and entry.style == "sign"):
                self._add(entry, marked=marked)
            elif marked and not has_own_list:  # an ordinary list or table, which may be text
                self._add(entry, marked=bool(links_in(links, entry.span)))
        for label, target in targets.items():
            label = label if label.isdecimal() else f"[{label}]"
            if label in wanted and label not in self._by_label and (url := cited_address(target)):
                self._by_label[label].append(Note(Span(0, 0), [], [Citation(url=url)]))
        self.marks = [
            Mark(Span(*match.span()), [self._note(label, match.start()) for label in labels])
            for match, labels in marks
            if labels and all(label in self._by_label for label in labels)
        ]

    def _note(self, label: str, offset: int) -> Note:
        """Numbers may start again on each page, so it is the next note with that label."""
        notes = self._by_label[label]
        return notes[min(bisect_left(notes, offset, key=lambda note: note.span.start), len(notes) - 1)]

    def _add(self, entry: Entry, *, marked: bool) -> None:
        body = Span(entry.body, entry.span.end)
        if (
            not any(map(str.isalnum, _MARK.sub("", self._text[body.start : body.end])))
            and entry.style != "footnote"
        ):
            return  # a row of marks
        listed = entry.is_among_references(self._text) and entry.heading not in self._ended
        words = (self._unlinked if listed else self._untitled)[body.start : body.end]
        found = assertions(words, marked=marked, listed=listed)
        claims = [Span(body.start + start, body.start + end) for start, end in found]
        if claims and not marked and entry.style != "footnote":
            self._ended |= {entry.heading} & self.headings if entry.body == entry.span.start else set()
            return  # ordinary text
        note = Note(entry.span, claims, self._citations(body, claims))
        self.notes.append(note)
        self._by_label[entry.label].append(note)
        self.headings |= {span for span in (entry.heading, entry.columns) if span}
        if not marked and entry.style != "footnote":
            self.unmarked += note.citations

    def _citations(self, body: Span, claims: Sequence[Span]) -> Sequence[Citation]:
        if links := links_in(self._links, body):
            return citations_of(links)
        rest = " ".join(" ".join(self._text[start:end] for start, end in around(claims, body)).split())
        rest = rest.strip("|; ").replace(" | ", ", ")
        if _SAME_AGAIN.match(rest) and self.notes:
            return self.notes[-1].citations
        if not any(map(str.isalnum, rest)):
            words = " ".join(self._text[body.start : body.end].split())
            return [Citation(note=words, remark=True)] if words else []
        works = rest.split("; ")
        return [Citation(note=work) for work in (works if all(map(is_reference, works)) else [rest])]


def around(claims: Sequence[Span], note: Span) -> list[Span]:
    """The stretches of a note before, between and after its claims."""
    edges = [note.start, *(edge for claim in claims for edge in claim), note.end]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _after_label(text: str, mark: re.Match[str]) -> int | None:
    """Where the words would start if the mark were a note's label."""
    label = LABEL.match(text, mark.start())
    return label.end() if label else None


def _labels(mark: re.Match[str]) -> list[str]:
    if label := mark["footnote"] or mark["sign"]:
        return [label]
    labels: list[str] = []
    numbers = unicodedata.normalize("NFKC", mark["numbers"] or mark["typed"] or mark["raised"] or "")
    for first, last in re.findall(r"(\d{1,3})(?:[ \]]?[-–—~−][ \[]?(\d{1,3}))?", numbers):
        labels += map(str, range(int(first), min(int(last or first), int(first) + _WIDEST_RANGE) + 1))
    return labels
