"""What the server takes on, and how it says no."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager

import msgspec

from movegen.errors import InputError

_POLL_SECONDS = 0.05


class Limits(msgspec.Struct, frozen=True):
    """A pair is for one visitor and for all of them together."""

    upload_bytes: int = 50_000_000
    storage_bytes: int = 200_000_000
    """Of each guest's library."""
    visitors: int = 250
    """Guests at once."""
    guests: int = 5000
    """Whose libraries are kept."""
    requests_a_second: int = 40
    """From one visitor, who may save up a few seconds' worth."""
    boards: tuple[int, int] = (12, 600)
    searches: tuple[int, int] = (3, 24)
    reviews: tuple[int, int] = (2, 12)
    imports: tuple[int, int] = (1, 2)
    import_seconds: int = 300
    """For a guest."""
    bad_games: int = 1000
    """An import ends once it has met so many more bad games than good ones."""
    tournaments: tuple[int, int] = (1, 2)
    entrants: int = 8
    tournament_games: int = 500
    tournament_clock: tuple[int, int] = (300, 5)
    """The seconds and the increment. Both of these are for a guest."""
    move_seconds: int = 30
    """That an engine may think for a guest."""


class Busy(InputError):
    """A limit has been reached, and the same request may succeed later."""


class Places:
    """Counts who is doing one kind of work. For the server's own thread."""

    def __init__(self, what: str, limit: tuple[int, int]) -> None:
        self._what, (self._each, self._all) = what, limit
        self._holders: dict[Hashable, str] = {}
        self.waiting: set[Callable[[], None]] = set()
        """Each is called when a place comes free."""

    def take(self, holder: Hashable, visitor: str) -> None:
        if holder not in self._holders:
            self.check(Counter(self._holders.values())[visitor], len(self._holders))
            self._holders[holder] = visitor

    @asynccontextmanager
    async def held(self, visitor: str, patience: float = 0) -> AsyncIterator[None]:
        """`patience` is the seconds to wait for a place, whose holder may be on its way out."""
        holder, deadline = object(), time.monotonic() + patience
        while holder not in self._holders:
            try:
                self.take(holder, visitor)
            except Busy:
                if time.monotonic() >= deadline:
                    raise
                await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            self.release(holder)

    def check(self, own: int, everybodys: int) -> None:
        if own >= self._each:
            raise Busy(f"You have as many {self._what} as one visitor may: {self._each} at once.")
        if everybodys >= self._all:
            raise Busy(f"The server has all the {self._what} that it takes: {self._all} at once.")

    def release(self, holder: Hashable) -> None:
        if self._holders.pop(holder, None) is not None:
            for wake in list(self.waiting):
                wake()


class Pace:
    """A token bucket."""

    _SAVED_SECONDS = 4

    def __init__(self, a_second: int) -> None:
        self._rate, self._capacity = a_second, a_second * self._SAVED_SECONDS
        self._tokens, self._counted = float(self._capacity), time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._tokens = min(self._capacity, self._tokens + (now - self._counted) * self._rate)
        self._counted = now
        if self._tokens < 1:
            raise Busy(f"That is too fast: the limit is {self._rate} requests a second.")
        self._tokens -= 1
