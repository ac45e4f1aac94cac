"""Reads each upload once, off the page's thread: recognising a scan takes minutes, and typing reruns the page."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar, cast

import streamlit as st

from xval.core.errors import HaltedError
from xval.core.notices import Code, Notice, Progress, notice
from xval.core.translation import say
from xval.ui.files import held_files
from xval.ui.files.held_files import Upload
from xval.workflows.threads import in_background

_T = TypeVar("_T")
_POLL_SECONDS = 0.2

Reader = Callable[[str, bytes, str | None, Progress], _T]  # from a file's name, content and encoding


class _Reading:
    def __init__(self, choices: tuple[str | None, ...]) -> None:
        self.choices = choices
        self.outcome: Future[Any] = Future()
        self.progress: Notice | None = None
        self.is_wanted = True

    def run(self, reader: Reader[Any], name: str, data: bytes, encoding: str | None) -> None:
        try:
            self.outcome.set_result(reader(name, data, encoding, self._report))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, progress: Notice) -> None:
        if not self.is_wanted:
            raise HaltedError(notice(Code.CANCELLED))
        self.progress = progress


def outcome(file: Upload, reader: Reader[_T], encoding: str | None, column: str | None) -> _T:
    """What the reader gives or raises for these choices. Shows progress while it waits."""
    readings = _readings()
    reading = readings.get(file.file_id)
    if reading is None or reading.choices != (encoding, column):
        new = reading = readings[file.file_id] = _Reading((encoding, column))
        in_background(lambda: new.run(reader, file.name, file.data, encoding))
    bar = st.empty()
    while wait([reading.outcome], _POLL_SECONDS).not_done:
        values = reading.progress.values if reading.progress else {}
        share = int(values.get("done", 0)) / max(1, int(values.get("total", 1)))
        bar.progress(share, str(reading.progress or say("Reading the file")))
    bar.empty()
    if error := reading.outcome.exception():
        raise error.with_traceback(None)  # or it would grow at each rerun
    return cast(_T, reading.outcome.result())


def finished() -> list[object]:
    outcomes = (reading.outcome for reading in _readings().values())
    return [outcome.result() for outcome in outcomes if outcome.done() and not outcome.exception()]


def has(file_id: str) -> bool:
    return file_id in _readings()


def _readings() -> dict[str, _Reading]:
    """By the id of each upload. One that has left the form or its dialog is stopped and forgotten."""
    readings: dict[str, _Reading] = st.session_state.setdefault("readings", {})
    for gone in readings.keys() - held_files.ids():
        readings.pop(gone).is_wanted = False
    return readings
