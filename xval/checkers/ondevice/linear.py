"""Linear layers in 8-bit integers, which CPUs multiply about twice as fast as floats.

DeBERTa's activations hold a few very large channels, and plain rounding would drown the rest. So each
layer looks at the first input it gets (a fixed sample text), then centres its channels and moves half of
their spread into the weights. After that each token is rounded on its own scale.
"""

import platform
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

_WEIGHT_STEPS = 63  # 7 bits, because AVX2 sums pairs of products in 16 bits


class Linear:
    """Exact on its first input, the sample. In integers from then on, where the processor allows."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._layer: Callable[[Tensor], Tensor] = partial(self._first_call, weight, bias)

    def __call__(self, inputs: Tensor) -> Tensor:
        return self._layer(inputs)

    def _first_call(self, weight: Tensor, bias: Tensor, sample: Tensor) -> Tensor:
        exact = partial(functional.linear, weight=weight, bias=bias)
        # A layer that sees one token shows no spread, and costs next to nothing.
        worthwhile = len(sample) > 1 and has_integer_routines()
        self._layer = _IntegerLinear(weight, bias, sample) if worthwhile else exact
        return exact(sample)


class _IntegerLinear:
    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        centre = sample.mean(0)
        spread = sample.std(0, correction=0)
        scale = (spread.clamp(min=spread.median()) / weight.square().mean(0).sqrt().clamp(min=1e-8)).sqrt()
        self.shift, self.shrink = -centre / scale, 1 / scale
        scaled = weight * scale
        self.steps = scaled.abs().amax(1).clamp(min=1e-8) / _WEIGHT_STEPS
        rounded = scaled.div_(self.steps[:, None]).round_()
        self.weight = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.stack([rounded.sum(1) * self.steps, bias + weight @ centre])

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = torch.addcmul(self.shift, inputs, self.shrink)
        low = inputs.amin(1, keepdim=True)
        step = (inputs.amax(1, keepdim=True) - low) / 255
        rounded = inputs.mul_(1 / step).add_(0.5 - low / step).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, self.weight, self.steps, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return products.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], 1), self.bias)


def has_integer_routines() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()
