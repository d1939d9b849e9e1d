"""Whose library a browser gets. A cookie names it, and it is open only while it is in use."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from uci_engine.table import Club, Workshop
from uci_engine.web.limits import Busy, Limits, Pace

COOKIE = "zermelo-guest"

_NAME_DIGITS = 32
_COOKIE_SECONDS = 365 * 24 * 3600
_IDLE_SECONDS = 120


def name_in(request: web.Request) -> str | None:
    """It goes into a path, so a cookie of any other form counts as none."""
    name = request.cookies.get(COOKIE, "")
    return name if re.fullmatch(f"[0-9a-f]{{{_NAME_DIGITS}}}", name) else None


def give_name(request: web.Request, response: web.StreamResponse) -> None:
    name = name_in(request) or secrets.token_hex(_NAME_DIGITS // 2)
    response.set_cookie(COOKIE, name, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")


@dataclass
class Visitor:
    name: str
    club: Club
    pace: Pace
    users: int = 0
    """Requests and sockets."""
    seen: float = field(default_factory=time.monotonic)


class Visitors:
    """Visitors who are at home all share the host's club. For the server's own thread."""

    def __init__(self, folder: Path, shop: Workshop, limits: Limits, *, at_home: bool) -> None:
        self.host, self.at_home = Club(folder, shop), at_home
        self._guests, self._shop, self._limits = folder / "guests", shop, limits
        self._kept = sum(1 for _ in self._guests.glob("*"))
        self._present: dict[str, Visitor] = {}
        self._door = asyncio.Lock()

    @asynccontextmanager
    async def visit(self, name: str) -> AsyncIterator[Visitor]:
        visitor = self._present.get(name) or await self._admit(name)
        visitor.users += 1
        try:
            yield visitor
        finally:
            visitor.users -= 1
            visitor.seen = time.monotonic()

    def clubs(self) -> set[Club]:
        return {self.host, *(visitor.club for visitor in self._present.values())}

    def close(self) -> None:
        for club in self.clubs():
            club.close()

    async def _admit(self, name: str) -> Visitor:
        async with self._door:
            if name not in self._present:
                self._make_room()
                club = self.host if self.at_home else await asyncio.to_thread(self._open, name)
                self._present[name] = Visitor(name, club, Pace(self._limits.requests_a_second))
            return self._present[name]

    def _make_room(self) -> None:
        most, long_ago = self._limits.visitors, time.monotonic() - _IDLE_SECONDS
        for visitor in sorted(self._present.values(), key=lambda each: each.seen):
            if visitor.seen > long_ago and len(self._present) < most:
                break
            if not visitor.users and (self.at_home or not visitor.club.running_tournaments()):
                del self._present[visitor.name]
                if not self.at_home:
                    visitor.club.close()
        if len(self._present) >= most:
            raise Busy(f"The server is full: it takes {most} visitors at once.")

    def _open(self, name: str) -> Club:
        folder, limits = self._guests / name, self._limits
        if not folder.exists():
            if self._kept >= limits.guests:
                raise Busy(f"The server keeps the games of {limits.guests} guests, and no more.")
            self._kept += 1
        return Club(folder, self._shop, self.host.settings.engines, limits.storage_bytes)
