"""An entailment model, loaded once: how likely is it that a passage supports or contradicts a claim?"""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Encoding, Tokenizer

from xval.checkers.ondevice.deberta import MOST_TOKENS, Deberta, is_deberta_v3
from xval.checkers.ondevice.graph import Array
from xval.checkers.ondevice.hub import WEIGHTS
from xval.checkers.ondevice.models import Chances
from xval.core.errors import SetupError

_SAMPLE = (
    "The city council voted 7 to 2 on Monday to close the old bridge, which engineers had called unsafe "
    "in a 2019 report. Repairs may cost $4.5 million, Mayor Ruiz said, and shall not begin before spring. "
    "Patients who took the drug had lower blood pressure than controls. "
    "시의회는 월요일에 낡은 다리를 닫기로 했다.",
    "The bridge will stay open, although it is not safe.",
)


class Entailment:
    """Reads one pair at a time, so that no answer depends on its neighbours in a batch. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._order = _label_order(config)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a source is text
        self._logits: Callable[[Encoding], Array]
        if is_deberta_v3(config):
            network = Deberta(folder / WEIGHTS, config, self._tokenizer.encode(*_SAMPLE).ids)
            self._logits = lambda pair: network(pair.ids)
        else:
            self._logits = _any_architecture(folder, config)

    def __call__(self, passage: str, claim: str) -> Chances | None:
        """None for a pair that is too long: cutting either text could drop the words that matter."""
        pair = self._tokenizer.encode(passage, claim)
        if len(pair) > MOST_TOKENS:
            return None
        odds = np.exp(self._logits(pair).astype(float))[self._order]
        return Chances(*(odds / odds.sum()).tolist())


def _label_order(config: dict[str, Any]) -> list[int]:
    labels = {name.lower()[:6]: int(number) for number, name in config.get("id2label", {}).items()}
    if sorted(labels) != ["contra", "entail", "neutra"]:
        raise SetupError("Its labels are not entailment, neutral and contradiction.")
    return [labels["entail"], labels["neutra"], labels["contra"]]


def _any_architecture(folder: Path, config: dict[str, Any]) -> Callable[[Encoding], Array]:
    if not (find_spec("torch") and find_spec("transformers")):
        raise SetupError(
            'A model of this design needs PyTorch: run pip install ".[local]" in xval\'s folder.'
        )
    import torch
    from transformers import AutoModelForSequenceClassification
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    network = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
    )

    def logits(pair: Encoding) -> Array:
        inputs = {"input_ids": torch.tensor([pair.ids])}
        if config.get("type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = torch.tensor([pair.type_ids])
        torch.set_num_threads(1)  # the cores are shared out by claim
        with torch.inference_mode():
            scores: Array = network(**inputs).logits[0].numpy()
        return scores

    return logits
