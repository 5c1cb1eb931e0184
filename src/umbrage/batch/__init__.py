"""Scan whole files: on this machine's threads or on a cluster, and resuming after a break."""
