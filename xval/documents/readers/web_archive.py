"""Web pages saved as a single file (MHTML)."""

import email
from dataclasses import replace
from typing import cast

from xval.core.source import Source
from xval.documents.readers import web_page
from xval.documents.text import decoded_page


def read(data: bytes, encoding: str | None = None) -> Source:
    archive = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    page = next(part for part in archive.walk() if part.get_content_type() == "text/html")
    text, codec = decoded_page(
        cast(bytes, page.get_payload(decode=True)), encoding, page.get_content_charset()
    )
    styles = (
        part.get_payload(decode=True) for part in archive.walk() if part.get_content_type() == "text/css"
    )
    source = web_page.read(text.encode(), [cast(bytes, sheet).decode(errors="replace") for sheet in styles])
    location = str(page.get("Content-Location", ""))
    address = location if location.startswith(("http://", "https://")) else ""
    return replace(source, url=source.url or address, encoding=codec)
