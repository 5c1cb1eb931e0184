"""Write a model's card from the run that made it."""

from collections import Counter
from collections.abc import Sequence

from umbrage.bundle import ModelFolder
from umbrage.bundle.folder import CARD
from umbrage.data.examples import Example
from umbrage.recipe.schema import Recipe


def write_card(model: ModelFolder, recipe: Recipe, examples: Sequence[Example]) -> None:
    tree, thresholds = recipe.task, model.manifest.thresholds
    splits = Counter(example.split for example in examples)
    lines = [
        f"# {recipe.name}",
        "",
        recipe.description,
        "",
        "| Label | Meaning | Threshold |",
        "|---|---|---|",
        *(
            f"| `{name}` | {tree.definitions.get(name, '')} | {thresholds.get(name, '')} |"
            for name in tree.names
        ),
        "",
        f"Rows: {', '.join(f'{count:,} {split}' for split, count in sorted(splits.items()))}.",
    ]
    (model.path / CARD).write_text("\n".join(lines) + "\n", "utf-8")
