"""What surrounds the pages: the refusal to serve a network without sign-in, and start-up work."""

import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from itertools import count

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from xval.core.errors import XvalError
from xval.core.translation import say, to_say
from xval.ui import access
from xval.ui.files import downloads
from xval.workflows.checking import check, resuming
from xval.workflows.dataset.accepting import finish_imports
from xval.workflows.threads import in_background
from xval.workflows.upkeep import deleting
from xval.workflows.workspace import open_workspace

REFUSAL = to_say(
    "Without sign-in, xval serves this computer only. Listen on 127.0.0.1, or set up sign-in (docs/server.md)."
)
_UPKEEP_SECONDS = 60
_ROUNDS_A_RETENTION = 60


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ip_address(host or "").is_loopback
    return False


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    if not access.has_sign_in() and not is_loopback(st.get_option("server.address")):
        raise SystemExit(say(REFUSAL))
    if access.has_sign_in() and (missing := access.missing_settings()):
        raise SystemExit(say("Sign-in is only partly set up. Also set: {names}", names=", ".join(missing)))
    # Each query hands the interpreter to a busy run. By default, getting it back takes 5 ms every time.
    sys.setswitchinterval(0.0003)
    in_background(check.resume_interrupted)
    in_background(resuming.keep_resuming)
    in_background(_keep_up)
    yield


class LocalOrSignedIn:
    """Covers what the address check at start-up cannot see: another ASGI server, or a proxy in front."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_local(HTTPConnection(scope)) or access.has_sign_in():
            await self.app(scope, receive, send)
        else:
            await PlainTextResponse(say(REFUSAL), 403)(scope, receive, send)


def _is_local(connection: HTTPConnection) -> bool:
    proxied = "forwarded" in connection.headers or "x-forwarded-for" in connection.headers
    client = connection.client.host if connection.client else None
    return is_loopback(client) and is_loopback(connection.url.hostname) and not proxied


def _keep_up() -> None:
    for round in count():
        with suppress(XvalError):  # the pages say what is wrong with the database
            workspace = open_workspace()
            finish_imports(workspace.database)
            if round % _ROUNDS_A_RETENTION == 0:
                deleting.apply_retention(workspace)
            deleting.erase_traces(workspace)
        time.sleep(_UPKEEP_SECONDS)


ROUTES = [Route("/download/{token}/{name}", downloads.serve)]
MIDDLEWARE = [Middleware(LocalOrSignedIn)]
