"""A computation for ONNX Runtime, written as ordinary expressions on `Value`s."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper

Array = NDArray[Any]

_INPUT = "states"
_OPERATOR_SETS = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]


class Value:
    """An array that the graph will compute. Operands are other values, arrays, or lists of whole numbers."""

    def __init__(self, graph: "Graph", name: str) -> None:
        self.graph, self.name = graph, name

    def op(self, operator: str, *operands: Any, **attributes: Any) -> "Value":
        return self.graph.op(operator, self, *operands, **attributes)

    def __add__(self, other: Any) -> "Value":
        return self.op("Add", other)

    def __sub__(self, other: Any) -> "Value":
        return self.op("Sub", other)

    def __mul__(self, other: Any) -> "Value":
        return self.op("Mul", other)

    def __matmul__(self, other: Any) -> "Value":
        return self.op("MatMul", other)

    def part(self, axis: int, start: Any, end: Any) -> "Value":
        return self.op("Slice", start, end, [axis])

    def turned(self, *axes: int) -> "Value":
        return self.op("Transpose", perm=axes)

    def by_head(self, heads: int) -> "Value":
        """From [token, channel] to [head, token, channel]."""
        return self.op("Reshape", [0, heads, -1]).turned(1, 0, 2)

    def by_token(self) -> "Value":
        return self.turned(1, 0, 2).op("Reshape", [0, -1])


class Graph:
    """Takes one matrix, with a row for each token."""

    def __init__(self) -> None:
        self.input = Value(self, _INPUT)
        self._nodes: list[Any] = []
        self._constants: dict[str, Array] = {}

    def op(self, operator: str, *operands: Any, **attributes: Any) -> Value:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, list(map(self._name, operands)), [name], **attributes))
        return Value(self, name)

    def compiled(self, output: Value) -> Callable[[Array], Array]:
        """A thread-safe function, which holds its own copy of the constants."""
        session = self._session([output], {})
        return lambda states: session.run(None, {_INPUT: states})[0]

    def run_once(self, states: Array, outputs: Sequence[Value]) -> list[Array]:
        """Spares the copying and arranging of the constants, which take longer than one run."""
        return list(self._session(outputs, self._constants).run(None, {_INPUT: states, **self._constants}))

    def _name(self, operand: Any) -> str:
        if isinstance(operand, Value):
            return operand.name
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.asarray(operand, np.int64 if isinstance(operand, list) else None)
        return name

    def _session(self, outputs: Sequence[Value], given: Mapping[str, Array]) -> Any:
        kinds = {
            name: helper.np_dtype_to_tensor_dtype(array.dtype) for name, array in self._constants.items()
        }
        inputs = [
            helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, ["tokens", "channels"]),
            *(helper.make_tensor_value_info(name, kinds[name], given[name].shape) for name in given),
        ]
        results = [helper.make_tensor_value_info(value.name, TensorProto.FLOAT, None) for value in outputs]
        graph = helper.make_graph(self._nodes, "layer", inputs, results)
        model = helper.make_model(graph, opset_imports=_OPERATOR_SETS, ir_version=10)
        for name, array in self._constants.items():
            if name not in given:  # made in place, since each copy of the weights adds to the wait
                model.graph.initializer.add(
                    name=name, dims=array.shape, data_type=kinds[name], raw_data=array.tobytes()
                )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores are shared out by claim
        options.enable_cpu_mem_arena = False  # else each layer would keep the most memory that it ever needed
        options.enable_mem_pattern = False
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        session._model_bytes = None  # a second copy of the weights, kept only for changing the provider
        return session
