"""Each paper's main idea, with and without, on one small encoder.

The whole table takes hours on two cores. Members and predictions are cached, so a rerun, or a
run with more seeds, trains only what is new.
"""

import tempfile
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import parser, print_machine, print_table
from umbrage.workflow.progress import unwatched
from umbrage.workflow.recipes.cache import Cache, default_folder
from umbrage.workflow.recipes.experiment import run_experiment
from umbrage.workflow.recipes.preparing import prepare
from umbrage.workflow.recipes.trial import SYSTEM


@dataclass(frozen=True)
class Arm:
    title: str
    recipe: str
    member: str
    changes: tuple[str, ...] = ()
    length: int = 1
    """Its epochs, as a multiple of `--epochs`: more where an epoch is short."""


_EDOS_B_AND_C = 'measures=[{name="EDOS B"}, {name="EDOS C", depth=2}]'
_PLAIN = "loss.name=cross_entropy"
_COPIES = 'samplers=[{name="fill_gap", gap=2400}, {name="undersample"}]'
ABLATIONS = {
    "oversampling": [
        Arm("without", "ablimet-en", "main", ("samplers=[]",), length=3),
        Arm("with", "ablimet-en", "main"),
    ],
    "hierarchical": [
        Arm("without", "qcon-c", "gold", (_EDOS_B_AND_C, _PLAIN), length=3),
        Arm("with", "qcon-c", "gold", (_EDOS_B_AND_C,), length=3),
    ],
    "silver": [
        Arm("without", "qcon-c", "gold", (_EDOS_B_AND_C,), length=3),
        Arm("with", "qcon-c", "C", (_EDOS_B_AND_C,), length=3),
    ],
    "focal": [
        Arm("without", "just-one-c", "roberta", (_PLAIN,), length=3),
        Arm("with", "just-one-c", "roberta", length=3),
    ],
    "augmentation": [
        Arm("no balancing", "aliedalat-1", "mpnet", ("samplers=[]",)),
        Arm(
            "class weight 4",
            "aliedalat-1",
            "mpnet",
            ("samplers=[]", "loss.class_weights.patronising=4"),
        ),
        Arm("plain copies", "aliedalat-1", "mpnet", (_COPIES,)),
        Arm("synonyms and neighbours", "aliedalat-1", "mpnet"),
        Arm("the BiGRU member", "aliedalat-1", "bigru"),
    ],
}


def measure(arm: Arm, options: Namespace) -> list[list[str]]:
    changes = [
        f"encoder={options.encoder}",
        f"epochs={options.epochs * arm.length}",
        f'ensemble.members=["{arm.member}"]',
        *("ensemble.weights=[]", "selection=all", "submit_with_dev_positives=false"),
        *("learning_rate=8e-5", "batch_size=32", *arm.changes),
    ]
    profiles = ["cpu", "unhealthy"] if arm.recipe == "aliedalat-1" else ["cpu"]
    prepared = prepare(arm.recipe, options.data, profiles, changes, say=lambda _: None)
    with tempfile.TemporaryDirectory() as folder:
        output, cache = Path(folder) / "model", Cache(options.cache, unwatched)
        figures = run_experiment(prepared.recipe, prepared.examples, output, cache, options.seeds)
    cells: dict[str, list[str]] = {}
    for figure in figures:
        if figure.system == SYSTEM:
            cells.setdefault(figure.measure, []).append(str(figure))
    return [[arm.title, name, *each] for name, each in cells.items()]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=ABLATIONS, action="append")
    arguments.add_argument("--epochs", type=int, default=2)
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    arguments.add_argument("--cache", type=Path, default=default_folder())
    options = arguments.parse_args()
    print_machine()
    for name in options.only or ABLATIONS:
        rows = [row for arm in ABLATIONS[name] for row in measure(arm, options)]
        print_table(name.capitalize(), ["", "F1 of", "Dev", "Test"], rows)


if __name__ == "__main__":
    main()
