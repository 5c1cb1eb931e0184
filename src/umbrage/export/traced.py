"""Any other network as a traced int8 graph. It has no early exits."""

import io
import warnings

import onnx
import torch
from onnx import ModelProto, NodeProto
from torch import Tensor, nn

from umbrage.export.graph import OPSET, GraphBuilder
from umbrage.train.evidence import token_weights
from umbrage.train.network import Network

_PREFIX = "network."
_TRACED_TOKENS = 11


class _OneText(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.network(ids, torch.ones_like(ids))
        return self.network.scores(outputs.logits[-1]), token_weights(outputs.evidence)


def traced_graph(network: Network) -> ModelProto:
    """Input `ids` [1, tokens]; outputs `scores` and `evidence`."""
    trace = _trace(network)
    tensors = network.state_dict()
    graph = GraphBuilder({name: value.numpy() for name, value in tensors.items()})
    quantiser = _Quantiser(network, graph)
    for node in trace.node:
        node.input[:] = [name.removeprefix(_PREFIX) for name in node.input]
        quantiser.add(node)
    # Unused parameters, such as early heads, are kept too, so that the network can be restored.
    for name in sorted(tensors.keys() - quantiser.quantised):
        graph.constant(tensors[name].numpy(), name)
    return graph.model(trace.input[:1])


def _trace(network: Network) -> onnx.GraphProto:
    """With its weights as inputs, which keeps their names, and keeps a large trace under 2 GB."""
    file = io.BytesIO()
    # The TorchScript exporter: the newer one is ten times slower, and `check_export` catches
    # what this one warns of, a length that was fixed by the trace.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OneText(network).eval(),
            (torch.full((1, _TRACED_TOKENS), 5),),
            file,  # type: ignore[arg-type]
            input_names=["ids"],
            output_names=["scores", "evidence"],
            dynamic_axes={"ids": {1: "tokens"}},
            opset_version=OPSET,
            dynamo=False,
            export_params=False,
            do_constant_folding=False,
        )
    return onnx.load_from_string(file.getvalue()).graph


class _Quantiser:
    """Copies a trace's nodes, with int8 forms of its linear layers and its word embeddings."""

    def __init__(self, network: Network, graph: GraphBuilder) -> None:
        self._graph = graph
        modules = {f"{name}.weight": module for name, module in network.named_modules()}
        words = network.encoder.get_input_embeddings()
        self._tables = {name for name, module in modules.items() if module is words}
        self._matrices = {name for name, module in modules.items() if isinstance(module, nn.Linear)}
        self._transposed: dict[str, str] = {}
        self.quantised: set[str] = set()

    def add(self, node: NodeProto) -> None:
        first, second = [*node.input, "", ""][:2]
        if node.op_type == "Transpose" and first in self._matrices:
            self._transposed[node.output[0]] = first
        elif node.op_type == "MatMul" and second in self._transposed:
            weight = self._transposed[second]
            self._replace(node, weight, self._graph.product(first, weight))
        elif node.op_type == "Gemm" and second in self._matrices:
            self._replace(node, second, self._graph.product(first, second, *node.input[2:]))
        elif node.op_type == "Gather" and first in self._tables:
            self._replace(node, first, self._graph.look_up(second, first))
        else:
            self._graph.keep(node)

    def _replace(self, node: NodeProto, weight: str, result: str) -> None:
        self.quantised.add(weight)
        self._graph.op("Identity", result, output=node.output[0])
