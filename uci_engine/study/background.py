"""The engine's work for a student, which comes in short slices so that nobody waits for long."""

from collections.abc import Callable
from concurrent.futures import Future

from uci_engine.system.workers import Job, Workers

SLICE_TIME = 0.5
"""Seconds."""


def submit(workers: Workers, work: Callable[[Job], None]) -> Future[None]:
    future = Future[None]()

    def run(job: Job) -> None:
        if future.set_running_or_notify_cancel():
            try:
                work(job)
                future.set_result(None)
            except Exception as error:  # Whoever waits must hear of it.
                future.set_exception(error)

    workers.submit("grades", run)
    return future
