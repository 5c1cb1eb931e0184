"""The half-precision batches of `--device cuda`, against the CPU's decisions on EDOS test."""

import time
from functools import partial

from benchmarks import common
from umbrage import Verdict
from umbrage.detect import Detector
from umbrage.train.inference import load_batch_scorer

DECISIONS = {
    "flagged or not": lambda verdict: verdict.flagged,
    "every top-level label": lambda verdict: [name for name in verdict.labels if "/" not in name],
    "sub-labels too": lambda verdict: verdict.labels,
}


def judge(detector: Detector, texts: list[str], name: str) -> list[Verdict]:
    started = time.perf_counter()
    verdicts = list(detector.check_many(texts, "en"))
    print(f"{name}: {len(texts) / (time.perf_counter() - started):,.0f} posts/s")
    return verdicts


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--device", default="cuda", help="cpu runs the same code with no GPU")
    parser.add_argument("--rows", type=int, default=4000)
    arguments = parser.parse_args()
    texts = common.edos(arguments.data, "test").text.tolist()[: arguments.rows]
    common.print_machine()
    single = judge(Detector(), texts, "int8 on the CPU")
    on_device = Detector(scorer=partial(load_batch_scorer, device=arguments.device))
    batched = judge(on_device, texts, f"float16 on {arguments.device}")
    pairs = list(zip(single, batched, strict=True))
    common.print_table(
        f"Agreement on {len(texts):,} EDOS test posts (target: 99.5%)",
        ["decision", "the same"],
        [
            [name, f"{sum(decide(one) == decide(other) for one, other in pairs) / len(pairs):.2%}"]
            for name, decide in DECISIONS.items()
        ],
    )


if __name__ == "__main__":
    main()
