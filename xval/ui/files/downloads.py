"""Downloads that stream, and only to the browser that was offered them.

Streamlit's own button would hold a whole export in memory, and serve it to whoever has its address.
"""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from xval.core.errors import XvalError
from xval.core.text.markup import escape
from xval.core.translation import Reader, in_language, reader, reading_as, say
from xval.ui import access

_VALID_SECONDS = 3_600
_CHUNK_BYTES = 200_000

Content = Callable[[], Iterable[str | bytes] | bytes]  # the lines or pieces of a file, or all of it


class _Offer(NamedTuple):
    until: float
    sign_in: str
    name: str
    content: Content
    reader: Reader


# Only a page that has admitted its visitor makes a token, and the token cannot be guessed.
_offers: dict[str, _Offer] = {}


def offer(label: str, name: str, content: Content) -> None:
    """`name` is ours, never a user's. A tab has one link for each name."""
    for expired in [token for token, old in list(_offers.items()) if old.until < time.monotonic()]:
        _offers.pop(expired, None)
    token = st.session_state.setdefault(f"download-{name}", secrets.token_urlsafe(32))
    _offers[token] = _Offer(
        time.monotonic() + _VALID_SECONDS, access.sign_in_of(st.context.cookies), name, content, reader()
    )
    st.html(
        f'<a class="xval-button" role="button" href="/download/{token}/{name}">{escape(label)}</a>',
        width="content",
    )


def serve(request: Request) -> Response:
    found = _offers.get(request.path_params["token"])
    browser = request.headers.get("accept-language", "").partition(",")[0]
    with reading_as(found.reader) if found else in_language(browser):
        if not found or found.until < time.monotonic():
            return PlainTextResponse(say("This download link has expired. Go back and reload the page."), 404)
        sign_in = access.sign_in_of(request.cookies)
        if access.has_sign_in() and not (
            access.is_open(sign_in) and secrets.compare_digest(sign_in, found.sign_in)
        ):
            return PlainTextResponse(
                say("This download link is for the signed-in browser that was given it."), 403
            )
        try:
            content = found.content()
        except XvalError as error:
            return PlainTextResponse(str(error), 409)
    headers = {"content-disposition": f'attachment; filename="{found.name}"', "cache-control": "no-store"}
    chunks = [content] if isinstance(content, bytes) else _chunks(iter(content), found.reader)
    return StreamingResponse(chunks, headers=headers, media_type="application/octet-stream")


def _chunks(pieces: Iterator[str | bytes], someone: Reader) -> Iterator[bytes]:
    """Each chunk may be made in another thread, so the reader is set for each."""
    while True:
        chunk = bytearray()
        with reading_as(someone):
            for piece in pieces:
                chunk += piece.encode() if isinstance(piece, str) else piece
                if len(chunk) > _CHUNK_BYTES:
                    break
        if not chunk:
            return
        yield bytes(chunk)
