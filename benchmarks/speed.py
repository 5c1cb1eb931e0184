"""Posts per second and accuracy beside the peers, and the time to a first verdict."""

import sys
from collections.abc import Sequence
from statistics import median

import umbrage
from benchmarks import common, peers
from benchmarks.accuracy import macro_f1
from benchmarks.in_python import FOREIGN
from benchmarks.part import Row, Setting, Tables
from benchmarks.usage import UMBRAGE, measure, timed

PYTORCH, INT8, LINEAR = "toxic-bert, PyTorch", "toxic-bert, int8", "alt-profanity-check"
# Each one's set-up, and the step at which it samples the texts: evenly, so lengths are typical.
Contenders = dict[str, tuple[str, peers.Run, int]]
_ROUNDS = 3
_TOXIC_BERT_START = f"""
from transformers import AutoModelForSequenceClassification as Model, AutoTokenizer
tokens = AutoTokenizer.from_pretrained("{peers.TOXIC_BERT}", local_files_only=True)
model = Model.from_pretrained("{peers.TOXIC_BERT}", local_files_only=True)
model(**tokens("you are an idiot", return_tensors="pt"))
"""


def beside_peers(setting: Setting) -> Tables:
    rounds, dev = setting.count(_ROUNDS), common.edos(setting.data, "dev").text.tolist()
    test = common.edos(setting.data, "test").head(setting.count(4000, 100))
    posts, sexist = test.text.tolist(), test.label_sexist == "sexist"
    contenders = tuned(dev[: setting.count(400, 16)], dev)
    found = accuracy(contenders, posts, sexist)
    rows = [row | found.get(row["Detector"], {}) for row in race(contenders, posts, rounds)]
    yield f"{len(posts):,} EDOS test posts (macro-F1: sexist or not)", rows

    comments = common.ordinary_comments(setting.data)[: len(posts)]
    trial = common.ordinary_comments(setting.data, "train")[: setting.count(400, 16)]
    yield "Ordinary comments (GoEmotions dev)", race(tuned(trial, dev), comments, rounds)


def start_up(setting: Setting) -> Tables:
    commands = {
        "umbrage check": [*UMBRAGE, "check", "you are an idiot"],
        "toxic-bert": [sys.executable, "-c", _TOXIC_BERT_START],
    }
    rows = []
    for name, command in commands.items():
        seconds, peaks = zip(
            *(measure(command) for _ in range(setting.count(_ROUNDS))), strict=True
        )
        rows.append({"Detector": name, "Seconds": median(seconds), "Peak MB": max(peaks)})
    rows[0]["Times as fast"] = rows[1]["Seconds"] / rows[0]["Seconds"]
    yield "Process start to first verdict (target: 8 times as fast)", rows


def tuned(trial: list[str], calibration: list[str]) -> Contenders:
    """Each peer in its fastest set-up, found on other texts than those it is timed on."""
    setups = {
        PYTORCH: (peers.detoxify(), 40),
        INT8: (peers.on_onnx_runtime(peers.TOXIC_BERT), 10),
        "MiniLM-L6, int8, ONNX Runtime, stock": (peers.stock(peers.MINILM), 2),
        "MiniLM-L6, int8, ONNX Runtime, tuned": (peers.on_onnx_runtime(peers.MINILM), 2),
        "MiniLM-L6, int8, OpenVINO": (peers.on_openvino(peers.MINILM, calibration), 2),
        LINEAR: (peers.profanity_check(), 1),
    }
    return {
        name: (*fastest(each, trial[:: max(1, step // 2)]), step)
        for name, (each, step) in setups.items()
    }


def fastest(setups: peers.Setups, trial: Sequence[str]) -> tuple[str, peers.Run]:
    def warm_rate(setup: tuple[str, peers.Run]) -> float:
        setup[1](trial[:8])
        return rate(setup[1], trial)

    return max(setups, key=warm_rate)


def race(contenders: Contenders, texts: list[str], rounds: int) -> list[Row]:
    """The median round of each."""
    timings = [
        [umbrage_rate(texts), *(rate(run, texts[::step]) for _, run, step in contenders.values())]
        for _ in range(rounds)
    ]
    ours, *theirs = map(median, zip(*timings, strict=True))
    return [{"Detector": "Umbrage", "Set-up": "check_many", "Posts/s": ours}] + [
        {"Detector": name, "Set-up": setup, "Posts/s": speed, "Umbrage is": ours / speed}
        for (name, (setup, _, _)), speed in zip(contenders.items(), theirs, strict=True)
    ]


def accuracy(contenders: Contenders, posts: list[str], sexist: Sequence[bool]) -> dict[str, Row]:
    """No threshold is tuned here. MiniLM is an untrained encoder, so it has no accuracy."""
    ours = ["sexism" in verdict.labels for verdict in umbrage.load().check_many(posts)]
    toxic, profane = (contenders[name][1](posts) >= 0.5 for name in (INT8, LINEAR))
    answers = {
        "Umbrage": (ours, "its sexism label"),
        PYTORCH: (toxic, "the int8 answers, reused"),
        INT8: (toxic, "toxicity of 0.5 or more"),
        LINEAR: (profane, "a score of 0.5 or more"),
    }
    return {
        name: {"Macro-F1": macro_f1(sexist, said), "Judged by": rule}
        for name, (said, rule) in answers.items()
    }


def rate(run: peers.Run, texts: Sequence[str]) -> float:
    return len(texts) / timed(run, texts)


def umbrage_rate(texts: Sequence[str]) -> float:
    """A new detector each time, so that it remembers no words from an earlier round."""
    detector = umbrage.load()
    detector.check(FOREIGN)
    return len(texts) / timed(list, detector.check_many(texts))
