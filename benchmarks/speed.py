"""Posts per second beside the peers, and the time from process start to a first verdict."""

import statistics
import sys
import time
from collections.abc import Sequence

import umbrage
from benchmarks import common, peers

_TOXIC_BERT_START = f"""
from transformers import AutoModelForSequenceClassification as Model, AutoTokenizer
tokens = AutoTokenizer.from_pretrained("{peers.TOXIC_BERT}", local_files_only=True)
model = Model.from_pretrained("{peers.TOXIC_BERT}", local_files_only=True)
model(**tokens("you are an idiot", return_tensors="pt"))
"""


def rate(run: peers.Run, texts: Sequence[str]) -> float:
    started = time.perf_counter()
    run(texts)
    return len(texts) / (time.perf_counter() - started)


def fastest(setups: peers.Setups, trial: Sequence[str]) -> tuple[str, peers.Run]:
    """Tune a peer on other texts than those it is timed on."""

    def warm_rate(setup: tuple[str, peers.Run]) -> float:
        setup[1](trial[:16])
        return rate(setup[1], trial)

    return max(setups, key=warm_rate)


def umbrage_rate(texts: Sequence[str]) -> float:
    """A new detector each time, so that it remembers no words from an earlier round."""
    detector = umbrage.load()
    detector.check("Dies lädt die Spracherkennung, bevor die Uhr läuft.")
    return rate(lambda batch: list(detector.check_many(batch)), texts)


def compare(title: str, texts: list[str], trial: list[str], rounds: int) -> None:
    # The slow peers are timed on a sample, taken evenly so that its lengths are typical.
    contenders = [
        ("toxic-bert, PyTorch", "as Detoxify runs it", peers.detoxify(), 25),
        (
            "toxic-bert, int8, ONNX Runtime",
            *fastest(peers.on_onnx_runtime(peers.TOXIC_BERT), trial[:96]),
            10,
        ),
        ("MiniLM-L6, int8, ONNX Runtime", *fastest(peers.on_onnx_runtime(peers.MINILM), trial), 1),
        ("MiniLM-L6, int8, OpenVINO", *fastest(peers.on_openvino(peers.MINILM, trial), trial), 1),
        ("alt-profanity-check", *fastest(peers.profanity_check(), trial), 1),
    ]
    timings = [
        [umbrage_rate(texts), *(rate(run, texts[::step]) for _, _, run, step in contenders)]
        for _ in range(rounds)
    ]
    ours, *theirs = map(statistics.median, zip(*timings, strict=True))
    rows = [
        (name, setup, f"{speed:,.0f}", f"{ours / speed:.2f}x")
        for (name, setup, _, _), speed in zip(contenders, theirs, strict=True)
    ]
    header = ("Detector", "Fastest set-up", "Posts/s", "Umbrage is")
    common.print_table(title, header, [("**Umbrage**", "`check_many`", f"{ours:,.0f}", ""), *rows])


def start_up(rounds: int) -> None:
    commands = (
        [*common.UMBRAGE, "check", "you are an idiot"],
        [sys.executable, "-c", _TOXIC_BERT_START],
    )
    ours, theirs = (
        statistics.median(common.measure(command).seconds for _ in range(rounds))
        for command in commands
    )
    common.print_table(
        "Process start to first verdict",
        ("Umbrage", "toxic-bert", "Ratio"),
        [(f"{ours:.2f} s", f"{theirs:.2f} s", f"1/{theirs / ours:.1f}")],
    )


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the median round is reported")
    arguments = parser.parse_args()
    data, rounds = arguments.data, arguments.rounds
    common.print_machine()
    posts = common.edos(data, "test").text.tolist()
    compare("EDOS test posts", posts, common.edos(data, "dev").text.tolist()[:600], rounds)
    trial = common.ordinary_comments(data, "train")[:800]
    compare("Ordinary comments (GoEmotions dev)", common.ordinary_comments(data), trial, rounds)
    start_up(rounds)


if __name__ == "__main__":
    main()
