"""How well scores sit on Perspective's 50/50 scale, and what its callers' thresholds catch.

Labels are the corpora's own. No row here was trained on, but dev rows helped to fit the scale.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import umbrage
from benchmarks import common
from umbrage.evaluate.metrics import calibration_error
from umbrage.serve.perspective.attributes import Attributes
from umbrage.serve.ranking import Ranking

LINES = (0.8, 0.9)


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--model", type=Path)
    arguments.add_argument("--rows", type=int, default=4000, help="at most, in each sample")
    options = arguments.parse_args()
    detector = umbrage.load(options.model)
    attributes = Attributes(detector, Ranking(detector))
    dev, edos = common.open_corpora(options.data, "dev"), common.edos(options.data, "test")
    samples = {
        ("TOXICITY", "Jigsaw, dev"): (dev, dev.toxicity[dev.source == "jigsaw"]),
        ("TOXICITY", "open corpora with hate, dev"): (dev, dev.toxicity),
        ("IDENTITY_ATTACK", "open corpora, dev"): (dev, dev.hate),
        ("SEXISM", "EDOS, test"): (edos, edos.label_sexist == "sexist"),
    }
    rows = []
    for (attribute, source), (table, labels) in samples.items():
        sample = half_and_half(labels.dropna().astype(bool), options.rows)
        verdicts = list(detector.check_many(table.text[sample.index], "en"))
        label, truth = attributes.label(attribute), sample.to_numpy()
        own = np.array([verdict.scores[label] for verdict in verdicts])
        mapped = np.array([attributes.score(verdict, label) for verdict in verdicts])
        errors = (f"{calibration_error(truth, scores):.3f}" for scores in (own, mapped))
        caught = (
            f"{(mapped[truth] > line).mean():.0%} / {(mapped[~truth] > line).mean():.1%}"
            for line in LINES
        )
        rows.append((attribute, source, len(sample), *errors, *caught))
    header = ["Attribute", "Sample", "Rows", "Calibration error, our scale", "On Perspective's"]
    header += [f"Over {line}: abusive / fine" for line in LINES]
    common.print_table("Perspective's scale, on 50/50 samples", header, rows)

    verdicts = list(detector.check_many(common.ordinary_comments(options.data)[: options.rows]))
    rows = []
    for attribute in (
        "TOXICITY",
        "SEVERE_TOXICITY",
        "IDENTITY_ATTACK",
        "INSULT",
        "PROFANITY",
        "THREAT",
    ):
        label = attributes.label(attribute)
        scores = np.array([attributes.score(verdict, label) for verdict in verdicts])
        given = np.mean([label in verdict.labels for verdict in verdicts])
        rows.append(
            (attribute, f"{given:.1%}", *(f"{(scores > line).mean():.1%}" for line in LINES))
        )
    header = ["Attribute", "Given our label", *(f"Over {line}" for line in LINES)]
    common.print_table(f"{len(verdicts):,} ordinary Reddit comments", header, rows)


def half_and_half(labels: pd.Series, most: int) -> pd.Series:
    each = min(labels.value_counts().min(), most // 2)
    return labels.groupby(labels).sample(each, random_state=0)


if __name__ == "__main__":
    main()
