"""DeBERTa-v3 for one pair of texts at a time, doing only the work that its verdict needs.

Compared with the general implementation in transformers, positions are projected once and not on every
call, nothing is padded, and the last layer is computed for the classified token alone.
"""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from xval.checkers.ondevice.graph import Array, Graph, Value
from xval.checkers.ondevice.linear import in_floats, in_integers
from xval.checkers.ondevice.weights import Weights

MOST_TOKENS = 512
_DESIGN = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "max_position_embeddings": MOST_TOKENS,
    "max_relative_positions": -1,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "position_buckets": 256,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    return (
        all(config.get(key) == value for key, value in _DESIGN.items())
        and sorted(config["pos_att_type"]) == ["c2p", "p2c"]
        and not config.get("conv_kernel_size")
    )


class Deberta:
    """`sample` is the tokens of an ordinary pair of texts, by which the layers choose their rounding."""

    def __init__(self, path: Path, config: Mapping[str, Any], sample: list[int]) -> None:
        weights = self._weights = Weights(path, config)
        positions = weights.normed("deberta.encoder", weights.array("deberta.encoder.rel_embeddings.weight"))
        self._steps = [(graph := Graph()).compiled(weights.norm("deberta.embeddings", graph.input))]
        states = self._steps[0](self._words(sample))
        for number in range(config["num_hidden_layers"]):  # one by one, so that only one is held in floats
            step, states = _Layer(weights, number, positions).fitted_to(states)
            self._steps.append(step)
        pooled = in_floats((graph := Graph()).input, *weights.pair("pooler.dense")).op("Gelu")
        self._steps.append(graph.compiled(in_floats(pooled, *weights.pair("classifier"))))

    def __call__(self, tokens: list[int]) -> Array:
        states = self._words(tokens)
        for step in self._steps:
            states = step(states)
        return states.ravel()

    def _words(self, tokens: list[int]) -> Array:
        return self._weights.rows("deberta.embeddings.word_embeddings.weight", tokens)


class _Layer:
    def __init__(self, weights: Weights, number: int, positions: Array) -> None:
        config = weights.config
        self.weights, self.name = weights, f"deberta.encoder.layer.{number}"
        self.heads = config["num_attention_heads"]
        self.is_last = number == config["num_hidden_layers"] - 1
        self.linears = {
            part: weights.pair(f"{self.name}.{part}")
            for part in ("attention.output.dense", "intermediate.dense", "output.dense")
        }
        query, key, value = (
            weights.pair(f"{self.name}.attention.self.{x}_proj") for x in ("query", "key", "value")
        )
        for array in query:
            array /= math.sqrt(3 * positions.shape[1] / self.heads)
        weight, bias = map(np.concatenate, zip(query, key, value, strict=True))
        self.linears["attention.self"] = weight, bias

        graph, rows = Graph(), _buckets(config["position_buckets"])
        self.distance_queries, self.distance_keys = graph.run_once(
            positions,
            [
                in_floats(graph.input, *pair).op("Gather", order).by_head(self.heads).turned(0, 2, 1)
                for pair, order in ((query, rows), (key, rows[::-1].copy()))
            ],
        )

    def fitted_to(self, sample: Array) -> tuple[Callable[[Array], Array], Array]:
        """The layer in integers, and its exact output for the sample."""
        inputs: dict[str, Value] = {}

        def exact(part: str, states: Value) -> Value:
            inputs[part] = states
            return in_floats(states, *self.linears[part])

        def rounded(part: str, states: Value) -> Value:
            return in_integers(states, *self.linears[part], samples[part])

        first, second = Graph(), Graph()
        output, *seen = first.run_once(
            sample, [self._next(first.input.op("Identity"), exact), *inputs.values()]
        )
        samples = dict(zip(inputs, seen, strict=True))
        return second.compiled(self._next(second.input, rounded)), output

    def _next(self, states: Value, linear: Callable[[str, Value], Value]) -> Value:
        """The next states of all tokens, or after the last layer of the first alone."""
        count, heads = states.op("Shape", end=1), self.heads
        projected = linear("attention.self", states).by_head(3 * heads)
        query, key, value = (projected.part(0, [n * heads], [(n + 1) * heads]) for n in range(3))
        scores = (
            query @ key.turned(0, 2, 1)
            + _by_distance(query, self.distance_keys, count)
            + _by_distance(key, self.distance_queries, count).turned(0, 2, 1)
        )
        if self.is_last:
            scores, states = scores.part(1, [0], [1]), states.part(0, [0], [1])
        merged = linear("attention.output.dense", (scores.op("Softmax") @ value).by_token())
        states = self.weights.norm(f"{self.name}.attention.output", merged + states)
        widened = linear("intermediate.dense", states).op("Gelu")
        return self.weights.norm(f"{self.name}.output", linear("output.dense", widened) + states)


def _by_distance(tokens: Value, distances: Array, count: Value) -> Value:
    """At [head, i, j], token i times the vector for the distance j - i."""
    graph, last = tokens.graph, count - [1]
    near = graph.op(
        "Slice", distances, graph.op("Sub", [MOST_TOKENS], count), last.op("Add", [MOST_TOKENS]), [2]
    )
    # Cut into rows that are one shorter, each row begins one place further left than the row above.
    flat = (tokens @ near).op("Reshape", [0, -1]).part(1, last, [-1])
    return flat.op("Reshape", graph.op("Concat", [0], count, [-1], axis=0)).part(2, [0], count)


def _buckets(count: int) -> Array:
    """The embedding row for each distance: near ones have their own, far ones share on a log scale."""
    near = count // 2
    distance = np.arange(1 - MOST_TOKENS, MOST_TOKENS)
    far = np.log(np.abs(distance).clip(1) / near) / math.log((MOST_TOKENS - 1) / near)
    far = (np.ceil(far * (near - 1)).astype(np.int64) + near) * np.sign(distance)
    rows: Array = (np.where(np.abs(distance) <= near, distance, far) + count).clip(0, 2 * count - 1)
    return rows
