"""An evaluation as a page that a moderator can read."""

import math
import os
from pathlib import Path

from umbrage.evaluate import details
from umbrage.evaluate.evaluation import Evaluation
from umbrage.evaluate.result import ClassResult
from umbrage.report.page import write_page


def write_evaluation(evaluation: Evaluation, path: str | os.PathLike[str]) -> None:
    sheet = evaluation.sheets[0]
    texts = [example.text for example in evaluation.file.examples]
    labels = []
    for at, question in enumerate(sheet.labels):
        # The class that means "fine" may come before the labels.
        figures = [result.classes[at - len(sheet.labels)] for result in evaluation.results]
        series = [
            (result.model, details.curve(each.labels[at]), _point(own))
            for result, each, own in zip(
                evaluation.results, evaluation.sheets, figures, strict=True
            )
        ]
        if question.model_labels and figures[0].support:
            labels.append((figures[0], series, details.outcomes(question)))
    write_page(
        Path(path),
        "evaluation.html",
        evaluation=evaluation,
        file_name=Path(evaluation.file.name).name,
        texts=texts,
        labels=labels,
        mistakes=details.mistakes(sheet),
        doubtful=details.doubtful_labels(sheet),
        conflicts=details.conflicts(sheet, texts),
    )


def _point(figures: ClassResult) -> tuple[float, float] | None:
    """Where the model stands on its curve. One that flags nothing has no precision."""
    precision = figures.precision.value
    return None if math.isnan(precision) else (figures.recall.value, precision)
