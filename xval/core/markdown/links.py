"""A draft's links and bare addresses, and which of them are no part of a sentence's words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from xval.core.citing.addresses import bare_addresses, cited_address, page_key
from xval.core.citing.citations import Citation
from xval.core.markdown.inline import Pair
from xval.core.markdown.references import LINK, SOURCE_LABEL, asserts, is_name
from xval.core.markdown.shown import Shown
from xval.core.source import Span

_GROUP = re.compile(
    rf"(?P<open>[(\[] ?)?(?P<label>(?<!\w)(?:{SOURCE_LABEL} ?|[Ss]ee (?:also )?))?"
    rf"{LINK}++(?:(?:[,;]? ?| and ){LINK}++)*+(?P<close> ?[)\]])?"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|doi: ?)\S+")
_NUMBER = re.compile(r"\[?\d{1,3}\]?")
_SAYS_NOTHING = re.compile(
    r"\[\d{1,3}\]|[⁰¹²³⁴-⁹]+|\W+|sources?|link|ref|here|pdf|출처|링크|원문|[a-z0-9.-]+\.[a-z]{2,}",
    re.IGNORECASE,
)
_AFTER_SENTENCE = re.compile(r"""[.!?。]["”’')]*(?: ?\[\^?\w+\])* ?\Z""")
_LINE_START = re.compile(r"(?:\A|\n)[-*+•>\s]*\Z")
_GOES_ON = re.compile(
    r"[가-힣]|[’']s|,?(?: | ?\r?\n[ >]*+)(?!https?:|www\.)[a-z]| (?:[은는이가을를의와과]|에서?|으?로) "
)
_ENDS_SENTENCE = re.compile(r"[.!?。]|[ \t]*+(?:[\r\n|]|\Z)")
_ENDS_LINE = re.compile(r"\.?[ \t]*+(?:[\r\n]|\Z)")
_FULL_STOP = re.compile(r".?\.[ \t]*+(?:[\r\n]|\Z)")
_NEEDS_AN_OBJECT = re.compile(
    r"(?:\b(?:at|on|to|is|was|as|of|via|from|under|visit|says|said|and|or)|[은는]|:) \Z"
)
_NEARBY = 12


class Link(NamedTuple):
    span: Span  # of its words, in the visible text
    url: str


def find_links(visible: Shown, pairs: Iterable[Pair]) -> list[Link]:
    """In order, and none inside another. Links within the page, and to mailboxes, are left out."""
    found = [Link(visible.within(pair.whole), cited_address(pair.target)) for pair in pairs if pair.target]
    found += [Link(span, cited_address(visible.words(span))) for span in bare_addresses(visible.text)]
    links: list[Link] = []
    for link in sorted(found, key=lambda link: link.span.start):
        if (
            link.url
            and link.span.start < link.span.end
            and not (links and links[-1].span.overlaps(link.span))
        ):
            links.append(link)
    return links


def links_in(links: Sequence[Link], span: Span) -> Sequence[Link]:
    """Those that overlap the span."""
    first = bisect_left(links, span.start + 1, key=lambda link: link.span.end)
    return links[first : bisect_left(links, span.end, key=lambda link: link.span.start)]


def citations_of(links: Iterable[Link]) -> list[Citation]:
    return [Citation(url=link.url) for link in links]


def blanked(text: str, links: Iterable[Link]) -> str:
    """The text with `LINK` for each character of these links."""
    pieces, position = [], 0
    for (start, end), _ in links:
        pieces += [text[position:start], LINK * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def is_title(text: str, link: Link) -> bool:
    """Whether a link's words name the page, and are not a sentence or some words out of one."""
    words = text[link.span.start : link.span.end]
    if _FULL_STOP.match(text, link.span.end - 1) and " " in words and asserts(words):
        return False
    return not words[:1].islower() or bool(_ADDRESS.fullmatch(words) or _SAYS_NOTHING.fullmatch(words))


def set_apart(text: str, links: Sequence[Link]) -> Iterator[Span]:
    """Links that only point to a source, with their brackets and label: "(Source: https://…)"."""
    for group in _GROUP.finditer(blanked(text, links)):
        wrapped = bool(group["open"] and group["close"])
        trim = (0, 0) if wrapped else (len(group["open"] or ""), len(group["close"] or ""))
        span = Span(group.start() + trim[0], group.end() - trim[1])
        labels = [text[start:end] for (start, end), _ in links_in(links, span)]
        if labels and _is_apart(text, span, labels, wrapped, labelled=bool(group["label"])):
            before = _before(text, span)
            has_own_stop = _AFTER_SENTENCE.search(before) or _LINE_START.search(before)
            yield Span(span.start, span.end + bool(has_own_stop and text.startswith(".", span.end)))


def _is_apart(text: str, span: Span, labels: list[str], wrapped: bool, *, labelled: bool) -> bool:
    before = _before(text, span)
    follows, goes_on = bool(_AFTER_SENTENCE.search(before)), bool(_GOES_ON.match(text, span.end))
    opens_line, ends_line = bool(_LINE_START.search(before)), bool(_ENDS_LINE.match(text, span.end))
    if all(map(_ADDRESS.fullmatch, labels)):
        trails = _ENDS_SENTENCE.match(text, span.end) and not _NEEDS_AN_OBJECT.search(before)
        # "It owns www.example.com." is about the site.
        to_pages = all("/" in page_key(label) for label in labels)
        return bool(wrapped or (follows and not goes_on) or (trails and (to_pages or opens_line or labelled)))
    if all(map(_NUMBER.fullmatch, labels)):
        # "rose to [45](…)" is a figure, and "rose[4](…)" a mark.
        joined = bool(re.search(r"[a-z가-힣][,;)”]?\Z", before)) and not re.match(
            "[가-힣%]", text[span.end : span.end + 1]
        )
        return labels[0][0] == "[" or text[span.start] == "[" or joined or (follows and not goes_on)
    if all(map(_SAYS_NOTHING.fullmatch, labels)):
        is_sign = not any(character.isalpha() for label in labels for character in label)
        return wrapped or is_sign or ((follows or labelled) and not goes_on)
    if labelled and ":" in text[span.start : span.start + _NEARBY]:
        return wrapped or ((follows or opens_line) and ends_line)
    are_names = all(is_name(label) and label[-1] != "." for label in labels)
    return follows and are_names and (wrapped or (ends_line and not goes_on))


def _before(text: str, span: Span) -> str:
    return text[max(0, span.start - _NEARBY) : span.start]
