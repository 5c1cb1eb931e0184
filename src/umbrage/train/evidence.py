"""Learn which words carry a label, from the labels of whole texts and from any marked words.

Two layers each give a view. In context, a whole abusive clause lights up, "the" and all. Alone,
only loaded words do, wherever they stand. Their product marks the loaded words of that clause.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from umbrage.train.batches import Batch

ALONE_POWER = 1 / 3
_MARKS_WEIGHT = 20.0
_TINY = 1e-6


class EvidenceHead(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.in_context = nn.Linear(width, labels)
        self.alone = nn.Linear(width, labels)
        # Before it has learnt anything, every word alone is equally innocent.
        nn.init.zeros_(self.alone.weight)
        nn.init.constant_(self.alone.bias, -5)

    def forward(self, embedded: Tensor, states: Tensor) -> Tensor:
        """Logits [view, texts, tokens, labels]."""
        return torch.stack([self.in_context(states), self.alone(embedded.detach())]).float()


def token_weights(evidence: Tensor) -> Tensor:
    """[texts, tokens, labels], from 0 to 1."""
    return evidence[0].sigmoid() * evidence[1].sigmoid().pow(ALONE_POWER)


def evidence_loss(evidence: Tensor, batch: Batch, targets: Tensor) -> Tensor:
    """`targets` has the thresholded labels' columns. Marked words teach the first of them."""
    # A group's name would pass for the whole reason, so the other words must also give the label.
    by_text = sum(
        _text_loss(evidence, words.unsqueeze(-1), targets) / 2
        for words in (batch.mask, batch.mask * ~batch.names)
    )
    by_token = functional.binary_cross_entropy_with_logits(
        evidence[..., 0], batch.marks.nan_to_num().expand(2, -1, -1), reduction="none"
    )
    marked = (by_token * ~batch.marks.isnan()).sum(-1) / batch.mask.sum(1)
    return (by_text + _MARKS_WEIGHT * marked).sum(0).mean()


def _text_loss(evidence: Tensor, present: Tensor, targets: Tensor) -> Tensor:
    """[view, texts]: how badly the tokens that are `present` give each text's labels."""
    # Tokens weighted by their own scores: a few sure ones count for more than many lukewarm ones.
    tokens = evidence[0].sigmoid() * present
    in_context = tokens.square().sum(1) / tokens.sum(1).clamp(min=_TINY)
    # The chance that any word has the label, which gives every telling word a share.
    alone = -torch.expm1((functional.logsigmoid(-evidence[1]) * present).sum(1))
    by_label = functional.binary_cross_entropy(
        torch.stack([in_context, alone]).clamp(_TINY, 1 - _TINY),
        targets.nan_to_num().expand(2, -1, -1),
        reduction="none",
    )
    return (by_label * ~targets.isnan()).sum(-1)
