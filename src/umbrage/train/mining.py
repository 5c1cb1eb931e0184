"""Spend training on the rows that a network still gets wrong."""

import heapq
import math
from collections.abc import Mapping, Sequence
from operator import itemgetter

from umbrage.data.examples import Example
from umbrage.train.batches import Row, RowEncoder
from umbrage.train.hardware import best_device
from umbrage.train.network import Network
from umbrage.train.predicting import predict


def hardest_rows(
    drawn: Sequence[Example], shares: Mapping[str, float], network: Network, encode: RowEncoder
) -> list[Row]:
    """Of each source in `shares`, that share with the largest error. Other sources stay whole."""
    kept = [encode(example) for example in drawn if example.source not in shares]
    for source, share in shares.items():
        rows = [encode(example) for example in drawn if example.source == source]
        errors: list[tuple[float, Row]] = []
        for group, batch, outputs in predict(network.to(best_device()), rows):
            by_label = (network.scores(outputs.logits[-1]) - batch.targets).abs().nan_to_num()
            errors += zip(by_label.amax(1).tolist(), group, strict=True)
        worst = heapq.nlargest(math.ceil(share * len(rows)), errors, key=itemgetter(0))
        kept += [row for _, row in worst]
    return kept
