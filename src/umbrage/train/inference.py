"""Score with a model's dequantised weights in torch, which is how `--device cuda` runs."""

import threading
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from umbrage.bundle import MemberEntry, ModelFolder
from umbrage.bundle.folder import MemberFiles
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree, Scores
from umbrage.recipe.base import StoredMember
from umbrage.runtime import Scorer, load_scorer
from umbrage.runtime.cuda import BatchScorer
from umbrage.runtime.member import Thresholds


def load_cuda_scorer(model: ModelFolder, thresholds: Sequence[Thresholds]) -> Scorer:
    if not torch.cuda.is_available():
        cause = "finds no NVIDIA GPU" if torch.version.cuda else "was built without CUDA"
        raise UmbrageError(
            f"--device cuda needs a GPU, and torch {torch.__version__} {cause}.\n"
            "Leave the option out to score on the CPU."
        )
    return load_batch_scorer(model, thresholds, "cuda")


def load_batch_scorer(model: ModelFolder, thresholds: Sequence[Thresholds], device: str) -> Scorer:
    def member(
        files: MemberFiles, entry: MemberEntry, tree: LabelTree, lines: Sequence[Thresholds]
    ) -> BatchScorer:
        forward = _HalfPrecision(StoredMember.of(model, entry.name), device)
        return BatchScorer(files, entry, tree, lines, forward)

    return load_scorer(model, thresholds, member)


class _HalfPrecision:
    def __init__(self, member: StoredMember, device: str) -> None:
        from umbrage.train.restoring import restore

        self._device = device
        self._network = restore(member).network.to(device)
        self._padding = getattr(self._network.encoder.config, "pad_token_id", None) or 0
        # The detector's threads tokenise side by side, and take turns at the device.
        self._turn = threading.Lock()

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Scores:
        padded = np.where(mask, ids, self._padding)
        with self._turn, torch.inference_mode():
            inputs = [torch.from_numpy(array).to(self._device) for array in (padded, mask)]
            with torch.autocast(self._device, torch.float16):
                logits = self._network(*inputs).logits
            return np.asarray(self._network.scores(torch.stack(logits)).cpu())
