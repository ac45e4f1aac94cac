"""Citations by author and year, such as "(Roe, 2020)", whose entry in the list of references has an address."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from xval.core.markdown.links import Link, links_in
from xval.core.markdown.notes import Note
from xval.core.source import Span

_NAME = r"[^\W\d][\w’'-]*+"
_YEAR = r"(?P<year>(?:1[89]|20)\d\d[a-z]?)\b"
# The first author's surname, or the last word of a body's name: "Roe, J.", "World Bank (2020)".
_ENTRY = re.compile(rf"[\W\d]*+(?:{_NAME} ){{0,6}}?(?P<name>{_NAME})(?: ?[,.(·]| 외)\D{{0,200}}+{_YEAR}")
_MENTION = re.compile(
    rf"(?<![\w’'-])(?P<name>{_NAME})(?: et al\.?| 외|(?:(?:, |·){_NAME})?(?:,? (?:and|&) |·){_NAME})?"
    rf"(?: ?\(|,? (?=\w{{4,5}}+(?:[);]|[,:] ?(?:pp?\. ?)?\d))){_YEAR}"
)


def author_year_links(text: str, links: Sequence[Link], notes: Iterable[Note]) -> Iterator[Link]:
    """A link for each mention of exactly one entry. The words stay in their sentence."""
    addresses: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for note in notes:
        if (entry := _ENTRY.match(text, *note.span)) and note.citations and note.citations[0].url:
            addresses[entry["name"], entry["year"]].append(note.citations[0].url)
    for mention in _MENTION.finditer(text) if addresses else ():
        found, span = addresses.get((mention["name"], mention["year"]), []), Span(*mention.span("name"))
        if len(set(found)) == 1 and not links_in(links, span):
            yield Link(span, found[0])
