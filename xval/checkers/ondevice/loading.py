"""Each model is downloaded and loaded once for the process. All who wait for it are told how far that is."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from xval.checkers.ondevice.conclusions import Reader
from xval.checkers.ondevice.hub import model_folder
from xval.checkers.ondevice.models import SEARCH_MODEL_ID
from xval.checkers.ondevice.passages import Closeness
from xval.core.notices import Code, Notice, Progress, notice

Loaded = TypeVar("Loaded")


class NotLoadedError(Exception):
    """Says which model, and why."""


class _Model(Generic[Loaded]):
    def __init__(self, model_id: str, build: Callable[[Path], Loaded]) -> None:
        self._id, self._build, self._lock = model_id, build, threading.Lock()
        self._loaded: Loaded | None = None
        self._waiting: list[Progress] = []
        self._latest: Notice | None = None

    def get(self, progress: Progress) -> Loaded:
        """A failure is not kept, so the next run tries again."""
        self._waiting.append(progress)
        try:
            if latest := self._latest:
                progress(latest)
            with self._lock:
                self._loaded = self._loaded or self._load()
                return self._loaded
        finally:
            self._waiting.remove(progress)

    def _load(self) -> Loaded:
        try:
            folder = model_folder(self._id, self._tell)
            self._tell(notice(Code.LOADING, model=self._id))
            loaded = self._build(folder)
            self._tell(notice(Code.LOADED, model=self._id))
        except Exception as error:  # the hub, the disk and the weights each fail in their own way
            raise NotLoadedError(f"{self._id}: {' '.join(str(error).split())[:300]}") from error
        finally:
            self._latest = None
        return loaded

    def _tell(self, news: Notice) -> None:
        self._latest = news
        for progress in list(self._waiting):
            progress(news)


_models: dict[str, _Model[Any]] = {}


def reader(model_id: str, progress: Progress) -> Reader:
    def build(folder: Path) -> Reader:
        from xval.checkers.ondevice.entailment import Entailment

        return Entailment(folder)

    return _get(model_id, build, progress)


def closeness(progress: Progress) -> Closeness:
    def build(folder: Path) -> Closeness:
        from xval.checkers.ondevice.meaning import Meaning

        return Meaning(folder).closeness

    return _get(SEARCH_MODEL_ID, build, progress)


def _get(model_id: str, build: Callable[[Path], Loaded], progress: Progress) -> Loaded:
    model: _Model[Loaded] = _models.setdefault(model_id, _Model(model_id, build))
    return model.get(progress)
