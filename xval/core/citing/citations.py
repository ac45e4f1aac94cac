"""What a draft cites, and which of a check's sources each citation is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath

from pydantic import BaseModel, Field

from xval.core.citing.addresses import file_name, page_key
from xval.core.citing.unavailable import Unavailable
from xval.core.source import Source
from xval.core.translation import say

# By a citation's key: the hash of the source that stands for it, or why it could not be fetched.
Cited = Mapping[str, str | Unavailable]

_TELLING_WORD = 12  # bytes. A title of one shorter word, such as "Report", turns up in notes by chance.


class Citation(BaseModel, frozen=True):
    """An address, or a note that has none."""

    url: str | None = None
    note: str | None = None
    # The note does not read like a reference, so it counts only if it names one of the sources.
    remark: bool = Field(default=False, exclude=True)

    @cached_property
    def key(self) -> str:
        """The same for each citation of one page, or with one wording."""
        return page_key(self.url) if self.url else f"note:{_words(self.note or '')}"

    @property
    def label(self) -> str:
        return self.url or self.note or ""

    @property
    def on_the_web(self) -> bool:
        return (self.url or "").lower().startswith(("http://", "https://"))


class Cite(Citation, frozen=True):
    """A citation in one version of a check."""

    source: int | None = None  # a position among the version's sources; None if it went unread
    unavailable: Unavailable | None = None  # why, if fetching it was tried

    @property
    def why_unread(self) -> str:
        return self.unavailable.words if self.unavailable else say("No source was given for it.")


def distinct(citations: Iterable[Citation]) -> list[Citation]:
    """The first of each key."""
    first: dict[str, Citation] = {}
    for citation in citations:
        first.setdefault(citation.key, citation)
    return list(first.values())


def matched(citations: Sequence[Citation], sources: Sequence[Source], cited: Cited) -> list[Cite]:
    """Each citation with its source: the one that `cited` names, or else by address, file name or title.

    Remarks that name no source are left out.
    """
    by_hash = {source.hash: at for at, source in enumerate(sources)}
    newest_last = sorted(enumerate(sources), key=lambda pair: pair[1].fetched_at)
    by_address = {page_key(source.url): at for at, source in newest_last if source.url}
    by_file = {_words(source.name): at for at, source in enumerate(sources) if not source.fetched_at}
    # Two sites may each have a "report.pdf".
    files = Counter(_words(file_name(each.url)) for each in distinct(citations) if each.url)
    titles = [(title, at) for at, source in enumerate(sources) for title in _titles(source)]
    titles.sort(key=lambda pair: -len(pair[0]))

    def source_of(citation: Citation) -> int | None:
        if (given := cited.get(citation.key, "")) in by_hash:
            return by_hash[given]
        if not citation.url:
            note = f" {_words(citation.note or '')} "
            return next((at for title, at in titles if _names(note, title)), None)
        name = _words(file_name(citation.url))
        return by_address.get(citation.key, by_file.get(name) if name and files[name] == 1 else None)

    cites = []
    for citation in citations:
        source, why = source_of(citation), cited.get(citation.key)
        if source is not None or not citation.remark:
            why = why if source is None and isinstance(why, Unavailable) else None
            cites.append(Cite(url=citation.url, note=citation.note, source=source, unavailable=why))
    return cites


def as_cited(cites: Iterable[Cite], source_hashes: Sequence[str]) -> dict[str, str | Unavailable]:
    """What a version knows about its citations, for the next one."""
    known = {c.key: c.unavailable if c.source is None else source_hashes[c.source] for c in cites}
    return {key: value for key, value in known.items() if value}


def cited_sources(cites: Iterable[Cite]) -> list[int]:
    return sorted({cite.source for cite in cites if cite.source is not None})


def _titles(source: Source) -> set[str]:
    without_site = re.split(r" [|–—-] ", source.title)[0]
    return set(map(_words, (source.title, without_site, source.name, PurePath(source.name).stem))) - {""}


def _names(note: str, title: str) -> bool:
    telling = " " in title or len(title.encode()) >= _TELLING_WORD
    return f" {title} " in note if telling else note.strip() == title


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
