"""Turn scores into labels."""

from collections.abc import Collection, Mapping

from umbrage.labels import ROOT, LabelTree


class Decision:
    def __init__(
        self, tree: LabelTree, thresholds: Mapping[str, float], ignored: Collection[str] = ()
    ) -> None:
        self._thresholds = [
            (label, thresholds[label]) for label in tree.thresholded if label not in ignored
        ]
        self._leaves = {label: tree.leaves(label) for label in tree.thresholded}
        self._flagging = set(tree.thresholded) - set(tree.unflagged)
        self._one_class = ROOT in tree.exclusive

    def labels(self, scores: Mapping[str, float]) -> list[str]:
        """Each top-level label that reaches its threshold, then the likeliest path under it."""
        over = [label for label, threshold in self._thresholds if scores[label] >= threshold]
        if self._one_class and over:
            over = [max(over, key=scores.__getitem__)]
        labels = []
        for label in over:
            labels.append(label)
            if leaves := self._leaves[label]:
                labels.append(max(leaves, key=scores.__getitem__))
        return labels

    def flags(self, labels: list[str]) -> bool:
        return not self._flagging.isdisjoint(labels)
