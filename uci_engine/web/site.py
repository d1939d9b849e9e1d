"""What all of a server's requests share, and what each handler is given."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, closing, nullcontext, suppress
from dataclasses import dataclass
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from urllib.parse import quote

import msgspec
from aiohttp import web

from movegen.errors import InputError, excerpt, quoted
from uci_engine.profile.profile import Profile
from uci_engine.system.workers import Workers
from uci_engine.web.catalogue import Catalogue
from uci_engine.web.guests import Guests
from uci_engine.web.identity import HOST, Recognition
from uci_engine.web.invitations import Invitations
from uci_engine.web.limits import Limits, Places
from uci_engine.web.privacy import folders_in, without_folders
from uci_engine.web.visitors import Visitor

_LONGEST_CAUSE = 200
_Body = TypeVar("_Body")
Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Options:
    folder: Path
    host: str = "127.0.0.1"
    public: str = ""
    """The address at which other computers find the server, if they can."""
    game: str | None = None
    """Where a new visitor is taken."""
    secret: str | None = None
    """By which the owner is known. With none, whoever can reach the server is the owner."""
    trusted: bool = False
    desktop: bool = False
    """Started by a double-click, so perhaps with no window to close: the page can stop it."""
    limits: Limits = Limits()  # noqa: RUF009 (It is frozen.)


class Site:
    def __init__(self, options: Options) -> None:
        self.options, limits = options, options.limits
        self.recognition = Recognition(options.secret, shared=options.trusted)
        self.workers = Workers()
        self.host = Profile(options.folder.absolute(), self.workers)
        self.invitations = Invitations(self.host.library)
        self.guests = Guests(self.host, self.invitations, limits)
        self.visitors = self.guests.visitors
        with suppress(InputError):  # It is tried again at the next start.
            self.invitations.upgrade(self._profile_of)
        self.is_stopping = False
        self.catalogue = Catalogue()
        self.sockets: set[web.WebSocketResponse] = set()
        self.boards = Places("open boards", limits.boards)
        self.searches = Places("searches", limits.searches)
        self.reviews = Places("reviews", limits.reviews)
        self.imports = Places("imports", limits.imports)
        self.tournaments = Places("running tournaments", limits.tournaments)
        self.starting = asyncio.Lock()
        """Held while tournaments are counted and one more is started."""

    @asynccontextmanager
    async def visit(self, request: web.Request) -> AsyncIterator[Visitor]:
        identity = self.recognition.identity(request)
        if self.recognition.is_owner(request):
            await self.guests.bring_along(identity.browser)
        async with self.visitors.visit(identity) as visitor:
            visitor.pace.spend()
            yield visitor

    def fit_for(self, request: web.Request, text: str) -> str:
        """All that is sent passes through here, since any error may name a file of the host's."""
        if self.options.trusted or self.recognition.is_owner(request):
            return text
        commands = self.host.settings.engines.values()
        return without_folders(text, chain([self.host.folder], *map(folders_in, commands)))

    def _profile_of(self, library: str) -> AbstractContextManager[Profile]:
        return nullcontext(self.host) if library == HOST else closing(self.guests.open(library))

    async def close(self) -> None:
        await self.catalogue.close()
        self.visitors.close()
        self.workers.close()


SITE = web.AppKey("site", Site)


@dataclass(frozen=True)
class Call:
    """A request from a known visitor."""

    request: web.Request
    site: Site
    visitor: Visitor

    @property
    def profile(self) -> Profile:
        return self.visitor.profile

    @property
    def id(self) -> int:
        if not re.fullmatch("[0-9]{1,18}", id := self.request.match_info["id"]):
            raise InputError(f"nothing has the number {quoted(id)}")
        return int(id)

    @property
    def is_abandoned(self) -> bool:
        """Whether the page has gone, or the server is stopping."""
        transport = self.request.transport
        return self.site.is_stopping or transport is None or transport.is_closing()

    def query(self, kind: type[_Body]) -> _Body:
        try:
            return msgspec.convert(dict(self.request.query), kind, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"That address cannot be understood: {error}") from None

    async def body(self, kind: type[_Body]) -> _Body:
        return decode(await self.request.read(), kind)

    def need_trust(self) -> None:
        if not self.site.options.trusted:
            raise web.HTTPForbidden(text="Only the host may name a file or a program.")


Handler: TypeAlias = Callable[[web.Request], Awaitable[web.StreamResponse]]


def answers(handle: Callable[[Call], Awaitable[object]]) -> Handler:
    """Makes a handler of a function that returns a response, or anything that JSON can hold."""

    @wraps(handle)
    async def handler(request: web.Request) -> web.StreamResponse:
        site = request.app[SITE]
        async with site.visit(request) as visitor:
            answer = await handle(Call(request, site, visitor))
        if isinstance(answer, web.StreamResponse):
            return answer
        text = site.fit_for(request, msgspec.json.encode(answer).decode())
        response = web.Response(text=text, content_type="application/json")
        response.enable_compression()
        return response

    return handler


def performs(act: Callable[[Call], object]) -> Handler:
    """Makes a handler of work that may block, and has nothing to say unless it fails."""

    async def handle(call: Call) -> object:
        await asyncio.to_thread(act, call)
        return {}

    return answers(handle)


def decode(data: bytes | str, kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if isinstance(error.__cause__, InputError):  # It is written for a person already.
            raise error.__cause__ from None
        cause = excerpt(str(error), _LONGEST_CAUSE)
        raise InputError(f"That request cannot be understood: {cause}") from None


def download(name: str, text: str) -> web.Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return web.Response(text=text, headers=headers)
