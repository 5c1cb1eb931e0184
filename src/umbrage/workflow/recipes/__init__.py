"""Run a recipe as an experiment: corpora, members, selection, scores and submission."""
