"""The guests' libraries: a folder each, which is made when its guest first stores something."""

import asyncio
import hashlib
import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from movegen.errors import InputError
from movegen.files import writing
from uci_engine.coach.coaching import counted
from uci_engine.profile.profile import LIBRARY_FILE, Profile
from uci_engine.web.identity import HOST, NAME
from uci_engine.web.invitations import Invitations
from uci_engine.web.limits import Busy, Limits
from uci_engine.web.visitors import Visitors

_NAME_LENGTH = 32


class GuestEntry(msgspec.Struct, frozen=True):
    id: str
    """Not the folder's name, which is its guest's secret."""
    name: str
    games: int
    latest: str
    """The players of the latest game."""
    updated: float
    bytes: int
    fault: str


class Guests:
    """A library that is removed waits in a folder beside the others, until it is erased.

    The coroutines are for the server's own thread."""

    def __init__(self, host: Profile, invitations: Invitations, limits: Limits) -> None:
        self.visitors = Visitors(host, self.open, limits)
        self._host, self._invitations, self._limits = host, invitations, limits
        self._kept, self._removed = host.folder / "guests", host.folder / "removed-guests"
        self._in_use: set[str] = set()
        """Libraries that have been found to hold something."""
        self._stranded: set[str] = set()
        """Those that could not be brought along, which is said once."""
        self._moving = asyncio.Lock()

    def open(self, name: str) -> Profile:
        return self._profile(self._kept / name)

    def page(self, offset: int, limit: int, *, removed: bool) -> tuple[list[GuestEntry], int]:
        """The latest first, and how many there are in all."""
        folders = sorted(self._folders(removed=removed), key=_changed, reverse=True)
        return [self._entry(folder) for folder in folders[offset : offset + limit]], len(folders)

    def take_in(self, id: str) -> int:
        """Copy the games into the host's library. Returns how many were new."""
        with closing(self._profile(self._find(id, removed=None))) as profile:
            return self._host.take_in(profile, is_own=False)

    async def remove(self, id: str) -> None:
        folder = await asyncio.to_thread(self._find, id, removed=False)
        async with self._moving, self.visitors.without(folder.name):
            await asyncio.to_thread(self._put_away, folder)

    async def restore(self, id: str) -> None:
        folder = await asyncio.to_thread(self._find, id, removed=True)
        name = folder.name[:_NAME_LENGTH]
        async with self._moving, self.visitors.without(name):
            await asyncio.to_thread(self._put_back, folder, self._kept / name)

    def erase(self, id: str) -> None:
        folder = self._find(id, removed=True)
        with writing(folder):
            shutil.rmtree(folder)

    async def bring_along(self, name: str) -> None:
        """A browser that has come back as the owner finds the games that it kept as a guest."""
        if name in self._stranded or not (self._moving.locked() or (self._kept / name).is_dir()):
            return
        async with self._moving:
            if name in self._stranded or not (self._kept / name).is_dir():
                return
            try:
                async with self.visitors.without(name):
                    added = await asyncio.to_thread(self._move_in, name)
            except InputError as error:
                self._stranded.add(name)
                self._host.warnings.append(f"This browser's earlier games stay apart: {error}.")
            else:
                news = f"{counted(added, 'game')} that this browser had kept apart came with it."
                self._host.warnings += [news] * bool(added)

    def _move_in(self, name: str) -> int:
        with closing(self.open(name)) as profile:
            added = self._host.take_in(profile, is_own=True)
            self._host.warnings += filter(None, [profile.damage])
        self._invitations.rehouse(name, HOST)
        self._put_away(self._kept / name)
        return added

    def _put_away(self, folder: Path) -> None:
        with writing(folder):
            self._removed.mkdir(exist_ok=True)
            folder.rename(self._removed / f"{folder.name}-{time.time_ns()}")

    def _put_back(self, folder: Path, place: Path) -> None:
        with writing(place):
            if not place.exists():
                place.parent.mkdir(exist_ok=True)
                folder.rename(place)
                return
            # The guest has begun another library since.
            with closing(self._profile(folder)) as old, closing(self._profile(place)) as new:
                new.take_in(old, is_own=True)
            # It may hold what cannot be copied, such as a damaged library.
            folder.rename(place / folder.name)

    def _profile(self, folder: Path) -> Profile:
        host, limits = self._host, self._limits
        bounds = limits.storage_bytes, limits.move_seconds
        return Profile(
            folder, host.workers, host.settings.engines, *bounds, lambda: self._admit(folder)
        )

    def _admit(self, folder: Path) -> None:
        most = self._limits.guests
        if folder.exists() or len(folders := self._folders(removed=False)) < most:
            return
        if not any(map(self._clear_if_empty, sorted(folders, key=_changed))):
            raise Busy(f"The server keeps the games of {most} guests, and no more.")

    def _clear_if_empty(self, folder: Path) -> bool:
        if folder.name in self._in_use or self.visitors.has(folder.name):
            return False
        with closing(self._profile(folder)) as profile:
            is_empty = not profile.fault and profile.library.is_empty
        if is_empty and all(path.stem == Path(LIBRARY_FILE).stem for path in folder.iterdir()):
            shutil.rmtree(folder, ignore_errors=True)
            return True
        self._in_use.add(folder.name)
        return False

    def _folders(self, *, removed: bool) -> list[Path]:
        folders = (self._removed if removed else self._kept).glob("*/")
        return [folder for folder in folders if NAME.match(folder.name)]

    def _find(self, id: str, *, removed: bool | None) -> Path:
        for shelf in (False, True) if removed is None else (removed,):
            for folder in self._folders(removed=shelf):
                if _id_of(folder) == id:
                    return folder
        raise InputError("That guest's library is not there any more.")

    def _entry(self, folder: Path) -> GuestEntry:
        with closing(self._profile(folder)) as profile:
            page, name = profile.library.page(limit=1), profile.settings.name
            latest = "".join(f"{entry.title}: {entry.pairing}" for entry in page.entries)
            facts = page.total, latest, _changed(folder), profile.library.size
            return GuestEntry(
                _id_of(folder), name, *facts, "It cannot be read." * bool(profile.fault)
            )


def _id_of(folder: Path) -> str:
    return hashlib.blake2b(folder.name.encode(), digest_size=8).hexdigest()


def _changed(folder: Path) -> float:
    for path in (folder / LIBRARY_FILE, folder):
        with suppress(OSError):
            return path.stat().st_mtime
    return 0.0
