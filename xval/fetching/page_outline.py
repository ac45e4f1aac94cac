"""How much prose a web page has of its own, and which notices stand where in it."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from xval.core.unavailable import Unavailable
from xval.fetching import wall_phrases as phrases
from xval.fetching.page_lines import Line, Zone, lines_of

# Amounts of prose, in Latin letters. A Hangul syllable counts as two.
A_FEW_WORDS = 12
A_SENTENCE = 30
AN_OPENING = 100
A_PARAGRAPH = 300
A_TEASER = 1_200
AN_ARTICLE = 4_000

LONGEST_NOTICE = 260
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_STATEMENT = re.compile(r"\d|[.다…][\"”')]*$|.{60}")
_TRAILS_OFF = re.compile(r"(?:…|\.\.\.)\]?$")
_HANGUL = re.compile("[가-힣]")


class WallNotice(NamedTuple):
    cause: Unavailable
    line: Line
    prose_before: int


@dataclass
class Outline:
    tree: Any
    lines: list[Line] = field(default_factory=list)
    notices: list[WallNotice] = field(default_factory=list)
    prose: int = 0
    blurbs: int = 0  # the part of the prose that stands under links, as in a list of other stories
    trails_off: bool = False  # the prose ends in an ellipsis

    @property
    def opening_notices(self) -> list[WallNotice]:
        return [n for n in self.notices if n.line.zone == Zone.CONTENT and n.prose_before < AN_OPENING]

    def has_banner(self, cause: Unavailable, *zones: Zone) -> bool:
        short = (line for line in self.lines if line.zone in zones and len(line.text) < A_TEASER)
        return any(phrases.BANNERS[cause].search(line.text) for line in short)


def outline_of(tree: Any) -> Outline:
    """It stops where the page is plainly a long one."""
    page, under_link = Outline(tree), False
    for line in lines_of(tree):
        page.lines.append(line)
        cause = None if line.is_quoted else notice_in(line.text)
        if _is_prose(line) and cause in (None, *phrases.CUTTING):
            sentences = _SENTENCE_END.split(line.text)
            if cause:  # what stands before it is the teaser
                sentences = list(takewhile(lambda sentence: not notice_in(sentence), sentences))
            own = " ".join(sentence for sentence in sentences if not _is_site_talk(sentence))
            amount = len(own) + len(_HANGUL.findall(own))
            page.prose += amount
            page.blurbs += amount if under_link else 0
            page.trails_off = bool(_TRAILS_OFF.search(own[-4:])) if amount > A_SENTENCE else page.trails_off
        if cause:
            page.notices.append(WallNotice(cause, line, page.prose))
        under_link = line.is_control and line.zone == Zone.CONTENT
        if page.prose - page.blurbs > 2 * AN_ARTICLE:
            break
    return page


def notice_in(paragraph: str) -> Unavailable | None:
    """A notice opens a short paragraph, or follows an apology there, or ends a teaser."""
    sentences = _SENTENCE_END.split(paragraph)
    first = sentences[:3] if len(paragraph) < 2 * LONGEST_NOTICE else []
    said = [
        sentence
        for sentence in dict.fromkeys([*first, *sentences[-2:]])
        if len(sentence) < LONGEST_NOTICE
        and sentence[:1] not in "\"“'‘"
        and not phrases.SIDE_FEATURE.search(sentence)
    ]
    cause = next((cause for cause, notice in phrases.NOTICES.items() if any(map(notice.search, said))), None)
    return cause if first or cause in phrases.CUTTING else None


def _is_prose(line: Line) -> bool:
    is_text = not line.is_control and not re.fullmatch(r"h\d", line.tag)
    return line.zone == Zone.CONTENT and is_text and bool(line.tag == "tr" or _STATEMENT.search(line.text))


def _is_site_talk(sentence: str) -> bool:
    if len(sentence) < LONGEST_NOTICE and phrases.SMALL_PRINT.search(sentence):
        return True
    return bool(phrases.TO_THE_READER.search(sentence) and phrases.ABOUT_THE_SITE.search(sentence))
