"""The batched path of `--device cuda`, run on the CPU."""

from functools import partial

import numpy as np
import pytest
import tiny
import torch

from umbrage.detect import Detector
from umbrage.train.inference import load_batch_scorer


def test_batches_give_the_decisions_of_single_texts(tiny_model):
    texts = [text for text, _ in tiny.toy_rows(100, seed=5)]
    texts += ["", " ".join(tiny.FILLER * 8) + " idiot"]
    single = list(Detector(tiny_model).check_many(texts))
    on_cpu = partial(load_batch_scorer, device="cpu")
    batched = list(Detector(tiny_model, scorer=on_cpu).check_many(texts))
    assert [each.labels for each in batched] == [each.labels for each in single]
    assert {each.flagged for each in batched} == {True, False}
    scores = [[list(each.scores.values()) for each in verdicts] for verdicts in (single, batched)]
    # Close, but from other arithmetic: the int8 graph has not simply scored them all.
    assert 0 < np.abs(np.subtract(*scores)).max() < 0.15


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_without_a_gpu_the_message_is_clear(scan, comments):
    assert "--device cuda needs a GPU" in scan(comments, "--device", "cuda", status=1).err
