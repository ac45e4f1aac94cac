"""Web pages saved as a single file (MHTML)."""

import email
from dataclasses import replace

from xval.core.source import Source
from xval.documents.readers import web_page
from xval.documents.readers.mail.headers import content_of
from xval.documents.text import decoded


def read(data: bytes, encoding: str | None = None) -> Source:
    parts = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    page = next(part for part in parts if part.get_content_type() == "text/html")
    text, codec = decoded(content_of(page), encoding, page.get_content_charset())
    styles = [
        content_of(part).decode(errors="replace") for part in parts if part.get_content_type() == "text/css"
    ]
    source = web_page.read(text.encode(), styles)
    location = str(page.get("Content-Location", "")).strip()
    address = location if location.startswith(("http://", "https://")) else ""
    return replace(source, url=source.url or address, encoding=codec)
