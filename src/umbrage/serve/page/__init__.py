"""The pages that people see. No build step, and nothing from another server."""
