"""Match the labels of a file to those of a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from umbrage.data.labelled.words import YES, fold, listed, meaning
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree, Scores

FLAGGED = "flagged"
LabelMap = Mapping[str, str]
"""From a label of the file to "flagged", or to labels of the model with commas between them."""


@dataclass(frozen=True)
class Match:
    """Labels of the file that count as one class."""

    own: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    """For each model, the labels that stand for the class. Any one of them will do."""

    @property
    def name(self) -> str:
        return " or ".join(self.own)

    @property
    def is_kind(self) -> bool:
        return "/" in self.own[0]

    def truth(self, tree: LabelTree, targets: Scores) -> Scores:
        return any_holds(targets[:, tree.columns(self.own)])


def any_holds(targets: Scores) -> Scores:
    """For each row: 1 if a label holds, 0 if none does, NaN if that is not known."""
    unknown = np.where(np.isnan(targets).any(axis=1), np.nan, 0)
    return np.where((targets >= 0.5).any(axis=1), 1, unknown).astype(np.float32)


def flagging(model: LabelTree) -> tuple[str, ...]:
    return tuple(name for name in model.thresholded if name not in model.unflagged)


def parse_map(entries: Sequence[str]) -> dict[str, str]:
    """From `YOURS=MODEL'S` strings."""
    mapping: dict[str, str] = {}
    for entry in entries:
        own, _, theirs = (part.strip() for part in entry.rpartition("="))
        if not own or not theirs:
            raise UmbrageError(
                f"--map {listed([entry])} needs a label on each side of an '='.\n"
                "For example: --map abusive=toxicity"
            )
        mapping[own] = f"{mapping[own]},{theirs}" if own in mapping else theirs
    return mapping


def match_labels(
    file: LabelTree, models: Sequence[LabelTree], mapping: LabelMap, notes: list[str]
) -> list[Match]:
    """Top-level classes first, then the kinds under them that every model has."""
    stated = {
        _own_label(own, file): resolve(theirs, models, "--map") for own, theirs in mapping.items()
    }
    names = [name for name in file.names if name != file.negative]
    found = [
        {name: (name in stated and stated[name][at]) or labels_named(name, model) for name in names}
        for at, model in enumerate(models)
    ]
    groups: list[tuple[str, ...]] = [(name,) for name in file.thresholded]
    for labels, model in zip(found, models, strict=True):
        _settle_unmatched(file, labels, model, notes)
        # A model cannot be asked to tell apart classes that it has one label for.
        merged: dict[object, tuple[str, ...]] = {}
        for group in groups:
            key = frozenset(label for name in group for label in labels[name]) or group
            merged[key] = merged.get(key, ()) + group
        groups = list(merged.values())
    kinds = [name for name in names if "/" in name]
    if lacking := [name for name in kinds if not all(labels[name] for labels in found)]:
        last_steps = (name.rpartition("/")[2] for name in lacking)
        notes.append(f"Sub-labels that match none of the model's: {listed(last_steps, 4)}.")
    groups += [(name,) for name in kinds if name not in lacking]
    return [
        Match(group, tuple(_union(labels[name] for name in group) for labels in found))
        for group in groups
    ]


def _union(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label for group in groups for label in group))


def _settle_unmatched(
    file: LabelTree, labels: dict[str, tuple[str, ...]], model: LabelTree, notes: list[str]
) -> None:
    unmatched = [name for name in file.thresholded if not labels[name]]
    if len(unmatched) == len(file.thresholded):
        labels |= dict.fromkeys(unmatched, flagging(model))
        notes.append(
            f"No label of the model is named like {listed(unmatched)}, so any flag counts. "
            "--map YOURS=MODEL'S chooses a label."
        )
    elif unmatched:
        notes.append(
            f"The model has no label for {listed(unmatched)}, so it misses all such rows. "
            "Use --map YOURS=MODEL'S, or count them as fine with --negative."
        )


def labels_named(name: str, model: LabelTree) -> tuple[str, ...]:
    """The label with the same path, or else the nearest one whose path ends the same way."""
    steps = {label: [*map(meaning, label.split("/"))] for label in model.names}
    own = [*map(meaning, name.split("/"))]
    for found in (
        [label for label in steps if label == name],
        [label for label in steps if steps[label] == own],
        [label for label in steps if (steps[label][0], steps[label][-1]) == (own[0], own[-1])],
        [label for label in steps if steps[label] == own[-1:]],
        [label for label in steps if steps[label][-1] == own[-1]],
    ):
        if len(found) == 1 and found != [model.negative]:
            return (found[0],)
    return ()


def _own_label(name: str, file: LabelTree) -> str:
    labels = [label for label in file.names if label != file.negative]
    for found in (
        [label for label in labels if fold(label) == fold(name)],
        [label for label in labels if fold(label).endswith(f"/{fold(name)}")],
        labels if fold(name) in YES else [],
    ):
        if len(found) == 1:
            return found[0]
    raise UmbrageError(
        f"--map names {listed([name])}, but the file's labels are {listed(labels)}.\n"
        'Put one of those before the "=". To say what means "fine", use --negative.'
    )


def resolve(theirs: str, models: Sequence[LabelTree], option: str) -> list[tuple[str, ...]]:
    """For each model, the labels that a user means by "flagged" or by names between commas."""
    found = []
    for name in theirs.split(","):
        each = [
            flagging(model) if fold(name) == FLAGGED else labels_named(name, model)
            for model in models
        ]
        if not any(each):
            known = _union(model.thresholded for model in models)
            raise UmbrageError(
                f"{option} names {listed([name])}, which is not a label of the model.\n"
                f"Use '{FLAGGED}' or one of {listed(known, 30)}."
            )
        found.append(each)
    return [_union(labels) for labels in zip(*found, strict=True)]
