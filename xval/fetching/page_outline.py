"""How much prose a web page has of its own, and which notices stand where in it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from typing import Any, NamedTuple

from xval.core.citing.unavailable import Unavailable
from xval.fetching import wall_phrases as phrases
from xval.fetching.declarations import Declared, declared_in
from xval.fetching.page_lines import Line, Zone, lines_of

# Amounts of prose, in Latin letters. A Hangul syllable counts as two.
A_FEW_WORDS = 12
A_SENTENCE = 30
AN_OPENING = 100
A_PARAGRAPH = 300
A_TEASER = 1_200
AN_ARTICLE = 4_000

LONGEST_NOTICE = 260
_MOST_LINES = 5_000
_INVITATION = re.compile(
    r"(?:want to |to )?(?:continue|keep) reading.{0,20}|(?:계속|이어서?) ?(?:읽|보).{0,12}", re.I
)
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

    @cached_property
    def declared(self) -> Declared:
        return declared_in(self.tree)

    @property
    def paragraphs(self) -> list[str]:
        return [line.text for line in self.lines if _is_prose(line)]

    @property
    def says_more_than_its_notices(self) -> bool:
        """A sentence with a figure, such as no offer has."""
        sentences = (each for text in self.paragraphs for each in _SENTENCE_END.split(text))
        return any(
            phrases.FIGURE.search(each) and not phrases.OF_CONSENT.search(each) and not _is_site_talk(each)
            for each in sentences
        )

    @property
    def title(self) -> str:
        return " ".join(self.tree.xpath("string(//title)").replace("’", "'").split())[:LONGEST_NOTICE]

    @property
    def opening_notices(self) -> list[WallNotice]:
        return [n for n in self.notices if n.line.zone == Zone.CONTENT and n.prose_before < AN_OPENING]

    @property
    def opens_with_a_report(self) -> bool:
        """Its first paragraph gives facts or somebody's words, as an article does that is named like a wall."""
        first = next((at for at, line in enumerate(self.lines) if _is_prose(line)), None)
        if first is None or (first and _is_a_headline_link(self.lines[first - 1])):
            return False
        if any(notice.line.tag != "h1" and notice.line.zone == Zone.CONTENT for notice in self.notices):
            return False
        text = self.lines[first].text
        if phrases.TO_THE_READER.search(text) or len(text) < 2 * A_SENTENCE - A_FEW_WORDS:
            return False
        return bool(phrases.REPORTED.search(text) or phrases.FIGURE.search(text))

    def has_banner(self, cause: Unavailable, *zones: Zone) -> bool:
        short = (line for line in self.lines if line.zone in zones and len(line.text) < A_TEASER)
        return any(phrases.BANNERS[cause].search(line.text) for line in short)


def outline_of(tree: Any) -> Outline:
    """It stops where the page is plainly a long one."""
    page = Outline(tree, list(islice(lines_of(tree), _MOST_LINES)))
    for at, line in enumerate(page.lines):
        sentences = _SENTENCE_END.split(line.text)
        cause = None if line.is_quoted else notice_in(line.text) or _offer_under(page.lines[at : at + 4])
        if _is_prose(line) and cause in (None, *phrases.CUTTING):
            if cause:  # what stands before it is the teaser
                sentences = list(takewhile(lambda sentence: not _speaks_as_the_site(sentence), sentences))
            own = " ".join(
                sentence for sentence in sentences if line.tag == "tr" or not _is_site_talk(sentence)
            )
            amount = len(own) + len(_HANGUL.findall(own))
            page.prose += amount
            page.blurbs += amount if at and _is_a_headline_link(page.lines[at - 1]) else 0
            page.trails_off = bool(_TRAILS_OFF.search(own[-4:])) if amount > A_SENTENCE else page.trails_off
        if cause:
            page.notices.append(WallNotice(cause, line, page.prose))
        if page.prose - page.blurbs > 2 * AN_ARTICLE:
            break
    return page


def notice_in(paragraph: str) -> Unavailable | None:
    """A notice is a short paragraph, or the end of a teaser."""
    sentences = _SENTENCE_END.split(paragraph)
    if phrases.REPORTED.search(sentences[-1]):
        return None
    is_short = len(paragraph) < 2 * LONGEST_NOTICE and not any(map(phrases.REPORTED.search, sentences))
    said = list(filter(_speaks_as_the_site, sentences if is_short else sentences[-2:]))
    for cause, parts in phrases.NOTICES:
        # "Want to read on? Subscribe now." is one notice.
        candidates = [*said, " ".join(said)] if cause in phrases.CUTTING else said if is_short else []
        if cause in (Unavailable.DEAD_LINK, Unavailable.BOT_CHECK):
            candidates = [words for words in candidates if not phrases.FIGURE.search(words)]
        if any(all(part.search(words) for part in parts) for words in candidates):
            return cause
    return None


def _offer_under(lines: list[Line]) -> Unavailable | None:
    """A heading such as "Continue reading" says why only in the lines under it."""
    if lines[0].is_control or not _INVITATION.fullmatch(lines[0].text):
        return None
    cause = notice_in(". ".join(line.text.rstrip(".") for line in lines))
    return cause if cause in phrases.CUTTING else None


def _speaks_as_the_site(sentence: str) -> bool:
    if (
        len(sentence) > LONGEST_NOTICE
        or phrases.REPORTED.search(sentence)
        or phrases.is_about_a_side_feature(sentence)
    ):
        return False
    return bool(phrases.TO_THE_READER.search(sentence) or phrases.ABOUT_ITSELF.search(sentence))


def _is_a_headline_link(line: Line) -> bool:
    return line.is_control and line.zone == Zone.CONTENT


def is_small_print(line: Line) -> bool:
    if len(line.text) > LONGEST_NOTICE or not phrases.SMALL_PRINT.search(line.text):
        return False
    return not any(map(phrases.REPORTED.search, _SENTENCE_END.split(line.text)))


def _is_prose(line: Line) -> bool:
    is_text = not line.is_control and not re.fullmatch(r"h\d", line.tag)
    return (
        line.zone == Zone.CONTENT
        and is_text
        and not is_small_print(line)
        and bool(line.tag == "tr" or _STATEMENT.search(line.text))
    )


def _is_site_talk(sentence: str) -> bool:
    if len(sentence) > LONGEST_NOTICE or phrases.REPORTED.search(sentence):
        return False
    return bool(phrases.TO_THE_READER.search(sentence) and phrases.ABOUT_THE_SITE.search(sentence))
