"""Read a network's weights back out of its int8 graph. Needs the `onnx` package."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray


def read_weights(graph: Path) -> dict[str, NDArray[np.float32]]:
    """Every float tensor, under the name that `export.graph.GraphBuilder` was given for it."""
    model = onnx.load(graph, load_external_data=False)
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in _tensors(model.graph)}
    weights: dict[str, NDArray[np.float32]] = {}
    for key, array in stored.items():
        stack, _, form = key.partition(":")
        if form.startswith("int8"):
            rows = array.T if form.endswith(".T") else array
            array = rows * stored[f"{stack}:scale"].reshape(-1, 1)
        elif form or array.dtype != np.float32:
            continue
        names = stack.split("+")
        parts = np.split(array, len(names)) if len(names) > 1 else [array]
        weights |= {name: part.copy() for name, part in zip(names, parts, strict=True)}
    return weights


def _tensors(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    """The layers after an early exit keep theirs inside the branch of an `If`."""
    yield from graph.initializer
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _tensors(attribute.g)
