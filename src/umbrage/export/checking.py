"""Check that an exported graph computes what its network does."""

from pathlib import Path

import numpy as np
import torch

from umbrage.errors import UmbrageError
from umbrage.runtime.graph import Graph, never_exit
from umbrage.train.network import Network

# Rounding to int8 moves a score by hundredths, but by tenths where a network is torn.
_MEAN_TOLERANCE = 0.2


@torch.no_grad()
def check_export(network: Network, graph: Path, texts: list[list[int]]) -> None:
    """`texts` are token ids of several lengths, since a trace can fix the length that it saw."""
    expected = []
    for ids in map(torch.tensor, texts):
        outputs = network(ids[None], torch.ones_like(ids)[None])
        expected.append(network.scores(outputs.logits[-1])[0].numpy())
    try:
        found = Graph(graph).scores(texts, never_exit(network.tree))
    # ONNX Runtime's errors have no common base.
    except Exception as error:
        raise cannot_export(network, str(error)) from error
    gap = np.abs(np.stack(found) - np.stack(expected)).max(axis=-1).mean()
    if not gap <= _MEAN_TOLERANCE:
        raise cannot_export(network, f"its int8 scores are {gap:.2f} away from its float ones")


def cannot_export(network: Network, cause: str) -> UmbrageError:
    return UmbrageError(
        f"The encoder {network.architecture.encoder} cannot be exported: {cause.splitlines()[0]}\n"
        "Choose another encoder. BERT, RoBERTa, XLM-R, MPNet, DistilBERT and DeBERTa all work."
    )
