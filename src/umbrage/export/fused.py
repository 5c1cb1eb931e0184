"""A BERT or RoBERTa network as one fused int8 graph that scores one text, and can stop early.

The graph is written directly, not traced: a tracer cannot produce the `If` nodes of early exit.
"""

from onnx import ModelProto, TensorProto, helper
from torch import nn

from umbrage.export.graph import GraphBuilder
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


def fused_graph(network: Network) -> ModelProto:
    """Inputs `ids` [1, tokens], `low` and `high` [labels]; outputs `scores` and `evidence`.

    A text goes past an early exit if any of its scores there lies between `low` and `high`.
    """
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    graph = GraphBuilder(weights)
    for name, matrix in network.scores.named_buffers():
        graph.constant(matrix.numpy(), name)
    embedded = _embeddings(graph, network)
    states = _layers(graph, network, embedded, range(network.depths[0]))
    in_context = graph.op("Sigmoid", graph.linear(states, "evidence.in_context"))
    alone = graph.op("Sigmoid", graph.linear(embedded, "evidence.alone"))
    softened = graph.op("Pow", alone, graph.number(ALONE_POWER))
    graph.op("Mul", in_context, softened, output="evidence")
    graph.op("Identity", _exits(graph, network, states, 0), output="scores")
    labels = [len(network.tree.names)]
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"]),
        helper.make_tensor_value_info("low", TensorProto.FLOAT, labels),
        helper.make_tensor_value_info("high", TensorProto.FLOAT, labels),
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


def _exits(graph: GraphBuilder, network: Network, states: str, exit_: int) -> str:
    scores = _scores(graph, _head(graph, network, _pool(graph, network, states), exit_))
    if exit_ == len(network.depths) - 1:
        return scores
    inside = graph.op("Min", graph.op("Sub", scores, "low"), graph.op("Sub", "high", scores))
    deepest = graph.op("ReduceMax", inside, keepdims=0)
    undecided = graph.op("Greater", deepest, graph.number(0))
    onward, leave = graph.branch(), graph.branch()
    deeper = _layers(onward, network, states, range(*network.depths[exit_ : exit_ + 2]))
    return graph.op(
        "If",
        undecided,
        then_branch=onward.build([_exits(onward, network, deeper, exit_ + 1)]),
        else_branch=leave.build([leave.op("Identity", scores)]),
    )


def _pool(graph: GraphBuilder, network: Network, states: str) -> str:
    if network.architecture.pooling == "first":
        first = graph.op("Gather", states, graph.constant([0]), axis=1)
        return graph.op("Flatten", first)
    mean = graph.op("ReduceMean", states, axes=[1], keepdims=0)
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
    """The graph's form of TreeScores."""
    logits = graph.op("Clip", logits, graph.number(-LARGEST_LOGIT), graph.number(LARGEST_LOGIT))
    totals = graph.op("Gemm", graph.op("Exp", logits), "rivalry", "independence")
    given_parent = graph.op("Sub", logits, graph.op("Log", totals))
    return graph.op("Exp", graph.op("MatMul", given_parent, "ancestry"))
