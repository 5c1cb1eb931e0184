"""What training minimises. Targets may be soft, and NaN targets count for nothing."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from umbrage.labels import ROOT, LabelTree, Scores
from umbrage.recipe.stage import Loss
from umbrage.train.batches import Batch
from umbrage.train.evidence import evidence_loss
from umbrage.train.network import Network, Outputs, TreeScores

_LARGEST_WEIGHT = 20.0


class TreeLoss(nn.Module):
    """Cross-entropy of each label given its parent, so a harmless row teaches no sub-label.

    Down one path of exclusive labels, these add up to the cross-entropy of the finest.
    """

    parents: Tensor
    yes_weights: Tensor
    no_weights: Tensor

    def __init__(self, settings: Loss, tree: LabelTree, targets: Scores) -> None:
        super().__init__()
        self.settings = settings
        self.scores = TreeScores(tree)
        # Column -1 is a column of ones that stands for the root.
        parents = [
            -1 if tree.parent(name) == ROOT else tree.names.index(tree.parent(name))
            for name in tree.names
        ]
        self.register_buffer("parents", torch.tensor(parents))
        yes, no = (amount.sum(0).numpy() + 1 for amount in self._amounts(torch.from_numpy(targets)))
        rivalry, independent = tree.rivalry(), tree.independence()
        power = np.array(
            [settings.balance if parent < 0 else settings.sublabel_balance for parent in parents]
        )
        total = yes @ rivalry + no * independent
        yes_weights, no_weights = (
            np.minimum((total / amount) ** power, _LARGEST_WEIGHT) for amount in (yes, no)
        )
        # Balancing shifts weight among rivals, and leaves their total as it was.
        scale = total / ((yes * yes_weights) @ rivalry + no * no_weights * independent)
        scale *= [settings.weights.get(name.partition("/")[0], 1.0) for name in tree.names]
        yes_weights *= [settings.class_weights.get(name, 1.0) for name in tree.names]
        self.register_buffer("yes_weights", torch.tensor(yes_weights * scale).float())
        self.register_buffer("no_weights", torch.tensor(no_weights * scale * independent).float())

    def forward(self, logits: Tensor, targets: Tensor) -> Tensor:
        yes, no = self._amounts(targets)
        if_yes = self.cost(self.scores.log_given_parent(logits))
        if_no = self.cost(functional.logsigmoid(-logits.float()))
        return (self.yes_weights * yes * if_yes + self.no_weights * no * if_no).sum(1).mean()

    def cost(self, log_probability: Tensor) -> Tensor:
        """Of giving the true answer this probability."""
        return -log_probability

    def _amounts(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """How much of each row is a yes, and how much is a no though the parent holds."""
        parents = functional.pad(targets, (0, 1), value=1.0)[:, self.parents]
        return targets.nan_to_num(), (parents - targets).nan_to_num().clamp(min=0)


class BalancedLoss(TreeLoss):
    """Each top-level class weighs the same in all, however rare it is (Feely et al. 2023)."""

    def __init__(self, settings: Loss, tree: LabelTree, targets: Scores) -> None:
        super().__init__(settings.model_copy(update={"balance": 1.0}), tree, targets)


class HierarchicalLoss(TreeLoss):
    """beta * CE(coarse) + CE(fine), where a coarse label sums its children (Feely et al. 2023)."""

    def __init__(self, settings: Loss, tree: LabelTree, targets: Scores) -> None:
        super().__init__(settings, tree, targets)
        coarse = torch.tensor([bool(tree.children(name)) for name in tree.names])
        self.yes_weights *= 1 + settings.beta * coarse
        self.no_weights *= 1 + settings.beta * coarse


class FocalLoss(TreeLoss):
    """-(1 - p)^gamma * log p, at each level of the tree (Lin et al. 2017)."""

    def cost(self, log_probability: Tensor) -> Tensor:
        # Below a gamma of 1, the power's slope at 0 is infinite.
        doubt = (-log_probability.expm1()).clamp(min=1e-6)
        return -doubt.pow(self.settings.gamma) * log_probability


LOSSES: dict[str, type[TreeLoss]] = {
    "cross_entropy": TreeLoss,
    "balanced": BalancedLoss,
    "hierarchical": HierarchicalLoss,
    "focal": FocalLoss,
}


class Objective(nn.Module):
    """The loss of every head of a network, in one number."""

    def __init__(self, settings: Loss, network: Network, targets: Scores) -> None:
        super().__init__()
        self.labels = LOSSES[settings.name](settings, network.tree, targets)
        self._tree = network.tree
        self._evidence_weight = settings.evidence
        exits = network.architecture.exits
        self._exit_weights = [*(exits[depth] for depth in sorted(exits)), 1.0]

    def forward(self, outputs: Outputs, batch: Batch) -> Tensor:
        targets = batch.targets[:, self._tree.thresholded_columns]
        loss = evidence_loss(outputs.evidence, batch, targets)
        loss = self._evidence_weight * loss
        for weight, logits in zip(self._exit_weights, outputs.logits, strict=True):
            loss = loss + weight * self.labels(logits, batch.targets)
        return loss

    def on_dev(self, outputs: Outputs, batch: Batch) -> Tensor:
        """Only the final head decides when to stop."""
        loss: Tensor = self.labels(outputs.logits[-1], batch.targets)
        return loss
