"""Search by meaning, for a claim that shares no words with a source in another language."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from xval.checkers.ondevice.graph import Array, Graph, Value
from xval.checkers.ondevice.hub import WEIGHTS
from xval.checkers.ondevice.linear import in_floats
from xval.checkers.ondevice.weights import Weights


class Meaning:
    """A BERT whose tokens' last states, averaged, stand for a sentence."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(192)
        weights = self._weights = Weights(folder / WEIGHTS, json.loads((folder / "config.json").read_bytes()))
        first_text = weights.rows("embeddings.token_type_embeddings.weight", [0])
        self._places = weights.array("embeddings.position_embeddings.weight") + first_text
        self._network = _network(weights)
        # A run asks about the same sentences for every claim.
        self._vector = lru_cache(maxsize=20_000)(self._encode)

    def closeness(self, claim: str, sentences: Sequence[str]) -> list[float]:
        """For each sentence, from about 0 (unrelated) to 1 (a translation of the claim)."""
        wanted = self._vector(claim)
        return [float(self._vector(sentence) @ wanted) for sentence in sentences]

    def _encode(self, text: str) -> Array:
        words = self._weights.rows("embeddings.word_embeddings.weight", self._tokenizer.encode(text).ids)
        mean: Array = self._network(words + self._places[: len(words)]).mean(0)
        mean /= np.linalg.norm(mean)
        return mean


def _network(weights: Weights) -> Callable[[Array], Array]:
    graph = Graph()
    states = weights.norm("embeddings", graph.input)
    for number in range(weights.config["num_hidden_layers"]):
        states = _layer(weights, f"encoder.layer.{number}", states)
    return graph.compiled(states)


def _layer(weights: Weights, name: str, states: Value) -> Value:
    def linear(part: str, inputs: Value) -> Value:
        return in_floats(inputs, *weights.pair(f"{name}.{part}"))

    heads, width = weights.config["num_attention_heads"], weights.config["hidden_size"]
    query, key, value = (
        linear(f"attention.self.{x}", states).by_head(heads) for x in ("query", "key", "value")
    )
    scores = query @ key.turned(0, 2, 1) * np.float32((width / heads) ** -0.5)
    merged = linear("attention.output.dense", (scores.op("Softmax") @ value).by_token())
    states = weights.norm(f"{name}.attention.output", merged + states)
    widened = linear("intermediate.dense", states).op("Gelu")
    return weights.norm(f"{name}.output", linear("output.dense", widened) + states)
