"""The pipe to an engine: sending lines, and waiting for an answer, a failure or an interrupt."""

import queue
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from uci_engine.client.errors import EngineFailure, Interrupted, Termination
from uci_engine.client.process import LineProcess

_POLL_SECONDS = 0.5


class OutputLine(NamedTuple):
    text: str
    arrived_at: float


class Connection:
    """`interrupt` and `send` are for any thread, the rest for one at a time."""

    def __init__(self, on_line: Callable[[str, bool], None]) -> None:
        self.process: LineProcess | None = None
        self.failure: EngineFailure | None = None
        self.is_interrupted = False
        self.line_end = "\n"
        self._on_line = on_line
        self._inbox: queue.SimpleQueue[OutputLine | EngineFailure | None] = queue.SimpleQueue()

    def open(
        self, arguments: Sequence[str], directory: str | None, takes: Callable[[str], bool]
    ) -> None:
        """`takes` sees each line on the reader thread, and keeps some from those who wait: waking
        another thread for every report would cost more than all else together."""

        def receive(text: str) -> None:
            self._on_line(text, False)
            if not takes(text):
                self.deliver(text)

        self.process = LineProcess(arguments, directory, receive, self._inbox.put)

    def deliver(self, text: str) -> None:
        self._inbox.put(OutputLine(text, time.perf_counter()))

    def send(self, *lines: str) -> None:
        if self.process is None:
            raise RuntimeError("the engine has not been started")
        for line in lines:
            self._on_line(line, True)
        try:
            self.process.write(self.joined(*lines))
        except EngineFailure as failure:
            raise self.fail(failure) from None

    def joined(self, *lines: str) -> str:
        return "".join(line + self.line_end for line in lines)

    def interrupt(self) -> None:
        self.is_interrupted = True
        self._inbox.put(None)

    def expect(
        self, wanted: str, timeout: float, test: Callable[[str], object] | None = None
    ) -> str:
        """The next line that starts with `wanted`, or that passes the test if there is one."""
        if line := self.wait_for(test or (lambda text: text.startswith(wanted)), timeout):
            return line.text
        raise self.fail(EngineFailure(Termination.HANG, f"sent no `{wanted}` in {timeout:g} s"))

    def wait_for(self, test: Callable[[str], object], timeout: float | None) -> OutputLine | None:
        if self.failure:
            raise self.failure
        assert self.process
        deadline = time.perf_counter() + (float("inf") if timeout is None else timeout)
        while not self.is_interrupted:
            seconds_left = deadline - time.perf_counter()
            try:
                item = self._inbox.get(timeout=max(min(seconds_left, _POLL_SECONDS), 0))
            except queue.Empty:
                # A child of the engine may hold its output open, so the end of that is not enough.
                if self.process.has_exited() and self._inbox.empty():
                    raise self.fail(self.process.crash()) from None
                if seconds_left <= _POLL_SECONDS:
                    return None
                continue
            if isinstance(item, EngineFailure):
                raise self.fail(item)
            if item and test(item.text):
                return item
            if item and item.arrived_at > deadline:
                return None
        self.is_interrupted = False
        raise Interrupted

    def fail(self, failure: EngineFailure) -> EngineFailure:
        self.failure = failure
        return failure
