"""The Perspective API, as its clients use it."""
