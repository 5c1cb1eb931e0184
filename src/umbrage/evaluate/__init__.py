"""Measure a model against labels, and choose its thresholds."""
