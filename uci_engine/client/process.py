"""A child process that speaks in lines, and that cannot block or swamp its parent."""

import contextlib
import errno
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO

from movegen.errors import InputError, excerpt
from uci_engine.client.errors import EngineFailure, Termination

if sys.platform == "win32":
    from uci_engine.client.job import START_OPTIONS, Family
else:
    from uci_engine.client.reaper import START_OPTIONS, Family

# Output since the last command counts as a flood beyond this many bytes, plus so many a second.
FLOOD_BYTES = 8_000_000
FLOOD_BYTES_PER_SECOND = 250_000

# Every system's pipes take this many bytes without waiting for the reader.
_PIPE_BYTES = 4000
_WRITE_SECONDS = 10.0
_EXIT_SECONDS = 0.5


class LineProcess:
    """Runs a program. Its lines, and then its failure, are handed over on a reader thread."""

    def __init__(
        self,
        arguments: Sequence[str],
        directory: str | None,
        on_line: Callable[[str], None],
        on_failure: Callable[[EngineFailure], None],
    ) -> None:
        pipe = subprocess.PIPE
        try:
            self._popen = subprocess.Popen(
                arguments, 0, None, pipe, pipe, pipe, cwd=directory, **START_OPTIONS
            )
        except OSError as error:
            # Windows has no mode bit to tell this by beforehand, and its own words are baffling.
            is_no_program = error.errno == errno.ENOEXEC
            cause = "it is not an executable file" if is_no_program else error.strerror
            raise InputError(f"cannot start {arguments[0]!r}: {cause}") from None
        self.pid = self._popen.pid
        self._family = Family(self._popen)
        self._on_failure = on_failure
        self._last_command_at = time.perf_counter()
        self._bytes_since_command = 0
        self._last_complaint = ""
        self._closed = False
        self._complaints = _start(self._read, self._popen.stderr, self._note_complaint)
        _start(self._read_until_exit, on_line)

    def write(self, text: str) -> None:
        self._last_command_at = time.perf_counter()
        self._bytes_since_command = 0
        data = text.encode(errors="surrogateescape")
        if len(data) <= _PIPE_BYTES:
            self._write(data)
            return
        writer = _start(self._write, data)
        writer.join(_WRITE_SECONDS)
        if writer.is_alive():
            raise EngineFailure(Termination.HANG, "stopped reading its input")

    def has_exited(self) -> bool:
        return self._popen.poll() is not None

    def crash(self) -> EngineFailure:
        """How the process ended, with the last thing that it wrote to standard error."""
        try:
            status = self._popen.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return EngineFailure(Termination.CRASH, "closed its output")
        self._complaints.join(_EXIT_SECONDS)
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if self._last_complaint:
            how += f": {excerpt(self._last_complaint, 120)}"
        return EngineFailure(Termination.CRASH, how)

    def close(self, farewell: str = "", grace: float = 0.0) -> None:
        """Give the process `grace` seconds to obey `farewell`, then kill it and its children."""
        if self._closed:
            return
        self._closed = True
        try:
            if farewell:
                self._write(farewell.encode())
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._popen.wait(grace)
        finally:
            self._family.end()
            assert self._popen.stdin
            self._popen.stdin.close()

    def _write(self, data: bytes) -> None:
        assert self._popen.stdin
        # A broken pipe means that the process is gone, which the reader reports with more detail.
        with contextlib.suppress(OSError, ValueError):
            while data:
                data = data[self._popen.stdin.write(data) :]

    def _read_until_exit(self, on_line: Callable[[str], None]) -> None:
        assert self._popen.stdout
        self._read(self._popen.stdout, on_line)
        self._on_failure(self.crash())

    def _read(self, stream: IO[bytes], on_line: Callable[[str], None]) -> None:
        unfinished = b""
        with stream:
            while chunk := stream.read(65536):
                self._bytes_since_command += len(chunk)
                if self._bytes_since_command > FLOOD_BYTES and self._is_flooding():
                    megabytes = self._bytes_since_command / 1e6
                    self._on_failure(
                        EngineFailure(Termination.FLOOD, f"flooded its output ({megabytes:.0f} MB)")
                    )
                    return
                # A Gomocup brain may end its lines with CR alone.
                text = unfinished + chunk.replace(b"\r", b"\n")
                finished, _, unfinished = text.rpartition(b"\n")
                for line in finished.decode(errors="replace").split("\n"):
                    if line := line.strip():
                        on_line(line)

    def _is_flooding(self) -> bool:
        seconds = time.perf_counter() - self._last_command_at
        return self._bytes_since_command > FLOOD_BYTES + seconds * FLOOD_BYTES_PER_SECOND

    def _note_complaint(self, line: str) -> None:
        self._last_complaint = line


def _start(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, name="engine pipe", daemon=True)
    thread.start()
    return thread
