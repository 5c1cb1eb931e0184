"""Whole jobs: from a recipe and its data to a finished model folder."""
