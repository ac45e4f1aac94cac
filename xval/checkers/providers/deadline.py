"""A total deadline for a request. An SDK's timeout is for each read, so a reply that trickles never meets it."""

import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_hung_up: ContextVar[Future[None]] = ContextVar("hung_up")


def within(seconds: float, send: Callable[[], T]) -> T:
    """Raises `TimeoutError`, and closes the connection of a client that has `HOOKS`."""
    reply: Future[T] = Future()
    hung_up: Future[None] = Future()

    def work() -> None:
        _hung_up.set(hung_up)
        try:
            reply.set_result(send())
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=work, daemon=True).start()  # an executor's would keep a closing program alive
    try:
        return reply.result(seconds)
    except TimeoutError:
        hung_up.set_result(None)
        raise


def _on_response(response: Any) -> None:
    """Runs when the headers have arrived. Until then, the SDK's own timeout closes the connection."""

    def hang_up(_: object) -> None:
        if not response.is_closed:  # or its connection may already serve another request
            with suppress(OSError):  # unlike closing, this wakes the thread that waits on the socket
                response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    if hung_up := _hung_up.get(None):
        hung_up.add_done_callback(hang_up)


HOOKS = {"response": [_on_response]}
