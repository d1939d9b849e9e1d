"""What every protocol needs: commands that wait their turn, and searches that can be stopped.

The reading thread never blocks on the engine, so a protocol can act on some lines at once. The
others become commands in a queue, which a second thread obeys in order.
"""

import queue
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from itertools import takewhile
from typing import BinaryIO

from movegen.errors import InputError
from search.limits import Control
from uci_engine.options import LOG_OPTION, Value
from uci_engine.protocols.lines import InputLine
from uci_engine.protocols.log import RECEIVED, SENT, Log
from uci_engine.system.streams import complain


@dataclass(eq=False)
class Command:
    name: str
    arguments: str = ""
    refusal: str = ""
    """Why it cannot be obeyed, if that shows in reading it."""
    number: str = ""
    """What the client has numbered it, for the answer to repeat."""
    is_long: bool = False
    """A search, or other work that the client may stop."""
    is_endless: bool = False
    """Only being stopped would end it, so the end of input stops it."""
    outlasts_quit: bool = False
    control: Control = field(default_factory=Control)
    released: threading.Event = field(default_factory=threading.Event)
    """Set once nothing more is to come that an unbounded search should wait for."""

    @property
    def is_stopped(self) -> bool:
        return self.control.stopped.is_set() and self.released.is_set()

    def stop(self) -> None:
        self.control.stop()
        self.released.set()


class Protocol(ABC):
    """One language. Making one and `receive` must be quick, and import nothing heavy."""

    def __init__(self, session: "Session") -> None:
        self.session = session

    @abstractmethod
    def receive(self, line: InputLine) -> None:
        """On the reading thread: act on a line, or `enqueue` a command for it."""

    @abstractmethod
    def obey(self, command: Command) -> Iterable[str]:
        """On the second thread: do the work, and return the command's last lines."""

    @abstractmethod
    def refuse(self, command: Command, cause: str) -> Iterable[str]:
        """The last lines of a command that has failed, which must not leave the client waiting."""


class Session:
    def __init__(self, options: Mapping[str, Value], sink: BinaryIO) -> None:
        self.options = options
        """Those set on the command line, `Game` among them."""
        self.greeted = 0.0
        """When the first command came, by `perf_counter`."""
        self.is_ending = threading.Event()
        """No more commands will come."""
        self.output_error: OSError | None = None
        self.long_work: list[Command] = []
        """What has been asked for and not yet answered. `receive` may read it."""
        self.log = Log()
        """`receive` may move it."""
        self.log.move_to(str(options.get(LOG_OPTION, "")))
        self._sink = sink
        self._has_quit = False
        self._queue: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        self._lock = threading.RLock()

    def logged(self, lines: Iterable[InputLine]) -> Iterator[InputLine]:
        for line in lines:
            with self._lock:
                self.log.write(RECEIVED, line.text)
            yield line

    def run(self, protocol: Protocol, lines: Iterable[InputLine]) -> None:
        """Talk until the client quits or the input ends, and finish what should be finished."""
        worker = threading.Thread(target=self._work, args=[protocol], name="commands", daemon=True)
        worker.start()
        try:
            for line in lines:
                with self._lock:
                    protocol.receive(line)
                if self.is_ending.is_set():
                    break
            self.finish()
            worker.join()
        except KeyboardInterrupt:
            self.stop()

    @property
    def is_abandoned(self) -> bool:
        """Whether the client has quit, with nothing left that it expects to be finished."""
        with self._lock:
            return self._has_quit and all(c.control.stopped.is_set() for c in self.long_work)

    def say(self, *lines: str) -> None:
        with self._lock:
            self.log.write(SENT, "\n".join(lines))
            try:
                self._sink.write("\n".join((*lines, "")).encode(errors="backslashreplace"))
                self._sink.flush()
            except OSError as error:
                self.output_error = error
                self.stop()  # Nobody is listening.
                self.quit()

    def enqueue(self, command: Command) -> None:
        with self._lock:
            if command.is_long:
                self.long_work.append(command)
            self._queue.put(command)

    def stop(self) -> None:
        """End all the long work that has been asked for."""
        with self._lock:
            # What came before an earlier stop has had one already.
            for command in takewhile(lambda c: not c.is_stopped, reversed(self.long_work)):
                command.stop()

    def quit(self) -> None:
        """Read no more, and end as soon as may be."""
        with self._lock:
            self._has_quit = True
            for command in self.long_work:
                if not command.outlasts_quit:
                    command.stop()
            self.finish()

    def finish(self) -> None:
        """Read no more, and end when the work that has an end is done."""
        with self._lock:
            for command in self.long_work:
                if command.is_endless or command.control.pondering:
                    command.stop()
                command.released.set()
            self.is_ending.set()
            self._queue.put(None)

    def _work(self, protocol: Protocol) -> None:
        while command := self._queue.get():
            try:
                if command.refusal:
                    raise InputError(command.refusal)
                lines = protocol.obey(command)
            except CancelledError:
                lines = protocol.refuse(command, "the engine was still compiling")
            except InputError as error:
                lines = protocol.refuse(command, str(error))
            except Exception as error:
                # A fault in one command should not cost the client its engine.
                complain(traceback.format_exc().rstrip())
                lines = protocol.refuse(command, f"{command.name} failed: {error!r}")
            self._answer(command, *lines)

    def _answer(self, command: Command, *lines: str) -> None:
        """Whatever the client sends on seeing a command's last lines waits its turn."""
        with self._lock:
            if command.is_long:
                self.long_work.remove(command)
                command.released.set()
                if self.long_work:
                    self.long_work[0].control.restart()
            if lines:
                self.say(*lines)
