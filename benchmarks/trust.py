"""Reasons, disguises, buried abuse and the language guard, on corpus texts.

`umbrage audit` tries the same things on short lists of our own.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import mean

import pandas as pd

import umbrage
from benchmarks import common
from umbrage.detect import Detector
from umbrage.evaluate.audit.disguises import DISGUISES, disguise

Figures = Iterator[tuple[str, str]]


def flagged_share(detector: Detector, texts: Sequence[str]) -> float:
    return mean(bool(verdict.flagged) for verdict in detector.check_many(texts))


def seconds(work: Callable[[str], object], texts: Sequence[str]) -> float:
    started = time.perf_counter()
    for text in texts:
        work(text)
    return time.perf_counter() - started


def reasons(detector: Detector, file: Path) -> Figures:
    posts = pd.read_csv(file)
    random = Random(0)
    f1s, without_marked, without_random, whole = [], [], [], []
    for text, indices in zip(posts.text, posts.spans, strict=True):
        marked = {at for span in detector.explain(text) for at in range(span.start, span.end)}
        truth = set(json.loads(indices))
        f1s.append(2 * len(marked & truth) / (len(marked) + len(truth)) if marked or truth else 1)
        if marked:
            kept = "".join(letter for at, letter in enumerate(text) if at not in marked).split()
            words = text.split()
            others = [
                words[at]
                for at in sorted(random.sample(range(len(words)), min(len(words), len(kept))))
            ]
            for scores, version in (
                (whole, words),
                (without_marked, kept),
                (without_random, others),
            ):
                scores.append(detector.check(" ".join(version)).scores["toxicity"])
    yield f"Character F1 of the marked words ({file.name})", f"{mean(f1s):.3f}"
    yield (
        "Mean `toxicity`: whole / without the marked words / without as many random ones",
        f"{mean(whole):.2f} / {mean(without_marked):.2f} / {mean(without_random):.2f}",
    )
    cost = seconds(detector.explain, posts.text) / seconds(detector.check, posts.text)
    yield "Time of `explain`, against `check`", f"{cost:.1f}x"


def disguises(detector: Detector, abusive: list[str], harmless: list[str]) -> Figures:
    for name in DISGUISES:
        kept, raised = (
            flagged_share(detector, [disguise(name, text) for text in texts])
            for texts in (abusive, harmless)
        )
        yield f"{name}: flagged stay flagged / harmless become so", f"{kept:.1%} / {raised:.1%}"


def long_texts(detector: Detector, abusive: list[str], harmless: list[str]) -> Figures:
    random = Random(0)

    def prose(words: int, inside: str = "") -> str:
        sentences: list[str] = []
        while sum(len(sentence.split()) for sentence in sentences) < words:
            sentences.append(random.choice(harmless))
        sentences.insert(random.randint(0, len(sentences)), inside)
        return " ".join(sentences)

    buried = flagged_share(detector, [prose(300, text) for text in abusive[:200]])
    yield "Flagged texts that stay flagged inside 300 harmless words", f"{buried:.1%}"
    alarms = flagged_share(detector, [prose(2000) for _ in range(60)])
    yield "Harmless 2,000-word texts flagged", f"{alarms:.1%}"


def languages(detector: Detector, data: Path, english: list[str]) -> Figures:
    lines = (data / "ltedi2022" / "tam_3_dev.tsv").read_text("utf-8").splitlines()[1:]
    tamil = [max(line.split("\t"), key=lambda cell: len(cell.encode())) for line in lines]
    for name, texts in (("Ordinary English comments", english), ("Tamil comments", tamil)):
        share = mean(each.status == "unsupported_language" for each in detector.check_many(texts))
        yield f"{name} called an unsupported language", f"{share:.2%}"


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    data, detector = arguments.data, umbrage.load(arguments.model)

    dev = common.open_corpora(data, "dev")
    labelled = dev.text[(dev[["hate", "toxicity", "sexism"]] == 1).any(axis="columns")]
    candidates = labelled[labelled.str.len() < 200].sample(500, random_state=0)
    ordinary = common.ordinary_comments(data)
    abusive = [text for text in candidates if detector.check(text).flagged]
    harmless = [text for text in ordinary if detector.check(text).flagged is False]
    spans = (
        data / "toxic_spans" / ("tsd_test.csv" if arguments.split == "test" else "tsd_trial.csv")
    )
    rows = [
        *reasons(detector, spans),
        *disguises(detector, abusive, harmless[:600]),
        *long_texts(detector, abusive, harmless),
        *languages(detector, data, ordinary),
    ]
    common.print_table("Reasons, disguises, long texts and languages", ("Measure", "Result"), rows)


if __name__ == "__main__":
    main()
