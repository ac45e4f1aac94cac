"""Finds a page's latest copy in the Wayback Machine."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from httpx2 import URL

from xval.core.citing.unavailable import Unavailable, UnavailableError
from xval.fetching.addresses import web_address
from xval.fetching.download import Allowance, download
from xval.settings import FetchSettings


class Copy(NamedTuple):
    url: URL
    archived_at: str


def latest_copy(url: URL, settings: FetchSettings, allowance: Allowance) -> Copy:
    archive = web_address(f"{settings.archive_url.rstrip('/')}/wayback/available")
    answer = download(archive.copy_with(params={"url": str(url)}), settings, allowance)
    if answer.status != 200:
        raise UnavailableError(Unavailable.SITE_ERROR)
    try:
        closest = json.loads(answer.body)["archived_snapshots"]["closest"]
        stamp = closest["timestamp"]
        made = datetime.strptime(stamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        # With `id_` it is the page as it was, without the archive's own banner.
        copy = web_address(closest["url"].replace(f"/{stamp}/", f"/{stamp}id_/", 1), archive)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnavailableError(Unavailable.NOT_ARCHIVED) from None
    return Copy(copy.copy_with(scheme=archive.scheme), made.isoformat())


def original_of(copy: URL) -> URL:
    """The address that a copy was made of. The archive replays redirects, so it can differ from the one asked."""
    _, is_copy, original = str(copy).partition("id_/")
    return web_address(original) if is_copy else copy
