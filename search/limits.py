"""What a search is allowed, and how another thread ends it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The first limit to be reached ends the search; with none, only `stop` does.

    Times are in seconds.
    """

    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    """Stop on finding a win in this many moves."""
    movetime: float | None = None
    clock: float | None = None
    """What the mover has left."""
    increment: float = 0.0
    moves_to_go: int | None = None
    moves: tuple[str, ...] = ()
    """Consider only these."""

    @property
    def is_timed(self) -> bool:
        return self.movetime is not None or self.clock is not None

    @property
    def is_bounded(self) -> bool:
        return self.is_timed or self.depth is not None or self.nodes is not None


class Control:
    """The handle on one search. Its clock starts when it is made, or at `ponderhit`.

    It reads `perf_counter`, since `monotonic` moves in steps of 15.6 ms on Windows.
    """

    def __init__(self, *, ponder: bool = False) -> None:
        self.started = time.perf_counter()
        self.pondering = ponder
        self.stopped = threading.Event()
        self.changed = threading.Event()
        """Set by `stop` and `ponderhit`, to wake the one thread that is timing the search."""
        self.on_root_move: Callable[[int, str, int], None] | None = None
        """Hears the depth, the move and its place from 1, as a long search goes through them."""
        self._clock_started = self.started

    def restart(self) -> None:
        """Count from now: the search had to wait for another to end."""
        self.started = self._clock_started = time.perf_counter()

    def begin(self) -> None:
        """Leave the loading so far out of `elapsed`. The mover's clock has been running."""
        self.started = time.perf_counter()

    def stop(self) -> None:
        self.stopped.set()
        self.changed.set()

    def ponderhit(self) -> None:
        if self.pondering:
            self._clock_started = time.perf_counter()
            self.pondering = False
            self.changed.set()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def clock_used(self) -> float:
        """Seconds taken from the mover's clock, which does not run while pondering."""
        return 0.0 if self.pondering else time.perf_counter() - self._clock_started
