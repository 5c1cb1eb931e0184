"""Self-contained HTML pages: one file each, with no scripts and nothing fetched."""
