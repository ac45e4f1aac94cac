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
from xval.ui import access

_VALID_SECONDS = 3_600
_CHUNK_CHARACTERS = 200_000

Content = Callable[[], Iterable[str] | bytes]  # the lines of a text, or a whole file


class _Offer(NamedTuple):
    until: float
    sign_in: str
    name: str
    content: Content


# Only a page that has admitted its visitor makes a token, and the token cannot be guessed.
_offers: dict[str, _Offer] = {}


def offer(label: str, name: str, content: Content) -> None:
    """`label` and `name` are ours, never a user's. A tab has one link for each name."""
    for expired in [token for token, old in list(_offers.items()) if old.until < time.monotonic()]:
        _offers.pop(expired, None)
    token = st.session_state.setdefault(f"download-{name}", secrets.token_urlsafe(32))
    _offers[token] = _Offer(
        time.monotonic() + _VALID_SECONDS, access.sign_in_of(st.context.cookies), name, content
    )
    st.html(
        f'<a class="xval-button" role="button" href="/download/{token}/{name}">{label}</a>', width="content"
    )


def serve(request: Request) -> Response:
    found, sign_in = _offers.get(request.path_params["token"]), access.sign_in_of(request.cookies)
    if not found or found.until < time.monotonic():
        return PlainTextResponse("This download link has expired. Go back and reload the page.", 404)
    if access.has_sign_in() and not (
        access.is_open(sign_in) and secrets.compare_digest(sign_in, found.sign_in)
    ):
        return PlainTextResponse("This download link is for the signed-in browser that was given it.", 403)
    headers = {"content-disposition": f'attachment; filename="{found.name}"', "cache-control": "no-store"}
    try:
        content = found.content()
    except XvalError as error:
        return PlainTextResponse(str(error), 409)
    chunks = [content] if isinstance(content, bytes) else _chunks(content)
    return StreamingResponse(chunks, headers=headers, media_type="application/octet-stream")


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    chunk = ""
    for line in lines:
        if len(chunk := chunk + line) > _CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    yield chunk
