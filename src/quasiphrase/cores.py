"""How many threads to start."""

import os


def usable_cores() -> int:
    """Count the cores that this process may run on, which on a shared machine are not all."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1  # noqa: TID251
