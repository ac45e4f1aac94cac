"""Runs a parser in a process of its own, under a cap on memory and time.

Native parsers can crash, hang or swell on a bad file, and PDFium is not thread-safe. A plain
subprocess is used because `multiprocessing` would run a user's unguarded script a second time.
"""

import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from xval.core.errors import InputError

MEMORY_BYTES = 1024**3
SECONDS = 60
AT_A_TIME = min(4, (os.cpu_count() or 2) + 1)
DAMAGED = "The file is damaged and cannot be read. Open it in the program that made it and save a new copy."

_T = TypeVar("_T")
_SLOTS = threading.BoundedSemaphore(AT_A_TIME)
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; from xval.documents.isolation import serve; serve()"


def isolated(function: Callable[..., _T], *arguments: Any) -> _T:
    """`function(*arguments)`. However it fails, the caller gets an InputError."""
    package_home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    with (
        _SLOTS,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,  # a killed parser leaves no copy
        tempfile.TemporaryFile() as request,
        tempfile.TemporaryFile() as reply,
    ):
        pickle.dump((function, arguments), request)
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-c", _CHILD, *map(str, sys.path), package_home],
            stdin=request,
            stdout=reply,
            stderr=subprocess.DEVNULL,  # parsers quote the document in their warnings
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "TMPDIR": scratch},
        ) as child:
            _watch(child)
        if child.returncode:
            raise InputError(DAMAGED)
        reply.seek(0)
        result = pickle.load(reply)
    if isinstance(result, Exception):
        raise result
    return cast(_T, result)


def by_name(name: str, *arguments: Any) -> Any:
    """Calls "module:function". Given to `isolated`, it keeps that module's imports out of the caller's process."""
    return pkgutil.resolve_name(name)(*arguments)


def serve() -> None:
    """The child's side."""
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the reply
    try:
        function, arguments = pickle.load(sys.stdin.buffer)
        result = function(*arguments)
    except (InputError, ImportError) as error:
        result = error
    with reply:
        pickle.dump(result, reply)
    os._exit(0)  # freeing a large document object by object only keeps the user waiting


def _watch(child: "subprocess.Popen[bytes]") -> None:
    import psutil

    deadline = time.monotonic() + SECONDS
    family = []
    try:
        while child.poll() is None:
            with suppress(psutil.Error):
                family = [psutil.Process(child.pid)]
                if os.name == "nt":  # a virtual environment's python.exe only launches the real one
                    family += family[0].children()
                if sum(process.memory_info().rss for process in family) > MEMORY_BYTES:
                    raise _past_limit(f"{MEMORY_BYTES // 1024**2:,} MB of memory")
            if time.monotonic() > deadline:
                raise _past_limit(f"{SECONDS} seconds")
            time.sleep(0.01)
    except BaseException:
        for process in family[1:]:
            with suppress(psutil.Error):
                process.kill()
        child.kill()
        raise


def _past_limit(limit: str) -> InputError:
    return InputError(f"Reading the file takes more than the limit of {limit}. Split it into smaller parts.")
