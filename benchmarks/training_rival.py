"""The Hugging Face Trainer at its defaults: batches of 8, float32, dynamic padding, 3 epochs."""

import tempfile
import time

import numpy as np
import pandas as pd
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    set_seed,
)

from benchmarks.few_label_rivals import best_threshold

EPOCHS = 3


def train_and_predict(
    encoder: str, train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame
) -> tuple[float, np.ndarray]:
    """Rows a second, and its answers on `test` with a threshold tuned on `dev`."""
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=2)

    def encoded(table: pd.DataFrame) -> list[dict[str, object]]:
        rows = zip(table.text, table.label, strict=True)
        return [{**tokenizer(text, truncation=True), "labels": label} for text, label in rows]

    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(folder, disable_tqdm=True, dataloader_pin_memory=False)
        assert settings.num_train_epochs == EPOCHS
        trainer = Trainer(model, settings, train_dataset=encoded(train), processing_class=tokenizer)
        trainer.remove_callback(PrinterCallback)
        started = time.perf_counter()
        trainer.train()
        rate = EPOCHS * len(train) / (time.perf_counter() - started)
        on_dev, on_test = (
            trainer.predict(encoded(table)).predictions @ [-1, 1] for table in (dev, test)
        )
    return rate, on_test > best_threshold(on_dev, dev.label.to_numpy())
