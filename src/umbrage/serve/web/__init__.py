"""What every request passes through: access, limits, errors and metrics."""
