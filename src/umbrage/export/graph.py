"""A small builder for ONNX graphs whose weights are int8."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import (
    GraphProto,
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    helper,
    numpy_helper,
)

from umbrage.export.ranges import Ranges

OPSET = 17
RUNTIME_OPS = "com.microsoft"
# Weights use 7 bits: on a CPU without VNNI, sums of full 8-bit products saturate.
_WEIGHT_RANGE = 63
_TABLE_RANGE = 127


class GraphBuilder:
    """Tensors keep the names of the network's parameters, so that they can be read back.

    A quantised parameter is stored as `NAME:int8` (`NAME:int8.T` if transposed), with one factor
    a row in `NAME:scale`. Parameters stacked into one tensor have their names joined with `+`.
    `runtime.weights` reads them.
    """

    def __init__(
        self,
        weights: Mapping[str, NDArray[np.float32]],
        ranges: Ranges | None = None,
        numbers: Iterator[int] | None = None,
    ) -> None:
        self._weights = weights
        self._ranges = ranges or {}
        self._numbers = numbers or count()
        self._nodes: list[NodeProto] = []
        self._tensors: dict[str, TensorProto] = {}

    def branch(self) -> "GraphBuilder":
        return GraphBuilder(self._weights, self._ranges, self._numbers)

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{kind}_{next(self._numbers)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def keep(self, node: NodeProto) -> None:
        """Take over a node of another graph as it is."""
        self._nodes.append(node)

    def constant(self, value: NDArray[Any] | Sequence[int], name: str = "") -> str:
        name = name or f"constant_{next(self._numbers)}"
        array = value if isinstance(value, np.ndarray) else np.array(value, dtype=np.int64)
        self._tensors[name] = numpy_helper.from_array(array, name)
        return name

    def parameter(self, *names: str) -> str:
        return self.constant(self._stacked(names), "+".join(names))

    def number(self, value: float) -> str:
        return self.op("Constant", value_float=float(value))

    def linear(self, inputs: str, layer: str) -> str:
        """With the input's scale fixed from the layer's range."""
        quantised, scale, zero = self._quantise(inputs, layer)
        values, scales = self._matrix([f"{layer}.weight"])
        operands = (quantised, values, scale, scales, zero, "", self.parameter(f"{layer}.bias"))
        return self.op("MatMulIntegerToFloat", *operands, domain=RUNTIME_OPS)

    def product(self, inputs: str, weight: str, *bias: str) -> str:
        """`inputs` times the transpose of the parameter `weight`, with a scale for each run."""
        operands = (inputs, *self._matrix([weight]), "", *bias)
        return self.op("DynamicQuantizeMatMul", *operands, domain=RUNTIME_OPS)

    def attention(self, inputs: str, *projections: str, heads: int) -> str:
        """Self-attention, given the query, key and value layers."""
        quantised, scale, zero = self._quantise(inputs, projections[0])
        values, scales = self._matrix([f"{layer}.weight" for layer in projections])
        bias = self.parameter(*(f"{layer}.bias" for layer in projections))
        operands = (quantised, values, bias, scale, scales, "", zero)
        return self.op("QAttention", *operands, num_heads=heads, domain=RUNTIME_OPS)

    def gelu(self, inputs: str) -> str:
        return self.op("Gelu", inputs, domain=RUNTIME_OPS)

    def layer_norm(self, inputs: str, layer: str, epsilon: float) -> str:
        weight, bias = (self.parameter(f"{layer}.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", inputs, weight, bias, epsilon=epsilon)

    def look_up(self, ids: str, name: str) -> str:
        values, scales = _quantise_rows(self._weights[name], _TABLE_RANGE)
        rows = self.op("Gather", self.constant(values, f"{name}:int8"), ids)
        factors = self.op("Gather", self.constant(scales[:, None], f"{name}:scale"), ids)
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), factors)

    def build(self, outputs: Sequence[str], inputs: Sequence[ValueInfoProto] = ()) -> GraphProto:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        name = f"graph_{next(self._numbers)}"
        return helper.make_graph(self._nodes, name, inputs, results, list(self._tensors.values()))

    def model(self, inputs: Sequence[ValueInfoProto]) -> ModelProto:
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_OPS, 1)]
        built = self.build(["scores", "evidence"], inputs)
        return helper.make_model(built, opset_imports=opsets, ir_version=8, producer_name="umbrage")

    def _quantise(self, inputs: str, layer: str) -> tuple[str, str, str]:
        low, high = self._ranges[layer]
        step = max(high - low, 1e-6) / 255
        scale = self.constant(np.array(step, dtype=np.float32), f"{layer}:input_scale")
        zero = self.constant(np.array(round(-low / step), dtype=np.uint8), f"{layer}:input_zero")
        return self.op("QuantizeLinear", inputs, scale, zero), scale, zero

    def _matrix(self, names: Sequence[str]) -> tuple[str, str]:
        values, scales = _quantise_rows(self._stacked(names), _WEIGHT_RANGE)
        return (
            self.constant(values.T, f"{'+'.join(names)}:int8.T"),
            self.constant(scales, f"{'+'.join(names)}:scale"),
        )

    def _stacked(self, names: Sequence[str]) -> NDArray[np.float32]:
        return np.concatenate([self._weights[name] for name in names])


def _quantise_rows(
    matrix: NDArray[np.float32], limit: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8).astype(np.float32) / limit
    return np.round(matrix / scales[:, None]).astype(np.int8), scales
