"""DeBERTa-v3 for one pair of texts at a time, doing only the work that its verdict needs.

Compared with the general implementation in transformers, positions are projected once and not on every
call, nothing is padded, and the last layer is computed for the classified token alone.
"""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from xval.checkers.ondevice.linear import Linear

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


class _Weights:
    def __init__(self, path: Path, config: Mapping[str, Any]) -> None:
        self.path, self.config = path, config

    def stored(self, name: str) -> Tensor:
        # Opened for each tensor, so that the file's pages leave memory once a weight is converted.
        with safe_open(self.path, "pt") as file:
            tensor: Tensor = file.get_tensor(name)
        return tensor

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.stored(f"{name}.weight").float(), self.stored(f"{name}.bias").float()

    def norm(self, name: str) -> Callable[[Tensor], Tensor]:
        weight, bias = self.pair(f"{name}.LayerNorm")
        return lambda x: functional.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_eps"])


class _Layer:
    def __init__(self, weights: _Weights, name: str, distances: Tensor) -> None:
        self.heads = weights.config["num_attention_heads"]
        query, key, value = (
            weights.pair(f"{name}.attention.self.{x}_proj") for x in ("query", "key", "value")
        )
        scale = math.sqrt(3 * distances.shape[1] / self.heads)
        query = query[0] / scale, query[1] / scale
        self.distance_keys = self._by_head(functional.linear(distances.flip(0), *key)).contiguous()
        self.distance_queries = self._by_head(functional.linear(distances, *query)).contiguous()
        self.project = Linear(*(torch.cat(parts) for parts in zip(query, key, value, strict=True)))
        self.merge = Linear(*weights.pair(f"{name}.attention.output.dense"))
        self.widen = Linear(*weights.pair(f"{name}.intermediate.dense"))
        self.narrow = Linear(*weights.pair(f"{name}.output.dense"))
        self.attention_norm = weights.norm(f"{name}.attention.output")
        self.output_norm = weights.norm(f"{name}.output")

    def __call__(self, states: Tensor, wanted: int) -> Tensor:
        """The next states of the first `wanted` tokens."""
        query, key, value = map(self._by_head, self.project(states).chunk(3, dim=1))
        scores = _by_distance(query, self.distance_keys) + _by_distance(key, self.distance_queries).mT
        scores = scores[:, :wanted].baddbmm_(query[:, :wanted], key.mT)
        attended = (scores.softmax(-1) @ value).transpose(0, 1).flatten(1)
        states = self.attention_norm(self.merge(attended).add_(states[:wanted]))
        return self.output_norm(self.narrow(functional.gelu(self.widen(states))).add_(states))

    def _by_head(self, states: Tensor) -> Tensor:
        return states.view(len(states), self.heads, -1).transpose(0, 1)


def _by_distance(tokens: Tensor, distances: Tensor) -> Tensor:
    """At [head, i, j], token i times the vector for the distance j - i."""
    heads, count, _ = tokens.shape
    products = tokens @ distances[:, MOST_TOKENS - count : MOST_TOKENS + count - 1].mT
    # Each row is read one place further left than the row above, which needs no copy.
    return products.as_strided((heads, count, count), (products.stride(0), 2 * count - 2, 1), count - 1)


def _buckets(count: int) -> Tensor:
    """The embedding row for each distance: near ones have their own, far ones share on a log scale."""
    near = count // 2
    distance = torch.arange(1 - MOST_TOKENS, MOST_TOKENS)
    far = torch.log(distance.abs().clamp(min=1) / near) / math.log((MOST_TOKENS - 1) / near)
    far = (torch.ceil(far * (near - 1)).long() + near) * distance.sign()
    return (torch.where(distance.abs() <= near, distance, far) + count).clamp(0, 2 * count - 1)


class Deberta:
    """`sample` is the tokens of an ordinary pair of texts, by which the layers choose their rounding."""

    def __init__(self, path: Path, config: Mapping[str, Any], sample: list[int]) -> None:
        weights = _Weights(path, config)
        self.words = weights.stored("deberta.embeddings.word_embeddings.weight")  # read from disk as needed
        self.word_norm = weights.norm("deberta.embeddings")
        self.pooler, self.classifier = weights.pair("pooler.dense"), weights.pair("classifier")
        positions = weights.stored("deberta.encoder.rel_embeddings.weight").float()
        distances = weights.norm("deberta.encoder")(positions)[_buckets(config["position_buckets"])]
        self.layers: list[_Layer] = []
        count = config["num_hidden_layers"]
        states = self._embed(sample)
        for number in range(count):  # layer by layer, so that only one is ever held in floats
            self.layers.append(_Layer(weights, f"deberta.encoder.layer.{number}", distances))
            states = self.layers[-1](states, 1 if number == count - 1 else len(sample))

    def __call__(self, tokens: list[int]) -> Tensor:
        states = self._embed(tokens)
        for layer in self.layers:
            states = layer(states, 1 if layer is self.layers[-1] else len(tokens))
        pooled = functional.gelu(functional.linear(states[0], *self.pooler))
        return functional.linear(pooled, *self.classifier)

    def _embed(self, tokens: list[int]) -> Tensor:
        return self.word_norm(self.words[tokens].float())
