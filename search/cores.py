"""How many threads can run at once."""

import os


def usable_cores() -> int:
    """The logical cores that this process may run on, which can be fewer than the machine has."""
    import psutil  # Not at the top, since `uci` is answered sooner without it.

    process = psutil.Process()
    # macOS has no affinity.
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
