"""The detectors that Umbrage is timed against, each as fast as we could make it run."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from umbrage.detect.workers import available_cores
from umbrage.runtime.session import onnxruntime

TOXIC_BERT = "unitary/toxic-bert"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = Path.home() / ".cache" / "umbrage-benchmarks"
Run = Callable[[Sequence[str]], object]
Setups = Iterator[tuple[str, Run]]

logging.set_verbosity_error()
logging.disable_progress_bar()


def detoxify() -> Callable[[Sequence[str]], np.ndarray]:
    """toxic-bert as Detoxify is used: PyTorch, float32, batches of 32 in file order."""
    tokenizer = AutoTokenizer.from_pretrained(TOXIC_BERT)
    model = AutoModelForSequenceClassification.from_pretrained(TOXIC_BERT).eval()

    @torch.inference_mode()
    def run(texts: Sequence[str]) -> np.ndarray:
        batches = (
            tokenizer(list(texts[at : at + 32]), padding=True, truncation=True, return_tensors="pt")
            for at in range(0, len(texts), 32)
        )
        return torch.cat([model(**batch).logits.sigmoid() for batch in batches]).numpy()

    return run


def on_onnx_runtime(name: str) -> Setups:
    """A stock `quantize_dynamic` export, in each way of spreading it over the cores."""
    cores = available_cores()
    for disabled in ([], ["SkipLayerNormFusion"]):
        for threads, batch in ((cores, 32), (1, 8), (1, 1)):
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            session = onnxruntime.InferenceSession(
                _int8_export(name), options, disabled_optimizers=disabled
            )
            setup = f"batches of {batch}, {threads} thread(s) each" + ", unfused norm" * len(
                disabled
            )
            yield (
                setup,
                _batched(name, batch, cores // threads, lambda feed, s=session: s.run(None, feed)),
            )


def on_openvino(name: str) -> Setups:
    """The same int8 export, with one stream for each core."""
    # With this module missing, OpenVINO falls back on a stub that sends nothing.
    sys.modules["openvino_telemetry"] = None
    import openvino

    cores = available_cores()
    settings = {"PERFORMANCE_HINT": "THROUGHPUT", "NUM_STREAMS": cores}
    compiled = openvino.Core().compile_model(_int8_export(name), "CPU", settings)
    requests = [compiled.create_infer_request() for _ in range(cores)]

    def infer(feed: dict[str, np.ndarray]) -> object:
        request = requests.pop()
        try:
            return request.infer(feed)
        finally:
            requests.append(request)

    for batch in (1, 8, 32):
        yield f"batches of {batch}", _batched(name, batch, cores, infer)


def profanity_check() -> Setups:
    """A linear model on word counts: the fast and crude end."""
    from profanity_check import predict_prob

    yield "one call", predict_prob


def _batched(name: str, size: int, workers: int, infer: Callable[..., object]) -> Run:
    os.environ["TOKENIZERS_PARALLELISM"] = "true"
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)

    def score(rows: list[list[int]]) -> object:
        ids = np.zeros((len(rows), len(rows[-1])), dtype=np.int64)
        for line, row in zip(ids, rows, strict=True):
            line[: len(row)] = row
        return infer({"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64)})

    def run(texts: Sequence[str]) -> object:
        rows = sorted((each.ids for each in tokenizer.encode_batch_fast(list(texts))), key=len)
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(score, (rows[at : at + size] for at in range(0, len(rows), size))))

    return run


def _int8_export(name: str) -> Path:
    from onnxruntime.quantization import quantize_dynamic

    quantised = CACHE / f"{name.rpartition('/')[2]}.int8.onnx"
    if quantised.exists():
        return quantised
    CACHE.mkdir(parents=True, exist_ok=True)
    model = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation="eager")
    names = ["input_ids", "attention_mask"]
    exported = CACHE / "float.onnx"
    torch.onnx.export(
        model.eval(),
        (torch.ones(2, 8, dtype=torch.int64), torch.tensor([[1] * 8, [1] * 7 + [0]])),
        exported,
        input_names=names,
        dynamic_axes={input_: {0: "texts", 1: "tokens"} for input_ in names},
        opset_version=17,
        dynamo=False,
    )
    quantize_dynamic(exported, quantised)
    exported.unlink()
    return quantised
