"""The lines that may be notes or references, each with its label and the heading that it stands under."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from xval.core.source import Span

RAISED = "[⁰¹²³⁴-⁹]"
SIGN = r"(?:\*{1,3}+|[†‡]{1,2}+)"
OPENS, CLOSES = r"[\[［【〔]", r"[\]］】〕]"

LABEL = re.compile(
    rf"[ \t]*+(?:[-*+•|] )?(?:\[(?P<footnote>\^[^\s\[\]]++)\]:"
    rf"|{OPENS}(?:주 ?)?(?P<bracketed>\d{{1,3}}){CLOSES}(?:(?<!\])|:?(?=\s|[가-힣]|http))"
    rf"|(?P<raised>{RAISED}{{1,3}})\)?|(?:주 ?)?(?P<listed>\d{{1,3}})(?:[.)](?=\s)|(?= https?://| ?[|\t]))"
    rf"|(?P<sign>{SIGN}|\[[a-z]\](?=:?\s)):?)[ \t|]*+"
)
_OF_REFERENCES = (
    r"(?:references?|sources?)(?: (?:list|cited|used|consulted|and links))?|bibliography|works cited|citations"
    r"|further reading|links|참고 ?(?:문헌|자료|기사)|출처"
)
_OF_NOTES = (
    r"(?:foot|end)?notes|notes and (?:references|sources)|(?:references|sources) and notes|각주|미주|주석"
)
_HEADING = re.compile(
    rf"[#\s\[<■□※【]*+(?:\d+\.? )?(?:{_OF_NOTES}|(?P<references>{_OF_REFERENCES}))[:：\]>】\s]*+",
    re.IGNORECASE,
)
_LINE = re.compile(r"[^\r\n]+")
_BEFORE_A_LABEL = re.compile(rf"(?<=[\s;])(?={OPENS}|\d|{RAISED})|(?=【)")
_RULE = re.compile(r"[|:\s]*+-{2,}+[-|:\s]*+")
_ONLY_AN_ADDRESS = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+")
_ENDS_IN_AN_ADDRESS = re.compile(r"https?://[^\s)]{1,500}+(?<!\.)\s*+$")
_BULLET = re.compile(r"\s*+(?:[-*+•|] )?")
_STARRED = re.compile(r"[ \t]*+\* ")


class Entry(NamedTuple):
    span: Span
    body: int  # where its words start
    style: str  # of its label, as the groups of `LABEL` are named
    label: str
    heading: Span | None  # "References", or the like, if it stands under that
    columns: Span | None = None  # the header of its table, if it is a row

    def is_among_references(self, text: str) -> bool:
        """Its heading says so, and does not say "Notes". A plain paragraph may be the story again."""
        is_plain = not text[self.span.start : self.body].strip()
        if is_plain and not _ENDS_IN_AN_ADDRESS.search(text, *self.span):
            return False
        heading = self.heading and _HEADING.match(text, *self.heading)
        return bool(heading and heading["references"])


def entries_in(text: str) -> Iterator[Entry]:
    lines = [Span(*line.span()) for line in _LINE.finditer(text) if line[0].strip()]
    opening = {_label_of(label) for line in lines if (label := LABEL.match(text, *line))}
    entry: Entry | None = None
    heading = columns = None
    for at, line in enumerate(lines):
        label = None if _is_a_bullet(text, lines, at) else LABEL.match(text, *line)
        if entry and not label and _continues(text, entry, line):
            entry = entry._replace(span=Span(entry.span.start, line.end))
            continue
        if entry:
            yield entry
        entry, named = None, _HEADING.match(text, *line)
        columns = columns if "|" in text[line.start : line.end] else None
        if named and named.end() == line.end:
            heading = line
        elif text[line.start] == "#":
            heading = None
        elif any("|" in text[a:b] and _RULE.fullmatch(text, a, b) for a, b in lines[at + 1 : at + 2]):
            columns = Span(line.start, lines[at + 1].end)
        elif named and not label and (label := LABEL.match(text, named.end(), line.end)):
            *others, entry = _run_on(text, label, line.end, Span(*named.span()), opening)
            yield from others
        elif label:
            *others, entry = _run_on(text, label, line.end, heading, opening)
            entry = entry._replace(columns=columns)
            yield from others
        elif heading and (bullet := _BULLET.match(text, *line)) and not _RULE.fullmatch(text, *line):
            entry = Entry(line, bullet.end(), "", "", heading, columns)
    if entry:
        yield entry


def _run_on(
    text: str, first: re.Match[str], end: int, heading: Span | None, opening: set[str]
) -> list[Entry]:
    """Several may share a line: "[1] … [2] …". A number that opens a line of its own is a mark here."""
    labels, style = [first], first.lastgroup or ""
    if (style in ("bracketed", "raised") or (style == "listed" and heading)) and "|" not in first[0]:
        for gap in _BEFORE_A_LABEL.finditer(text, first.end() + 1, end):
            label, wanted = LABEL.match(text, gap.start(), end), str(int(_label_of(labels[-1])) + 1)
            if label and (label.lastgroup, _label_of(label)) == (style, wanted) and wanted not in opening:
                labels.append(label)
    edges = pairwise([*(label.start() for label in labels), end])
    return [
        Entry(Span(*span), label.end(), style, _label_of(label), heading)
        for label, span in zip(labels, edges, strict=True)
    ]


def _label_of(label: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", label[label.lastgroup or 0])


def _is_a_bullet(text: str, lines: list[Span], at: int) -> bool:
    """A star opens a note, unless it opens a line beside it too."""
    starred = [bool(_STARRED.match(text, *line)) for line in lines[max(0, at - 1) : at + 2]]
    label = LABEL.match(text, *lines[at])
    return bool(label and label["sign"] and _STARRED.match(text, *lines[at])) and sum(starred) > 1


def _continues(text: str, entry: Entry, line: Span) -> bool:
    indented, adjoins = text[line.start] in " \t", text.count("\n", entry.span.end, line.start) == 1
    if entry.style == "footnote" and indented:
        return True
    if _ONLY_AN_ADDRESS.fullmatch(text, *line) and (entry.label or adjoins):
        return "://" not in text[entry.body : entry.span.end] or (adjoins and bool(entry.label))
    wraps = bool(entry.label) and text[entry.span.end - 1] not in ".|" and text[line.start] not in "#-*|"
    return adjoins and (indented or wraps)
