"""Search by meaning, for a claim that shares no words with a source in another language."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel
from transformers.utils.logging import disable_progress_bar


class Meaning:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(192)
        disable_progress_bar()
        self._network = AutoModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
        # A run asks about the same sentences for every claim.
        self._vector = lru_cache(maxsize=20_000)(self._encode)

    def closeness(self, claim: str, sentences: Sequence[str]) -> list[float]:
        """For each sentence, from about 0 (unrelated) to 1 (a translation of the claim)."""
        vectors = torch.stack([self._vector(sentence) for sentence in sentences])
        return (vectors @ self._vector(claim)).tolist()

    def _encode(self, text: str) -> torch.Tensor:
        with torch.inference_mode():
            states = self._network(torch.tensor([self._tokenizer.encode(text).ids])).last_hidden_state
            return torch.nn.functional.normalize(states[0].mean(0), dim=0)
