"""Web pages saved as a single file (MHTML)."""

import email
from dataclasses import replace
from typing import cast

from xval.core.source import Source
from xval.documents.readers import web_page


def read(data: bytes) -> Source:
    page = next(
        part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html"
    )
    source = web_page.read(cast(bytes, page.get_payload(decode=True)))
    location = str(page.get("Content-Location", ""))
    return replace(
        source, url=source.url or (location if location.startswith(("http://", "https://")) else "")
    )
