"""Talking to the engine as a client does."""

import os
import queue
import subprocess
import sys
import threading
import time

import psutil

COMMAND = [sys.executable, "-P", "-m", "uci_engine"]
PATIENCE = 600
"""Seconds, which allow for a first compile on a loaded machine."""


def patched(code):
    """A command that runs some code, and then the engine."""
    return [sys.executable, "-P", "-c", f"import sys\n{code}\nimport uci_engine.__main__"]


class Client:
    """An engine whose input stays open. It must exit cleanly, and with only the `errors` named.
    With None it may write any, and they are left in `complaints`."""

    def __init__(self, *arguments, command=COMMAND, errors=""):
        self._process = subprocess.Popen(
            [*command, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._errors, self._lines = errors, queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        with self._process as process:
            if failure:
                process.kill()
                return
            process.stdin.close()
            assert process.wait(PATIENCE) == 0
            self._error_reader.join()
            if self._errors is not None:
                assert self._errors in self.complaints if self._errors else self.complaints == ""

    @property
    def megabytes(self):
        process = psutil.Process(self._process.pid)
        return max(p.memory_info().rss for p in (process, *process.children(recursive=True))) >> 20

    def send(self, *lines):
        print(*lines, sep="\n", file=self._process.stdin, flush=True)

    def ask(self, line, answer=""):
        """Send a line, and return all up to the first that starts with `answer`."""
        self.send(line)
        return self.until(answer)

    def until(self, answer):
        lines, deadline = [], time.monotonic() + PATIENCE
        while not lines or not lines[-1].startswith(answer):
            line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
            assert line is not None, f"the engine ended after {lines}"
            lines.append(line)
        return lines

    def _read(self):
        for line in self._process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def _read_errors(self):
        self.complaints = self._process.stderr.buffer.read().decode(errors="replace")


def pipe(text, *arguments, cwd=None, **variables):
    """The lines that the engine prints for some input. It must exit cleanly and silently."""
    done = subprocess.run(
        [*COMMAND, *arguments],
        input=text if isinstance(text, bytes) else text.encode(),
        capture_output=True,
        timeout=PATIENCE,
        cwd=cwd,
        env={**os.environ, **variables},
    )
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout.decode().splitlines()


def starting(lines, prefix):
    return [line for line in lines if line.startswith(prefix)]
