"""A model's stored weights, as 32-bit floats."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from xval.checkers.ondevice.graph import Array, Graph, Value


class Weights:
    """The file is opened for each read, so that its pages leave memory once a weight is converted."""

    def __init__(self, path: Path, config: Mapping[str, Any]) -> None:
        self.path, self.config = path, config

    def array(self, name: str) -> Array:
        with safe_open(self.path, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def rows(self, name: str, numbers: Sequence[int]) -> Array:
        """A few rows of a table that is too large to keep in memory, such as the words'."""
        with safe_open(self.path, "numpy") as file:
            table = file.get_slice(name)
            return np.concatenate([table[number : number + 1] for number in numbers]).astype(np.float32)

    def pair(self, name: str) -> tuple[Array, Array]:
        return self.array(f"{name}.weight"), self.array(f"{name}.bias")

    def norm(self, name: str, states: Value) -> Value:
        epsilon = self.config["layer_norm_eps"]
        return states.op("LayerNormalization", *self.pair(f"{name}.LayerNorm"), epsilon=epsilon)

    def normed(self, name: str, states: Array) -> Array:
        graph = Graph()
        return graph.run_once(states, [self.norm(name, graph.input)])[0]
