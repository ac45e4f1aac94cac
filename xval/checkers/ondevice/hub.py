"""A model's files: from this computer if they are here, else from the model hub, once."""

import os
from pathlib import Path
from typing import Any

from xval.core.notices import Code, Progress, notice

WEIGHTS = "model.safetensors"  # never a pickle, which can run code
_BESIDE_WEIGHTS = ("tokenizer_config.json", "tokenizer.json", "config.json")
_PROGRESS_STEP_MB = 10


def model_folder(model_id: str, progress: Progress) -> Path:
    """Makes no request when the model was downloaded before, or when `model_id` is a folder."""
    if Path(model_id).is_dir():
        return Path(model_id)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the library may have read the environment already
    names = (*_BESIDE_WEIGHTS, WEIGHTS)
    paths = [try_to_load_from_cache(model_id, name) for name in names]
    if not all(isinstance(path, str) for path in paths):
        progress(notice(Code.DOWNLOAD, model=model_id))
        bar = _progress_bar(model_id, progress)
        paths = [hf_hub_download(model_id, name, tqdm_class=bar) for name in names]
    return Path(str(paths[-1])).parent


def _progress_bar(model_id: str, progress: Progress) -> Any:
    """The hub may run two bars for one file, bytes received and bytes written. The one ahead is told."""
    from tqdm import tqdm

    told_mb = 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})
            self.size_mb = round((self.total or 0) / 1e6)  # the hub changes `total` as it goes

        def update(self, n: float | None = 1) -> None:
            nonlocal told_mb
            self.n += n or 0
            done_mb = min(round(self.n / 1e6), self.size_mb)
            due_mb = min(told_mb + _PROGRESS_STEP_MB, self.size_mb)
            if self.size_mb > 5 * _PROGRESS_STEP_MB and told_mb < due_mb <= done_mb:
                told_mb = done_mb
                progress(notice(Code.DOWNLOADED, model=model_id, done=done_mb, total=self.size_mb))

    return Bar
