"""Those who are using the server now. A guest's library is open only while it is in use."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from uci_engine.profile.profile import Profile
from uci_engine.web.identity import HOST, Identity
from uci_engine.web.limits import Busy, Limits, Pace

_IDLE_SECONDS = 120


@dataclass
class Visitor:
    identity: Identity
    profile: Profile
    pace: Pace
    users: int = 0
    """Requests and sockets."""
    seen: float = field(default_factory=time.monotonic)

    @property
    def name(self) -> str:
        return self.identity.browser

    @property
    def at_home(self) -> bool:
        """Whether they use the host's library, free of a guest's limits."""
        return self.identity.library == HOST


class Visitors:
    """`open_profile` is given a guest's name. For the server's own thread."""

    def __init__(
        self, host: Profile, open_profile: Callable[[str], Profile], limits: Limits
    ) -> None:
        self.host, self._open_profile, self._limits = host, open_profile, limits
        self._present: dict[Identity, Visitor] = {}
        self._admitting = asyncio.Lock()

    @asynccontextmanager
    async def visit(self, identity: Identity) -> AsyncIterator[Visitor]:
        visitor = self._present.get(identity) or await self._admit(identity)
        visitor.users += 1
        try:
            yield visitor
        finally:
            visitor.users -= 1
            visitor.seen = time.monotonic()

    @asynccontextmanager
    async def without(self, guest: str) -> AsyncIterator[None]:
        """Closes a guest's library, and keeps it closed while its folder is moved."""
        async with self._admitting:
            if visitor := self._present.pop(Identity(guest, guest), None):
                await asyncio.to_thread(visitor.profile.close)
            yield

    def has(self, guest: str) -> bool:
        return Identity(guest, guest) in self._present

    def profiles(self) -> set[Profile]:
        return {self.host, *(visitor.profile for visitor in self._present.values())}

    def close(self) -> None:
        for profile in self.profiles():
            profile.close()

    async def _admit(self, identity: Identity) -> Visitor:
        async with self._admitting:
            if identity not in self._present:
                self._see_off_the_idle()
                profile, most = self.host, self._limits.visitors
                if identity.library != HOST:
                    if self._guests() >= most:
                        raise Busy(f"The server is full: it takes {most} visitors at once.")
                    profile = await asyncio.to_thread(self._open_profile, identity.library)
                pace = Pace(self._limits.requests_a_second)
                self._present[identity] = Visitor(identity, profile, pace)
            return self._present[identity]

    def _guests(self) -> int:
        return sum(not visitor.at_home for visitor in self._present.values())

    def _see_off_the_idle(self) -> None:
        long_ago = time.monotonic() - _IDLE_SECONDS
        for visitor in sorted(self._present.values(), key=lambda each: each.seen):
            if visitor.seen > long_ago and self._guests() < self._limits.visitors:
                break
            if not visitor.users and (visitor.at_home or not visitor.profile.running_tournaments()):
                del self._present[visitor.identity]
                if not visitor.at_home:
                    visitor.profile.close()
