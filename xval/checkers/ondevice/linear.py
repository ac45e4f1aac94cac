"""Linear layers in 8-bit integers, which CPUs multiply about twice as fast as floats.

DeBERTa's activations hold a few very large channels, and plain rounding would drown the rest. So each
layer is fitted to its input for a fixed sample text: it centres its channels and moves half of their
spread into the weights. After that each token is rounded on its own scale.
"""

import numpy as np

from xval.checkers.ondevice.graph import Array, Value

_WEIGHT_STEPS = 63  # 7 bits, because AVX2 sums pairs of products in 16 bits


def in_floats(inputs: Value, weight: Array, bias: Array) -> Value:
    return inputs.op("Gemm", weight, bias, transB=1)


def in_integers(inputs: Value, weight: Array, bias: Array, sample: Array) -> Value:
    if len(sample) == 1:  # one token shows no spread, and costs next to nothing
        return in_floats(inputs, weight, bias)
    centre, spread = sample.mean(0), sample.std(0)
    size = np.sqrt(np.einsum("ij,ij->j", weight, weight) / len(weight))
    scale = np.sqrt(spread.clip(np.median(spread)) / size.clip(1e-8))
    rounded = weight * scale
    steps = np.maximum(rounded.max(1), -rounded.min(1)).clip(1e-8) / _WEIGHT_STEPS
    rounded /= steps[:, None]
    rounded.round(out=rounded)

    scaled: Value = inputs * (1 / scale) - centre / scale
    low = scaled.op("ReduceMin", [1])
    step: Value = (scaled.op("ReduceMax", [1]) - low) * np.float32(1 / 255)
    levels = (scaled - low).op("QuantizeLinear", step.op("Squeeze", [1]), axis=0)
    by_input = inputs.graph.op("Transpose", rounded.astype(np.int8))  # done once, and faster than by numpy
    products = levels.op("MatMulIntegerToFloat", by_input, np.float32(1), steps, domain="com.microsoft")
    left_out: Value = low * (rounded.sum(1) * steps) + (bias + np.einsum("ij,j->i", weight, centre))
    return products * step + left_out
