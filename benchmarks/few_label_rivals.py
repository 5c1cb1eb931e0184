"""Logistic regression on TF-IDF and on frozen MiniLM embeddings, tuned by cross-validation."""

import shelve
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from transformers import AutoModel, AutoTokenizer, logging

from benchmarks.accuracy import macro_f1

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
logging.disable_progress_bar()
logging.set_verbosity_error()


def tf_idf(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(train.text)
    return _predict(words.transform(train.text), train, words.transform(test.text))


def frozen_minilm(train: pd.DataFrame, test: pd.DataFrame, cache: Path) -> np.ndarray:
    return _predict(embed(train.text, cache), train, embed(test.text, cache))


def embed(texts: Sequence[str], cache: Path) -> np.ndarray:
    """As sentence-transformers does: the mean token, at unit length."""
    with shelve.open(cache / "embeddings") as known, torch.no_grad():
        if missing := sorted({text for text in texts if text not in known}, key=len):
            tokenizer, encoder = (
                AutoTokenizer.from_pretrained(MINILM),
                AutoModel.from_pretrained(MINILM),
            )
        for start in range(0, len(missing), 32):
            chunk = missing[start : start + 32]
            batch = tokenizer(
                chunk, padding=True, truncation=True, max_length=256, return_tensors="pt"
            )
            sums = (encoder(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
            known.update(zip(chunk, torch.nn.functional.normalize(sums).numpy(), strict=True))
        return np.stack([known[text] for text in texts])


def best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """For macro-F1."""
    candidates = np.quantile(scores, np.linspace(0.5, 0.995, 100))
    return max(candidates, key=lambda line: macro_f1(truth, scores > line))


def _predict(features: np.ndarray, train: pd.DataFrame, unseen: np.ndarray) -> np.ndarray:
    """All the rows train it. Five folds of them choose the penalty and the threshold."""
    truth = train.label.to_numpy()
    models = [LogisticRegression(C=c, class_weight="balanced", max_iter=1000) for c in (0.1, 1, 10)]
    with warnings.catch_warnings(action="ignore"):
        folds = list(StratifiedGroupKFold(5).split(features, truth, train.group))
        scores = [
            cross_val_predict(model, features, truth, cv=folds, method="predict_proba")[:, 1]
            for model in models
        ]
    best = int(np.argmax([average_precision_score(truth, each) for each in scores]))
    chances = models[best].fit(features, truth).predict_proba(unseen)[:, 1]
    return chances > best_threshold(scores[best], truth)
