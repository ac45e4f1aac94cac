"""Downloads that stream. Streamlit's own button would hold a whole export in memory."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

_VALID_SECONDS = 3_600
_CHUNK_CHARACTERS = 200_000

# Only a page that has admitted its visitor makes a token, and the token cannot be guessed.
_offers: dict[str, tuple[float, str, Callable[[], Iterable[str]]]] = {}


def offer(label: str, name: str, lines: Callable[[], Iterable[str]]) -> None:
    """`label` and `name` are ours, never a user's."""
    for token in [token for token, (until, *_) in list(_offers.items()) if until < time.monotonic()]:
        _offers.pop(token, None)
    token = secrets.token_urlsafe(32)
    _offers[token] = time.monotonic() + _VALID_SECONDS, name, lines
    st.html(
        f'<a class="xval-button" role="button" href="/download/{token}/{name}">{label}</a>', width="content"
    )


def serve(request: Request) -> Response:
    found = _offers.get(request.path_params["token"])
    if not found or found[0] < time.monotonic():
        return PlainTextResponse("This download link has expired. Go back and reload the page.", 404)
    _, name, lines = found
    headers = {"content-disposition": f'attachment; filename="{name}"', "cache-control": "no-store"}
    return StreamingResponse(_chunks(lines()), headers=headers, media_type="application/octet-stream")


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    chunk = ""
    for line in lines:
        if len(chunk := chunk + line) > _CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    yield chunk
