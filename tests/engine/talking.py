"""Talking to the engine as a client does."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "uci_engine"]


def pipe(text, *arguments, cwd=None, **variables):
    """The lines that the engine prints for some input. It must exit cleanly and silently."""
    done = subprocess.run(
        [*COMMAND, *arguments],
        input=text if isinstance(text, bytes) else text.encode(),
        capture_output=True,
        timeout=600,
        cwd=cwd,
        env={**os.environ, **variables},
    )
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout.decode().splitlines()


def starting(lines, prefix):
    return [line for line in lines if line.startswith(prefix)]
