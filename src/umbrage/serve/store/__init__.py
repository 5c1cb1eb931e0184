"""Uploads, the review queue and decisions, in one SQLite file."""
