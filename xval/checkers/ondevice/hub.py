"""A model's files: from this computer if they are here, else from the model hub, once.

Weights download one at a time, the smallest first, so that one model can answer while the next arrives.
"""

import math
import threading
import time
from pathlib import Path
from typing import Any

from xval.core.notices import Code, Progress, notice

WEIGHTS = "model.safetensors"  # never a pickle, which can run code
_BESIDE_WEIGHTS = ("tokenizer_config.json", "tokenizer.json", "config.json")
_PROGRESS_STEP_MB = 10

_wanted_mb: dict[str, float] = {}  # the weights that are not here yet; 0 until the hub has named their size
_changed = threading.Condition()
_line = threading.Lock()


def is_here(model_id: str) -> bool:
    return _folder_here(model_id) is not None


def model_folder(model_id: str, progress: Progress) -> Path:
    """Makes no request when the model was downloaded before, or when `model_id` is a folder."""
    if folder := _folder_here(model_id):
        return folder
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # a program may have loaded the library before xval
    _wanted_mb[model_id] = 0
    try:
        progress(notice(Code.DOWNLOAD, model=model_id))
        size_mb = (hf_hub_download(model_id, WEIGHTS, dry_run=True).file_size or 0) / 1e6
        with _changed:
            _wanted_mb[model_id] = size_mb
            _changed.notify_all()
        for name in _BESIDE_WEIGHTS:
            hf_hub_download(model_id, name, tqdm_class=_bar(model_id, 0, progress))
        with _changed:
            _changed.wait_for(lambda: size_mb == min(list(_wanted_mb.values())))
        with _line:  # a larger one may have begun before this one was wanted
            return Path(
                hf_hub_download(model_id, WEIGHTS, tqdm_class=_bar(model_id, size_mb, progress))
            ).parent
    finally:
        with _changed:
            del _wanted_mb[model_id]
            _changed.notify_all()


def _folder_here(model_id: str) -> Path | None:
    if Path(model_id).is_dir():
        return Path(model_id)
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(model_id, name) for name in (*_BESIDE_WEIGHTS, WEIGHTS)]
    return Path(str(paths[-1])).parent if all(isinstance(path, str) for path in paths) else None


def _bar(model_id: str, size_mb: float, progress: Progress) -> Any:
    """The hub may run two bars for one file, bytes received and bytes written. The one ahead is told."""
    from tqdm import tqdm

    total, told = round(size_mb), 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})
            self.began, self.resumed_at = time.monotonic(), self.n

        def update(self, n: float | None = 1) -> None:
            nonlocal told
            self.n += n or 0
            done = min(round(self.n / 1e6), total)
            if self.n <= self.resumed_at or not told < min(told + _PROGRESS_STEP_MB, total) <= done:
                return
            told = done
            left_mb = max(0, sum(list(_wanted_mb.values())) - done)
            seconds = left_mb * 1e6 * (time.monotonic() - self.began) / (self.n - self.resumed_at)
            code, unit = (Code.MINUTES_TO_DOWNLOAD, 60) if seconds > 90 else (Code.SECONDS_TO_DOWNLOAD, 1)
            progress(notice(code, model=model_id, done=done, total=total, left=math.ceil(seconds / unit)))

    return Bar
