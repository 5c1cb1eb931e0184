"""A BERT or RoBERTa network as one fused int8 graph in which a text can stop early.

The graph is written directly, not traced: a tracer cannot produce the `If` nodes of early exit.
"""

import numpy as np
from onnx import ModelProto, TensorProto, helper
from torch import nn

from umbrage.export.graph import GraphBuilder
from umbrage.export.ranges import Ranges
from umbrage.train.encoders import first_position
from umbrage.train.evidence import ALONE_POWER
from umbrage.train.network import LARGEST_LOGIT, Network

_ENCODERS = ("bert", "roberta", "xlm-roberta", "camembert")
_ACTIVATIONS: dict[type[nn.Module], str] = {nn.ReLU: "Relu", nn.Tanh: "Tanh"}
_HEAD_LAYERS = (nn.Linear, nn.GELU, nn.LayerNorm, nn.Dropout, *_ACTIVATIONS)


def can_fuse(network: Network) -> bool:
    config = network.encoder.config
    return (
        config.model_type in _ENCODERS
        and config.hidden_act == "gelu"
        and not config.is_decoder
        and network.architecture.pooling in ("first", "mean", "mean_max")
        and all(
            isinstance(head, nn.Sequential) and all(isinstance(part, _HEAD_LAYERS) for part in head)
            for head in network.heads
        )
    )


def fused_graph(network: Network, ranges: Ranges) -> ModelProto:
    """Inputs `ids` [texts, tokens], `low`, `high` and `explain`; outputs `scores` and `evidence`.

    A text goes past an early exit if any of its scores there lies between `low` and `high`.
    Without `explain`, the evidence is empty.
    """
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    graph = GraphBuilder(weights, ranges)
    for name, matrix in network.scores.named_buffers():
        graph.constant(matrix.double().numpy(), name)
    embedded = _embeddings(graph, network)
    states = _layers(graph, network, embedded, range(network.depths[0]))
    _evidence(graph, embedded, states)
    graph.op("Identity", _exits(graph, network, states, 0), output="scores")
    labels = [len(network.tree.names)]
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"]),
        helper.make_tensor_value_info("low", TensorProto.FLOAT, labels),
        helper.make_tensor_value_info("high", TensorProto.FLOAT, labels),
        helper.make_tensor_value_info("explain", TensorProto.BOOL, []),
    ]
    return graph.model(inputs)


def _embeddings(graph: GraphBuilder, network: Network) -> str:
    prefix = "encoder.embeddings"
    length = graph.op("Shape", "ids", start=1)
    positions = graph.parameter(f"{prefix}.position_embeddings.weight")
    if first := first_position(network.encoder):
        end = network.encoder.config.max_position_embeddings
        positions = graph.op("Slice", positions, graph.constant([first]), graph.constant([end]))
    kinds = graph.parameter(f"{prefix}.token_type_embeddings.weight")
    # Both tables are constants, so the runtime adds them once, when it loads the graph.
    table = graph.op("Add", positions, graph.op("Gather", kinds, graph.constant([0])))
    start = graph.constant([0])
    placed = graph.op("Slice", table, start, length, start)
    words = graph.look_up("ids", f"{prefix}.word_embeddings.weight")
    return _add_and_norm(graph, network, words, placed, prefix)


def _layers(graph: GraphBuilder, network: Network, states: str, indices: range) -> str:
    for index in indices:
        layer = f"encoder.encoder.layer.{index}"
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        attended = graph.attention(states, *parts, heads=network.encoder.config.num_attention_heads)
        mixed = graph.linear(attended, f"{layer}.attention.output.dense")
        states = _add_and_norm(graph, network, mixed, states, f"{layer}.attention.output")
        widened = graph.gelu(graph.linear(states, f"{layer}.intermediate.dense"))
        narrowed = graph.linear(widened, f"{layer}.output.dense")
        states = _add_and_norm(graph, network, narrowed, states, f"{layer}.output")
    return states


def _add_and_norm(graph: GraphBuilder, network: Network, left: str, right: str, block: str) -> str:
    # Two plain ops: the runtime's SkipLayerNormalization is not vectorised, and 7 times slower.
    epsilon = network.encoder.config.layer_norm_eps
    return graph.layer_norm(graph.op("Add", left, right), f"{block}.LayerNorm", epsilon)


def _evidence(graph: GraphBuilder, embedded: str, states: str) -> None:
    """The graph's form of token_weights."""
    wanted, unwanted = graph.branch(), graph.branch()
    in_context = wanted.op("Sigmoid", wanted.linear(states, "evidence.in_context"))
    alone = wanted.op("Sigmoid", wanted.linear(embedded, "evidence.alone"))
    weights = wanted.op("Mul", in_context, wanted.op("Pow", alone, wanted.number(ALONE_POWER)))
    nothing = unwanted.op("Identity", unwanted.constant(np.zeros((0, 0, 0), dtype=np.float32)))
    branches = {"then_branch": wanted.build([weights]), "else_branch": unwanted.build([nothing])}
    graph.op("If", "explain", output="evidence", **branches)


def _exits(graph: GraphBuilder, network: Network, states: str, exit_: int) -> str:
    scores = _scores(graph, _head(graph, network, _pool(graph, network, states), exit_))
    if exit_ == len(network.depths) - 1:
        return scores
    inside = graph.op("Min", graph.op("Sub", scores, "low"), graph.op("Sub", "high", scores))
    undecided = graph.op("Relu", graph.op("ReduceMax", inside, axes=[1], keepdims=0))
    onward, leave = graph.branch(), graph.branch()
    rows = onward.op("Transpose", onward.op("NonZero", undecided))
    layers = range(*network.depths[exit_ : exit_ + 2])
    deeper = _layers(onward, network, onward.op("GatherND", states, rows), layers)
    revised = onward.op("ScatterND", scores, rows, _exits(onward, network, deeper, exit_ + 1))
    return graph.op(
        "If",
        graph.op("Cast", graph.op("ReduceMax", undecided, keepdims=0), to=TensorProto.BOOL),
        then_branch=onward.build([revised]),
        else_branch=leave.build([leave.op("Identity", scores)]),
    )


def _pool(graph: GraphBuilder, network: Network, states: str) -> str:
    if network.architecture.pooling == "first":
        first = graph.op("Gather", states, graph.constant([0]), axis=1)
        return graph.op("Flatten", first)
    # Not ReduceMean, whose order of adding, and so its last digit, depends on the batch's size.
    zeros = graph.op("ConstantOfShape", graph.op("Shape", states, end=2))
    shares = graph.op("Unsqueeze", graph.op("Softmax", zeros), graph.constant([1]))
    mean = graph.op("Flatten", graph.op("MatMul", shares, states))
    if network.architecture.pooling == "mean":
        return mean
    return graph.op("Concat", mean, graph.op("ReduceMax", states, axes=[1], keepdims=0), axis=1)


def _head(graph: GraphBuilder, network: Network, values: str, exit_: int) -> str:
    for name, module in network.heads[exit_].named_children():
        layer = f"heads.{exit_}.{name}"
        if isinstance(module, nn.Linear):
            values = graph.linear(values, layer)
        elif isinstance(module, nn.LayerNorm):
            values = graph.layer_norm(values, layer, module.eps)
        elif isinstance(module, nn.GELU):
            values = graph.gelu(values)
        elif not isinstance(module, nn.Dropout):
            values = graph.op(_ACTIVATIONS[type(module)], values)
    return values


def _scores(graph: GraphBuilder, logits: str) -> str:
    """The graph's form of TreeScores, in doubles so that a batch's size changes no digit."""
    logits = graph.op("Clip", logits, graph.number(-LARGEST_LOGIT), graph.number(LARGEST_LOGIT))
    logits = graph.op("Cast", logits, to=TensorProto.DOUBLE)
    totals = graph.op("Gemm", graph.op("Exp", logits), "rivalry", "independence")
    given_parent = graph.op("Sub", logits, graph.op("Log", totals))
    scores = graph.op("Exp", graph.op("MatMul", given_parent, "ancestry"))
    return graph.op("Cast", scores, to=TensorProto.FLOAT)
