"""Write a model's card from the run that made it. It holds no texts and no local paths."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from umbrage.bundle import ModelFolder
from umbrage.bundle.folder import CARD
from umbrage.data.checkup import counted
from umbrage.data.examples import Example, in_split, stack_targets
from umbrage.recipe.schema import Member, Recipe

_MARKUP = re.compile(r"[\\`*\[\]<>|&]")


def write_card(
    model: ModelFolder, recipe: Recipe, examples: Sequence[Example], sections: Sequence[str] = ()
) -> None:
    """`sections` are Markdown, such as scores. The recipe's own Markdown comes last."""
    parts = [
        f"# {as_text(recipe.name)}",
        recipe.description,
        _labels(model, in_split(examples, "train")),
        *sections,
        _training(model, recipe, examples),
        recipe.card.strip(),
    ]
    (model.path / CARD).write_text("\n\n".join(filter(None, parts)) + "\n", "utf-8")


def as_text(words: str) -> str:
    """Users' words, such as label names, in a form that Markdown does not act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header."""
    header, *body = (f"| {' | '.join(map(as_text, row))} |" for row in rows)
    return "\n".join([header, "|---" * (header.count(" | ") + 1) + "|", *body])


def _labels(model: ModelFolder, train: Sequence[Example]) -> str:
    tree, thresholds = model.manifest.task, model.manifest.thresholds
    counts = (stack_targets(train) >= 0.5).sum(0)
    columns = {
        "Label": tree.names,
        "Meaning": [tree.definitions.get(name, "") for name in tree.names],
        "Threshold": [str(thresholds.get(name, "")) for name in tree.names],
        "Training rows": [f"{count:,}" for count in counts],
    }
    rows = zip(*([title, *cells] for title, cells in columns.items() if any(cells)), strict=True)
    fine = f"\n\nThe class that means fine: {as_text(tree.negative)}." if tree.negative else ""
    return f"## Labels\n\n{markdown_table(rows)}{fine}"


def _training(model: ModelFolder, recipe: Recipe, examples: Sequence[Example]) -> str:
    splits = Counter(example.split for example in examples)
    languages = ", ".join(model.manifest.languages) or "not restricted"
    fitted = splits["dev"] and recipe.fit_thresholds
    lines = [
        f"Rows: {', '.join(f'{count:,} {split}' for split, count in splits.most_common())}.",
        f"Languages: {languages}.",
        *map(_member, recipe.members),
        f"Thresholds: {'fitted on the dev rows, after quantising' if fitted else 'not fitted'}.",
        f"Umbrage {version('umbrage')}, seed {recipe.seed}.",
    ]
    return "## Training\n\n" + "\n".join(f"- {line}" for line in lines)


def _member(member: Member) -> str:
    stages = "; then ".join(
        f"{'up to ' if stage.patience else ''}{counted(stage.epochs, 'epoch')} in batches of "
        f"{stage.batch_size}, learning rate {stage.learning_rate:.2g}"
        for stage in member.stages
    )
    encoder = as_text(Path(member.network.encoder).name)
    return f"Network `{member.name}`: from {encoder}; {stages}."
