"""Sentences of English and Korean text, as offsets."""

import re
from functools import lru_cache

import sentencex

from xval.core.evidence.boundaries import PARTICLE
from xval.core.source import Span

# A line break ends a sentence unless the line was merely wrapped: a long line that stops
# mid-sentence, followed by one that starts no list item, heading or table row.
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
_ITEM = re.compile(r"\s*(?:[-*+•◦▪‣·※○●□■◇◆▶>|#①-⑳]|\(?\w{1,2}[.)]\s|\d+(?:\.\d+)+\s|제\s?\d+\s?[조장절])")
_WRAPPED_LINE = 24
_LONGEST_ROW = 600
_WINDOW = 8_000
_LOOK_AHEAD = 2_000  # room for a quotation to close
_UNFINISHED = re.compile(r"(?:,|\b(?:the|an?|of|to|in|by|for|and|or|with|from|at|that))$")
_CARRIES_ON = re.compile(
    r"(?:\b(?:as|on|is|was|were|said|told|than|his|her|their|its)|[을를은는에며]|에서|으로|하고|[-;(])\n"
    rf"|\n(?:{PARTICLE}{{1,3}}|[했한된됐]다)[ .]"
)
_OPENS_SENTENCE = re.compile(r"[\"“]?(?:The|An?|It|He|She|They|We|This|There|In|On|At|After|But) ")
_READS_AS_PROSE = re.compile(
    rf"\A{_OPENS_SENTENCE.pattern}|[a-z]{{3}}[.!?] |다\. |\b(?:was|were|had|said)\b|[가-힣][은는] .*[을를] "
)
_FIGURE_ENDS_SENTENCE = re.compile(r"\d\d\.\s")
_TIME_OR_AMOUNT = re.compile(r"[ap]\.m\. (?:\w+day\b|[A-Z]{1,3}T\b|UTC)|(?i:approx|est|ca)\. [\d$]")
_NOTE_MARK = re.compile("[⁰¹²³⁴-⁹]+")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Chart|그림|표) ?\d+(?:[.-]\d+)*\.\s*")
_DATE_SO_FAR = re.compile(r"(?:\d{4}|['’]\d\d)\.\s*\d{1,2}\.\s*$|(?:\d{4}|['’]\d\d)\.\s*$|~\s*\d{1,2}\.\s*$")
_DATE_GOES_ON = re.compile(r"\d{1,2}\.(?!\d{3})")
_WHOLE_DATE = re.compile(r"\d\.\s*\d{1,2}\.\s*$")
_AFTER_DATE = re.compile(r"[가-힣a-z(~]")
_NUMBERING = re.compile(r"\W*(?:\d{1,3}(?:\.\d+)*|[A-Za-z가나다라마바사])[.)]\s*")


def split_sentences(text: str) -> list[Span]:
    """Every character that is not white space lies in exactly one of the spans."""
    spans = []
    for block in _blocks(text):
        body = re.sub(r"\s", " ", text[block.start : block.end])
        start = 0
        for end in [*([] if _is_row(body) else _boundaries(body)), len(body)]:
            if end < len(body) and _goes_on(body, start, end):
                continue
            if words := body[start:end].strip():
                first = block.start + body.index(words, start)
                spans.append(Span(first, first + len(words)))
            start = end
    return spans


@lru_cache(maxsize=16)  # the two checkers often quote the same words
def sentences_around(text: str, span: Span, reach: int = 600) -> Span:
    """`span`, widened to whole sentences by at most `reach` characters on each side."""
    offset = max(0, span.start - reach)
    touched = [
        Span(offset + start, offset + end)
        for start, end in split_sentences(text[offset : span.end + reach])
        if offset + end > span.start and offset + start < span.end
    ]
    return Span(min(touched[0].start, span.start), max(touched[-1].end, span.end)) if touched else span


def _blocks(text: str) -> list[Span]:
    blocks: list[Span] = []
    previous, previous_start, opens_paragraph = "", 0, True
    for match in _LINE.finditer(text):
        line = match[0].strip()
        adjacent = bool(blocks) and text[blocks[-1].end : match.start()] in ("\n", "\r\n", "\r")
        stands_alone = adjacent and blocks[-1].start == previous_start
        is_headline = stands_alone and line and _is_headline(previous, line, opens_paragraph)
        opens_paragraph = not adjacent
        if adjacent and _wraps(previous, line) and not is_headline:
            blocks[-1] = Span(blocks[-1].start, match.end())
        else:
            blocks.append(Span(*match.span()))
        previous, previous_start = line, match.start()
    return blocks


def _is_row(line: str) -> bool:
    return " | " in line and len(line) < _LONGEST_ROW


def _wraps(line: str, following: str) -> bool:
    if _UNFINISHED.search(line[-8:]) and _FIGURE_ENDS_SENTENCE.match(following):
        return True
    if not line or not following or line[0] in "#|" or "\t" in line or _ITEM.match(following):
        return False
    if _is_row(line) or _is_row(following):
        return False
    if line[-1] in ".!?:。" or len(line) < _WRAPPED_LINE:
        return following[0].islower() and line[-1] not in ".!?:。"
    if following[0].isupper():
        return bool(_UNFINISHED.search(line[-8:])) or len(line) >= 60
    return True


def _is_headline(line: str, following: str, opens_paragraph: bool) -> bool:
    """Tells a long headline from the first line of a wrapped paragraph."""
    if (
        following[0].islower()
        or _UNFINISHED.search(line[-8:])
        or _CARRIES_ON.search(f"{line[-20:]}\n{following[:8]}")
    ):
        return False
    # Wrapped lines are about equally wide.
    if _OPENS_SENTENCE.match(following) or len(following) > 1.5 * len(line):
        return True
    runs_on = following[-1] not in ".!?。\"”’'" and len(following) > 0.7 * len(line)
    return opens_paragraph and not runs_on and not _READS_AS_PROSE.search(line)


def _boundaries(body: str) -> list[int]:
    """The library's time grows faster than the text, so a very long paragraph is read a window at a time."""
    ends: list[int] = []
    start = 0
    while start + _WINDOW < len(body):
        window = body[start : start + _WINDOW]
        closed = window + '"' * (window.count('"') % 2)  # it pairs no quotation marks if one is left over
        found = [start + end for end in _ends(closed) if end < _WINDOW - _LOOK_AHEAD]
        ends += found
        start = max(found[-1] if found else 0, start + _LOOK_AHEAD)
    return ends + [start + end for end in _ends(body[start:])]


def _ends(body: str) -> list[int]:
    # Positions are found again in the text, so that no character depends on the library's offsets.
    ends, position = [], 0
    for sentence in sentencex.segment("en", body):
        found = body.find(sentence, position)
        if found >= 0 and sentence:
            position = found + len(sentence)
            mark = _NOTE_MARK.match(body, position)
            ends.append(mark.end() if mark else position)
    return ends


def _goes_on(body: str, start: int, end: int) -> bool:
    """A list number or a Korean date ("2020. 3. 11.") holds full stops that end nothing."""
    tail = body[max(start, end - 20) : end]
    return bool(
        _NUMBERING.fullmatch(body, start, end)
        or any(m.start() < end < m.end() for m in _TIME_OR_AMOUNT.finditer(body, max(0, end - 10), end + 12))
        or _CAPTION.fullmatch(body, start, end)
        or (_DATE_SO_FAR.search(tail) and _DATE_GOES_ON.match(body, end))
        or (_WHOLE_DATE.search(tail) and _AFTER_DATE.match(body, end))
    )
