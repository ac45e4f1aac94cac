"""Runs a parser in a process of its own, under a cap on memory and time.

Native parsers can crash, hang or swell on a bad file, and PDFium is not thread-safe. A plain
subprocess is used because `multiprocessing` would run a user's unguarded script a second time.
"""

import gc
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

from xval.core.errors import InputError
from xval.core.translation import to_say

MEMORY_BYTES = 1024**3
SECONDS = 60
CORES = os.cpu_count() or 2
AT_A_TIME = min(4, CORES + 1)
DAMAGED = to_say(
    "The file is damaged and cannot be read. Open it in the program that made it and save a new copy."
)

_SECONDS_A_LISTING = 0.1  # of processes, which takes a while on a busy computer
_T = TypeVar("_T")
_SLOTS = threading.BoundedSemaphore(AT_A_TIME)
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; from xval.documents.isolation import serve; serve()"
_spare: list["_Child"] = []
_keepers: list[object] = []
_spare_lock = threading.Lock()


def isolated(function: Callable[..., _T], *arguments: Any) -> _T:
    """`function(*arguments)`. However it fails, the caller gets an InputError."""
    request = pickle.dumps((function, arguments))
    with _SLOTS:
        with _spare_lock:
            spare = _spare.pop() if _spare else None
        child = spare or _Child()
        try:
            result = child.call(request)
        except BaseException:
            child.close()
            raise
        _keep_or_close(child)
    if isinstance(result, Exception):
        raise result
    return cast(_T, result)


@contextmanager
def keeping_processes() -> Iterator[None]:
    """For many small files at once, where starting a process would take longer than the reading."""
    _keepers.append(keeper := object())
    try:
        yield
    finally:
        with _spare_lock:
            _keepers.remove(keeper)
            while _spare and not _keepers:
                _spare.pop().close()


def by_name(name: str, *arguments: Any) -> Any:
    """Calls "module:function". Given to `isolated`, it keeps that module's imports out of the caller's process."""
    return pkgutil.resolve_name(name)(*arguments)


def serve() -> None:
    """The child's side. Any other error ends the process."""
    gc.set_threshold(100_000)  # parsers make many small objects, and few cycles
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the reply
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        try:
            function, arguments = pickle.loads(pickle.load(requests))
            result = function(*arguments)
        except (InputError, ImportError) as error:
            result = error
        pickle.dump(result, reply)
        reply.flush()


def _keep_or_close(child: "_Child") -> None:
    with _spare_lock:
        # What one file left in memory must not count against the next.
        if _keepers and child.memory() < MEMORY_BYTES // 3:
            return _spare.append(child)
    child.close()


class _Child:
    def __init__(self) -> None:
        self._family: list[Any] = []
        self._listed_at = float("-inf")
        package_home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        # Its own temporary folder, so that a killed parser leaves no copy.
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _CHILD, *map(str, sys.path), package_home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # parsers quote the document in their warnings
            env={
                **os.environ,
                "OPENBLAS_NUM_THREADS": "1",
                "OMP_THREAD_LIMIT": "1",
                "TMPDIR": self._scratch.name,
            },
        )

    def call(self, request: bytes) -> object:
        replies: list[object] = []
        exchange = threading.Thread(target=self._exchange, args=(request, replies), daemon=True)
        exchange.start()
        deadline = time.monotonic() + SECONDS
        while exchange.is_alive():
            if self.memory() > MEMORY_BYTES:
                raise InputError(
                    "Reading the file takes more than the limit of {limit:,} MB of memory. "
                    "Split it into smaller parts.",
                    limit=MEMORY_BYTES // 1024**2,
                )
            if time.monotonic() > deadline:
                raise InputError(
                    "Reading the file takes more than the limit of {limit} seconds. Split it into smaller parts.",
                    limit=SECONDS,
                )
            exchange.join(0.01)
        if not replies:
            raise InputError(DAMAGED)
        return replies[0]

    def memory(self) -> int:
        import psutil

        if time.monotonic() - self._listed_at > _SECONDS_A_LISTING:
            self._list_family()
        total = 0
        for process in self._family:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def close(self) -> None:
        import psutil

        self._list_family()
        for process in self._family[1:]:
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError), self._process:
            self._process.kill()
        self._scratch.cleanup()

    def _exchange(self, request: bytes, replies: list[object]) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):  # the child has ended
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            replies.append(pickle.load(self._process.stdout))

    def _list_family(self) -> None:
        """A reader may start others, and on Windows a virtual environment's python.exe only launches the real one.

        Those of a reader that has crashed are no longer found as its children, so the known ones stay.
        """
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            self._family = list(dict.fromkeys([process, *self._family, *process.children(recursive=True)]))
        self._listed_at = time.monotonic()
