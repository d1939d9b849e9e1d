"""Playing games on the workers of a Dask cluster.

Each game is one task, so Dask plays it again elsewhere if its worker dies, and the director still
gets one result for it. Dask runs whatever code it is sent: keep it on a trusted network.
"""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from movegen.errors import InputError
from uci_engine.catalogue.registry import portable_spec
from uci_engine.client.errors import Interrupted
from uci_engine.client.spec import EngineSpec
from uci_engine.formats.record import Outcome
from uci_engine.tournament.adjudication import Adjudication
from uci_engine.tournament.extras import install_command
from uci_engine.tournament.local import LocalRunner
from uci_engine.tournament.records import GameRecord
from uci_engine.tournament.referee import Assignment

if TYPE_CHECKING:
    from distributed import Client

_MOST_ATTEMPTS = 25
"""For one game. In each, Dask itself tries several workers."""

# All in seconds.
_CONNECT_TIME = 10.0
_RECOUNT_TIME = 2.0
_POLL_TIME = 0.1
# A director that was killed cannot dismiss its engines, so they leave after this long unused.
_IDLE_TIME = 30.0


def connect(address: str, timeout: float = _CONNECT_TIME) -> "Client":
    """A client of the Dask scheduler at `address`, which has at least one worker."""
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError(f"a cluster needs Dask: {install_command('cluster')}") from None
    try:
        # A client that is given a malformed address takes twenty seconds to give up.
        get_address_host_port(address)
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=timeout)
    except TimeoutError:
        client.close()
        raise InputError(
            f"the scheduler has no workers; start one with `dask worker {address}`"
        ) from None
    return client


class ClusterRunner:
    """Runs one game on each thread of each worker, or `concurrency` in all if that is fewer."""

    def __init__(self, address: str, concurrency: int | None) -> None:
        self._address = address
        self._concurrency = concurrency
        self._run_id = uuid.uuid4().hex
        self._client: Client | None = None
        self._interrupted = threading.Event()
        # Dask cancels a task as soon as nobody holds its future.
        self._tasks: set[Any] = set()
        self._threads = 1
        self._counted_at = -_RECOUNT_TIME

    def prepare(
        self,
        engines: Sequence[EngineSpec],
        game: str,
        kinds: Collection[str],
        adjudication: Adjudication,
    ) -> None:
        self._client = connect(self._address)
        checks = {
            worker: self._submit(
                _prepare, engines, portable_spec(game), kinds, adjudication, worker=worker
            )
            for worker in self._client.nthreads()
        }
        for worker, check in checks.items():
            while not check.done():
                if self._interrupted.wait(_POLL_TIME):
                    raise Interrupted
            if error := check.exception():
                raise InputError(f"on the worker {worker}: {error}")

    def capacity(self) -> int:
        # Workers come and go in mid-match. With none left, one game waits for the next to join.
        if self._client and time.monotonic() > self._counted_at + _RECOUNT_TIME:
            if self._client.status != "running":
                raise self._lost()
            with contextlib.suppress(OSError):
                self._threads = max(sum(self._client.nthreads().values()), 1)
            self._counted_at = time.monotonic()
        return min(self._threads, self._concurrency or self._threads)

    def submit(self, assignment: Assignment) -> Future[GameRecord]:
        # The workers have not heard of a game that came from a file.
        return self._submit(_play, replace(assignment, game=portable_spec(assignment.game)))

    def adjudicate(self, number: int, result: Outcome) -> bool:
        return any(self._tell_workers(_adjudicate, number, result))

    def interrupt(self) -> None:
        self._interrupted.set()

    def close(self) -> None:
        if self._client:
            with contextlib.suppress(OSError):
                if self._client.status == "running":
                    self._client.cancel(list(self._tasks))
            self._tell_workers(_close)
            # Closing a client that is trying to reconnect logs a traceback of no interest.
            log = logging.getLogger("distributed.client")
            log.disabled = True
            self._client.close()
            log.disabled = False

    def _lost(self) -> InputError:
        return InputError(f"lost the connection to the scheduler at {self._address}")

    def _submit(self, job: Any, *arguments: object, worker: str | None = None) -> Future[Any]:
        from distributed import KilledWorker

        outcome: Future[Any] = Future()
        placement = {"workers": [worker], "allow_other_workers": True} if worker else {}
        attempts = 0

        def send() -> None:
            nonlocal attempts
            assert self._client
            attempts += 1
            task = self._client.submit(job, self._run_id, *arguments, pure=False, **placement)
            self._tasks.add(task)
            task.add_done_callback(relay)

        def relay(task: Any) -> None:
            try:
                # Dask blames a task whose workers keep dying, but a game only waits for engines.
                if attempts < _MOST_ATTEMPTS and isinstance(task.exception(), KilledWorker):
                    send()
                else:
                    outcome.set_result(task.result())
            except InputError as error:
                outcome.set_exception(error)
            except CancelledError:
                outcome.set_exception(self._lost())
            except KilledWorker:
                cause = "one game has lost its worker time after time; see the workers' logs"
                outcome.set_exception(InputError(f"{cause}, and carry on with --resume"))
            except BaseException as error:
                outcome.set_exception(InputError(f"a worker failed: {error!r}"))
            self._tasks.discard(task)

        send()
        return outcome

    def _tell_workers(self, job: Any, *arguments: object) -> list[object]:
        if not self._client or self._client.status != "running":
            return []
        try:
            answers = self._client.run(job, self._run_id, *arguments, on_error="ignore")
        except OSError:
            return []
        return list(answers.values())


# The rest runs on the workers, which keep each director's engines alive between its games.

_lock = threading.Lock()
_runners: dict[str, LocalRunner] = {}
_idle_timers: dict[str, threading.Timer] = {}


@contextlib.contextmanager
def _runner(run_id: str) -> Iterator[LocalRunner]:
    with _lock:
        runner = _runners.setdefault(run_id, LocalRunner())
    try:
        yield runner
    finally:
        with _lock:
            if run_id in _idle_timers:
                _idle_timers[run_id].cancel()
            timer = _idle_timers[run_id] = threading.Timer(_IDLE_TIME, runner.dismiss_idle_engines)
            timer.daemon = True
            timer.start()


def _prepare(
    run_id: str,
    engines: Sequence[EngineSpec],
    game: str,
    kinds: Collection[str],
    adjudication: Adjudication,
) -> None:
    with _runner(run_id) as runner:
        runner.prepare(engines, game, kinds, adjudication)


def _play(run_id: str, assignment: Assignment) -> GameRecord | None:
    # A game is interrupted only once its director has gone. Raising would just fill the log.
    with _runner(run_id) as runner, contextlib.suppress(Interrupted):
        return runner.play(assignment)
    return None


def _adjudicate(run_id: str, number: int, result: Outcome) -> bool:
    return run_id in _runners and _runners[run_id].adjudicate(number, result)


def _close(run_id: str) -> None:
    # The closed runner stays listed, to turn away a task that was already on its way here.
    with _runner(run_id) as runner:
        runner.close()
