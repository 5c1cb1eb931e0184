"""Labelled examples: corpora, splits, sampling and augmentation."""
