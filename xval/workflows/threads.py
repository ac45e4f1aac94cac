"""Work off the caller's thread, and what is said when it goes wrong."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterable
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from xval.core.errors import XvalError
from xval.core.notices import notice_of

T = TypeVar("T")


def in_parallel(work: Callable[[T], object], items: Iterable[T], at_once: int) -> None:
    """Does all the items, then raises the first error. The threads do not keep a closing program alive."""
    items = list(items)
    if items:
        with ThreadPool(min(at_once, len(items))) as pool:
            pool.map(work, items, chunksize=1)


def in_background(work: Callable[[], object]) -> None:
    """For work that records its own outcome, so that an error only needs logging."""

    def guarded() -> None:
        try:
            work()
        except Exception as error:
            log_error(error)

    threading.Thread(target=guarded, daemon=True).start()


def log_error(error: BaseException) -> None:
    """The kind and the place, but not the message, which may quote a source."""
    places = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("xval").error("%s\n%s", type(error).__name__, places)


def error_in_words(error: BaseException) -> str:
    return str(error if isinstance(error, XvalError) else notice_of(error))
