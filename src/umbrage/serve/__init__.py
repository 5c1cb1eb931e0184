"""The HTTP server: our API, the Perspective API, and the review page."""
