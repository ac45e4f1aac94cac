"""Fetches addresses, and reads each answer like an upload."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from html import escape
from multiprocessing.pool import ThreadPool
from typing import NamedTuple
from urllib.parse import unquote

from httpx2 import URL

from xval.core.citing.unavailable import Unavailable, UnavailableError
from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.notices import Code, Progress, notice
from xval.core.source import Source
from xval.documents.drafts.reading import read_draft
from xval.documents.formats import kind_of
from xval.documents.isolation import by_name, isolated, keeping_processes
from xval.documents.reading import read_bytes
from xval.documents.text import decoded
from xval.fetching import answers, archive
from xval.fetching.addresses import host_of, web_address
from xval.fetching.download import Allowance, Download, download
from xval.settings import FetchSettings, fetch_settings

Outcome = Source | Unavailable

_EXAMINE = "xval.fetching.walls:examine"
_AT_ONCE = 32
_MOVES = 3  # by a page's own refresh, script or frame
_SHORT_TEXT = 500
_LONGEST_WALL = 20_000
_WITH_A_WALL = (401, 403, 429, 503)
_SAYS_MORE_THAN_A_STATUS = (
    Unavailable.PAYWALL,
    Unavailable.SIGN_IN,
    Unavailable.COOKIE_WALL,
    Unavailable.BOT_CHECK,
)


class _Examined(NamedTuple):
    cause: Unavailable | None = None  # why the answer is not the page
    onward: str = ""  # where it sends a browser
    name: str = ""  # with `encoding`, how to read it
    encoding: str | None = None
    maybe_partial: bool = False


def fetch_all(
    addresses: Iterable[str],
    report: Progress = lambda _: None,
    *,
    archived: bool = False,
    as_draft: bool = False,
    anyway: bool = False,
    keep: Callable[[str, Outcome], object] = lambda *_: None,
) -> dict[str, Outcome]:
    """Each address's snapshot or why there is none, in the order given. `archived` asks the web archive instead.

    With `anyway`, a page is read even if it looks like a wall. `keep` is given each outcome as it arrives.
    It and `report` are called on the caller's thread.
    """
    wanted, settings, outcomes = list(dict.fromkeys(addresses)), fetch_settings(), {}
    if not wanted:
        return {}
    allowance = Allowance.from_now(settings)

    def one(address: str) -> tuple[str, Outcome]:
        try:
            return address, _snapshot(address, settings, replace(allowance), archived, as_draft, anyway)
        except UnavailableError as error:
            return address, error.cause
        except InputError:
            return address, Unavailable.UNREADABLE

    report(notice(Code.FETCHED, done=0, total=len(wanted)))
    with keeping_processes(), ThreadPool(min(_AT_ONCE, len(wanted))) as pool:
        for address, outcome in pool.imap_unordered(one, _by_turns(wanted)):
            outcomes[address] = outcome
            keep(address, outcome)
            report(notice(Code.FETCHED, done=len(outcomes), total=len(wanted)))
    return {address: outcomes[address] for address in wanted}


def fetch(address: str, as_draft: bool = False) -> Source:
    """One snapshot. Raises `UnavailableError`, which names the address and the cause."""
    outcome = fetch_all([address], as_draft=as_draft)[address]
    if isinstance(outcome, Unavailable):
        raise UnavailableError(outcome, address)
    return outcome


def as_copy(given: Source, address: str) -> Source:
    """An editor's own copy of a page. Their browser may have been shown the same wall, and then it is marked."""
    lines = given.text[:_LONGEST_WALL].splitlines()
    wall, _ = isolated(by_name, _EXAMINE, "".join(f"<p>{escape(line)}" for line in lines))
    return replace(given, url=address or given.url, maybe_partial=bool(wall))


def site_of(address: str) -> str:
    """The host that would be asked, or "" where none would."""
    try:
        return host_of(web_address(address))
    except UnavailableError:
        return ""


def _by_turns(addresses: list[str]) -> list[str]:
    """One from each site in turn, so that a slow site cannot occupy every thread."""
    seen: dict[str, int] = {}
    turns = {}
    for address in addresses:
        site = site_of(address)
        turns[address] = seen[site] = seen.get(site, 0) + 1
    return sorted(addresses, key=turns.__getitem__)


def _snapshot(
    address: str, settings: FetchSettings, allowance: Allowance, archived: bool, as_draft: bool, anyway: bool
) -> Source:
    asked = web_address(address)
    url, archived_at = archive.latest_copy(asked, settings, allowance) if archived else (asked, "")
    for _ in range(_MOVES + 1):
        answer = download(url, settings, allowance)
        reached = archive.original_of(answer.url) if archived else answer.url
        cause, onward, name, encoding, maybe_partial = _examined(answer, asked, reached)
        if not onward or (url := web_address(onward, answer.url)) == answer.url:
            break
    if cause and not (anyway and maybe_partial):
        raise UnavailableError(cause)
    shown = unquote(str(asked).partition("://")[2])
    read = partial(read_draft, address=str(reached)) if as_draft else read_bytes
    source = read(name, answer.body, encoding)
    return replace(
        source,
        name=shown,
        url=address,
        fetched_at=now(),
        archived_at=archived_at,
        maybe_partial=maybe_partial,
    )


def _examined(answer: Download, asked: URL, reached: URL) -> _Examined:
    refusal, suspected = answers.refusal_in(answer), answers.suspected_at(asked, reached)
    if refusal and answer.status not in _WITH_A_WALL:
        return _Examined(refusal)
    if not refusal and answers.fell_to_front_page(asked, reached):
        return _Examined(suspected or Unavailable.DEAD_LINK, maybe_partial=True)
    try:
        kind = kind_of("", answer.body)
        if kind not in ("text", "html"):
            return _Examined(refusal)
        text, encoding = decoded(answer.body, declared=answer.charset)
    except InputError:
        return _Examined(refusal or Unavailable.UNREADABLE)

    suffix = "html" if kind == "html" else answers.text_suffix(answer)
    html = text if suffix == "html" else f"<p>{escape(text)}" if len(text) < _SHORT_TEXT else ""
    wall, maybe_partial = isolated(by_name, _EXAMINE, html, suspected) if html else (None, False)
    if refusal:
        return _Examined(wall.cause if wall and wall.cause in _SAYS_MORE_THAN_A_STATUS else refusal)
    cause, onward = wall or (None, "")
    return _Examined(cause, onward, f"page.{suffix}" if suffix else "", encoding, maybe_partial)
