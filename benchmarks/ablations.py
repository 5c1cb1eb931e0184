"""Each paper's main idea, with and without, on one small encoder.

Members and predictions are cached, so what a recipe's own run has trained is not trained again.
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


_EDOS_B_AND_C = 'measures=[{name="EDOS B"}, {name="EDOS C", depth=2}]'
_PLAIN = "loss.name=cross_entropy"
_COPIES = 'samplers=[{name="fill_gap", gap=2400}, {name="undersample"}]'
ABLATIONS = {
    # An oversampled epoch is three times as long.
    "oversampling": [
        Arm("without", "ablimet-en", "main", ("samplers=[]", "epochs=6")),
        Arm("with", "ablimet-en", "main"),
    ],
    "hierarchical": [
        Arm("without", "qcon-c", "gold", (_EDOS_B_AND_C, _PLAIN)),
        Arm("with", "qcon-c", "gold", (_EDOS_B_AND_C,)),
    ],
    "silver": [
        Arm("without", "qcon-c", "gold", (_EDOS_B_AND_C,)),
        Arm("with", "qcon-c", "C", (_EDOS_B_AND_C,)),
    ],
    "focal": [
        Arm("without", "just-one-c", "roberta", (_PLAIN,)),
        Arm("with", "just-one-c", "roberta"),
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
        f'ensemble.members=["{arm.member}"]',
        *("ensemble.weights=[]", "selection=all", "submit_with_dev_positives=false"),
        *arm.changes,
    ]
    profiles = [options.profile, *(["unhealthy"] if arm.recipe == "aliedalat-1" else [])]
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
    arguments.add_argument("--profile", default="quick")
    arguments.add_argument("--seeds", type=int, default=1)
    arguments.add_argument("--cache", type=Path, default=default_folder())
    options = arguments.parse_args()
    print_machine()
    for name in options.only or ABLATIONS:
        rows = [row for arm in ABLATIONS[name] for row in measure(arm, options)]
        print_table(name.capitalize(), ["", "F1 of", "Dev", "Test"], rows)


if __name__ == "__main__":
    main()
