"""The threads, engines and timer that all the tables of a process share.

Work waits in lanes, each with a few threads of its own. However much analysis is asked for, it
can therefore hold up neither a grade nor a reply, and a slow opponent cannot hold up a quick one.
"""

import heapq
import itertools
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from search.cores import usable_cores
from search.limits import Control

Lane: TypeAlias = Literal["quick", "long", "outside", "hints", "grades", "study"]

_Tool = TypeVar("_Tool")
_IDLE_MEGABYTES = 320
_log = logging.getLogger(__name__)


class Job:
    """A piece of work that may be called off at any time, from any thread."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self.hurried = False
        self.on_cancel: Callable[[], None] = lambda: None
        self._control = Control()

    def cancel(self) -> None:
        self.cancelled.set()
        self._control.stop()
        self.on_cancel()

    def hurry(self) -> None:
        """Have it answer with what it has."""
        self.hurried = True
        self._control.stop()

    def control(self) -> Control:
        """For a search that begins now."""
        control = self._control = Control()
        if self.hurried or self.cancelled.is_set():
            control.stop()
        return control


class _Idle(NamedTuple):
    key: Hashable
    tool: Any
    weight: int


class Pool(Generic[_Tool]):
    """Lends what is dear to make. Of the idle ones it keeps the latest, up to a total weight."""

    def __init__(self, capacity: int, close: Callable[[_Tool], None] = lambda tool: None) -> None:
        self._capacity, self._close = capacity, close
        self._idle: list[_Idle] = []
        self._lock = threading.Lock()

    @contextmanager
    def borrow(self, key: Hashable, make: Callable[[], _Tool], weight: int = 1) -> Iterator[_Tool]:
        """What fails in use is closed, and not lent again."""
        with self._lock:
            places = [place for place, idle in enumerate(self._idle) if idle.key == key]
            found = self._idle.pop(places[-1]) if places else None
        tool = found.tool if found else make()
        try:
            yield tool
        except BaseException:
            self._close(tool)
            raise
        surplus = []
        with self._lock:
            self._idle.append(_Idle(key, tool, weight))
            while sum(idle.weight for idle in self._idle) > self._capacity:
                surplus.append(self._idle.pop(0))
        for idle in surplus:
            self._close(idle.tool)

    def discard(self, unwanted: Callable[[Any], bool]) -> None:
        """Close the idle ones whose keys are unwanted."""
        with self._lock:
            surplus = [idle for idle in self._idle if unwanted(idle.key)]
            self._idle = [idle for idle in self._idle if not unwanted(idle.key)]
        for idle in surplus:
            self._close(idle.tool)


class Workers:
    """At most `most_processes` outside engines think at once, and as many again wait for their
    turn to come round."""

    def __init__(self, threads: int | None = None, most_processes: int = 8) -> None:
        threads = threads or usable_cores()
        few = max(1, threads // 2)
        widths: dict[Lane, int] = {"quick": threads, "long": threads, "outside": most_processes}
        widths |= {"hints": few, "grades": few, "study": few}
        self.tools = Pool[Any](_IDLE_MEGABYTES)
        """Engines and coaches, weighed in megabytes."""
        self.processes = Pool[Any](most_processes, lambda client: client.close())
        self._lanes = {lane: ThreadPoolExecutor(width, lane) for lane, width in widths.items()}
        self._waiting = Counter[Lane]()
        self._jobs: list[Job] = []
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._changed = threading.Condition()
        self._closed = False
        self._timer = threading.Thread(target=self._keep_time, name="timer", daemon=True)
        self._timer.start()

    def submit(self, lane: Lane, work: Callable[[Job], None], job: Job | None = None) -> Job:
        """Work that comes in slices gives its own `job` again, and goes to the back of the lane."""
        task = job or Job()

        def run() -> None:
            with self._changed:
                self._waiting[lane] -= 1
                self._jobs.append(task)
                if self._closed:
                    task.cancel()
            if not task.cancelled.is_set():
                _guarded(lambda: work(task))
            with self._changed:
                self._jobs.remove(task)

        with self._changed, suppress(RuntimeError):  # Which says that the lanes have closed.
            self._lanes[lane].submit(run)
            self._waiting[lane] += 1
        return task

    def is_wanted(self, lane: Lane) -> bool:
        """Whether any work is waiting for one of the lane's threads."""
        return self._waiting[lane] > 0

    def later(self, seconds: float, call: Callable[[], None]) -> None:
        """There is one thread for all of these calls, so each must be brief."""
        with self._changed:
            heapq.heappush(self._alarms, (time.monotonic() + seconds, next(self._order), call))
            self._changed.notify()

    def close(self) -> None:
        """Ends every search and every process, and waits for them."""
        with self._changed:
            self._closed = True
            self._changed.notify()
            for job in self._jobs:
                job.cancel()
        self._timer.join()
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)
        for pool in (self.tools, self.processes):
            pool.discard(lambda key: True)

    def _keep_time(self) -> None:
        while call := self._next_call():
            _guarded(call)

    def _next_call(self) -> Callable[[], None] | None:
        with self._changed:
            while not self._closed:
                delay = self._alarms[0][0] - time.monotonic() if self._alarms else None
                if delay is not None and delay <= 0:
                    return heapq.heappop(self._alarms)[-1]
                self._changed.wait(delay)
        return None


def _guarded(call: Callable[[], None]) -> None:
    try:
        call()
    except Exception:  # One table's fault must not stop the others.
        _log.exception("a table's work failed")
