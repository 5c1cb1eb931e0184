"""The detectors that Umbrage is timed against, each in every set-up that might be its fastest."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from umbrage.detect.workers import available_cores
from umbrage.runtime.session import onnxruntime

TOXIC_BERT = "unitary/toxic-bert"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = Path.home() / ".cache" / "umbrage-benchmarks"
Feed = dict[str, np.ndarray]
Run = Callable[[Sequence[str]], np.ndarray]
"""Each text's score for toxicity. MiniLM's head is untrained, so its scores mean nothing."""
Setups = Iterator[tuple[str, Run]]

logging.set_verbosity_error()
logging.disable_progress_bar()
# Without this module, OpenVINO and NNCF fall back on stubs that send nothing.
sys.modules["openvino_telemetry"] = None


def detoxify() -> Setups:
    """toxic-bert as Detoxify is used: PyTorch, float32, batches of 32 in file order."""
    tokenizer = AutoTokenizer.from_pretrained(TOXIC_BERT)
    model = AutoModelForSequenceClassification.from_pretrained(TOXIC_BERT).eval()

    @torch.inference_mode()
    def run(texts: Sequence[str]) -> np.ndarray:
        batches = (
            tokenizer(list(texts[at : at + 32]), padding=True, truncation=True, return_tensors="pt")
            for at in range(0, len(texts), 32)
        )
        return torch.cat([model(**batch).logits[:, 0].sigmoid() for batch in batches]).numpy()

    yield "as Detoxify runs it", run


def stock(name: str) -> Setups:
    """A `quantize_dynamic` export, with nothing tuned."""
    session = onnxruntime.InferenceSession(_int8_export(name))
    run = _batched(name, 32, 1, partial(session.run, None))
    yield "default options, length-sorted batches of 32", run


def on_onnx_runtime(name: str) -> Setups:
    """The stock export, by threads and batch size, and with the setting that helps Umbrage."""
    quantised = _int8_export(name)
    cores = available_cores()
    for note, disabled in (("", []), (", norm unfused", ["SkipLayerNormFusion"])):
        for threads, size in ((cores, 32), (1, 8), (1, 1)):
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            session = onnxruntime.InferenceSession(quantised, options, disabled_optimizers=disabled)
            run = _batched(name, size, cores // threads, partial(session.run, None))
            yield f"batches of {size} on {threads} thread(s){note}", run


def on_openvino(name: str, sample: Sequence[str]) -> Setups:
    """Static int8 from NNCF, calibrated on `sample`, with one stream for each core."""
    import nncf
    import openvino

    core, cores = openvino.Core(), available_cores()
    quantised = _float_export(name).with_suffix(".xml")
    if not quantised.exists():
        feeds = nncf.Dataset([_feed([row]) for row in _rows(name, sample[:100])])
        model = core.read_model(_float_export(name))
        model = nncf.quantize(model, feeds, model_type=nncf.ModelType.TRANSFORMER)
        openvino.save_model(model, quantised)
    settings = {"PERFORMANCE_HINT": "THROUGHPUT", "NUM_STREAMS": cores}
    compiled = core.compile_model(quantised, "CPU", settings)
    idle = [compiled.create_infer_request() for _ in range(cores)]

    def infer(feed: Feed) -> Sequence:
        request = idle.pop()
        result = request.infer(feed)
        idle.append(request)
        return result

    for size in (1, 8, 32):
        yield f"batches of {size}", _batched(name, size, cores, infer)


def profanity_check() -> Setups:
    """A linear model on word counts: the fast and crude end."""
    from profanity_check import predict_prob

    yield "one call", predict_prob


def _batched(name: str, size: int, workers: int, infer: Callable[[Feed], Sequence]) -> Run:
    def run(texts: Sequence[str]) -> np.ndarray:
        rows = _rows(name, texts)
        order = np.argsort([len(row) for row in rows])
        batches = (order[start : start + size] for start in range(0, len(rows), size))
        feeds = (_feed([rows[at] for at in batch]) for batch in batches)
        with ThreadPoolExecutor(workers) as pool:
            logits = np.concatenate([outputs[0][:, 0] for outputs in pool.map(infer, feeds)])
        return expit(logits[order.argsort()])

    return run


def _rows(name: str, texts: Sequence[str]) -> list[list[int]]:
    return [encoding.ids for encoding in _tokenizer(name).encode_batch_fast(list(texts))]


def _feed(rows: list[list[int]]) -> Feed:
    ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
    for line, row in zip(ids, rows, strict=True):
        line[: len(row)] = row
    return {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64)}


@cache
def _tokenizer(name: str) -> Tokenizer:
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)
    return tokenizer


def _int8_export(name: str) -> Path:
    from onnxruntime.quantization import quantize_dynamic

    quantised = _float_export(name).with_suffix(".int8.onnx")
    if not quantised.exists():
        quantize_dynamic(_float_export(name), quantised)
    return quantised


def _float_export(name: str) -> Path:
    exported = CACHE / f"{name.rpartition('/')[2]}.onnx"
    if not exported.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        model = AutoModelForSequenceClassification.from_pretrained(
            name, attn_implementation="eager"
        )
        feed = _feed([[1] * 8, [1] * 7])
        torch.onnx.export(
            model.eval(),
            tuple(map(torch.from_numpy, feed.values())),
            exported,
            input_names=list(feed),
            dynamic_axes={key: {0: "texts", 1: "tokens"} for key in feed},
            opset_version=17,
            dynamo=False,
        )
    return exported
