"""What a site's answer says by its status, its headers and the address that it ended at."""

import re
from email.message import Message
from pathlib import PurePosixPath

from httpx2 import URL

from xval.core.citing.unavailable import Unavailable
from xval.fetching.addresses import host_of
from xval.fetching.download import Download
from xval.fetching.wall_phrases import PLACES

_BY_STATUS = {
    401: Unavailable.SIGN_IN,
    402: Unavailable.PAYWALL,
    403: Unavailable.BOT_CHECK,
    404: Unavailable.DEAD_LINK,
    407: Unavailable.PROXY,
    410: Unavailable.DEAD_LINK,
    429: Unavailable.BOT_CHECK,
    999: Unavailable.BOT_CHECK,
}
_TEXT_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "text/markdown": "md",
    "text/vtt": "vtt",
    "application/x-subrip": "srt",
    "message/rfc822": "eml",
    "multipart/related": "mhtml",
}
_EDITION = r"(?:en|ko|kr|eng|kor|us|uk|de|fr|es|ja|zh|intl|global)(?:[-_][a-z]{2})?"
_FRONT_PAGE = re.compile(rf"(?:/(?:{_EDITION}|(?:index|home|main|default)(?:\.\w+)?))*/?", re.IGNORECASE)
_SECTION = re.compile(r"/[a-z]+/?")
_SHORT_LINK = re.compile(r"/\w{3,12}")


def refusal_in(answer: Download) -> Unavailable | None:
    if "cf-mitigated" in answer.headers or "x-amzn-waf-action" in answer.headers:
        return Unavailable.BOT_CHECK
    return None if answer.status in (200, 202, 203) else _BY_STATUS.get(answer.status, Unavailable.SITE_ERROR)


def text_suffix(answer: Download) -> str:
    """The file ending for an answer that holds text: by its type, or where that says little, by its name."""
    disposition = Message()
    disposition["content-disposition"] = answer.headers.get("content-disposition", "")
    named = PurePosixPath(disposition.get_filename() or answer.url.path).suffix.lower().lstrip(".")
    return _TEXT_TYPES.get(answer.content_type) or (named if named in _TEXT_TYPES.values() else "")


def fell_to_front_page(asked: URL, reached: URL) -> bool:
    """Many sites answer for a page that is gone with their front page, or with that of its section."""
    if _SHORT_LINK.fullmatch(asked.path) and _site(asked) != _site(reached):
        return False  # which may well be meant to lead to one
    if _SECTION.fullmatch(reached.path) and not reached.query:
        _, in_section, within = asked.path.partition(f"{reached.path.rstrip('/')}/")
        if in_section and re.search(r"[\d-]", within):
            return True
    return _is_front_page(reached) and not _is_front_page(asked)


def suspected_at(asked: URL, reached: URL) -> Unavailable | None:
    """What a redirect to a place such as /login suggests."""
    was, now = (f"{host_of(url)}{url.path}" for url in (asked, reached))
    return next(
        (cause for cause, place in PLACES.items() if place.search(now) and not place.search(was)), None
    )


def _is_front_page(url: URL) -> bool:
    names_a_page = any(value.isdigit() and value != "404" for value in url.params.values())  # /?p=123
    return bool(_FRONT_PAGE.fullmatch(url.path)) and not names_a_page


def _site(url: URL) -> str:
    return host_of(url).removeprefix("www.")
