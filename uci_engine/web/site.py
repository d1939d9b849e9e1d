"""What all of a server's requests share, and what each handler is given."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec
from aiohttp import web

from movegen.errors import InputError, excerpt, quoted
from uci_engine.table import Club, Workshop
from uci_engine.web.catalogue import Catalogue
from uci_engine.web.invitations import Invitations
from uci_engine.web.limits import Limits, Places
from uci_engine.web.visitors import Visitor, Visitors, name_in

_LONGEST_CAUSE = 200
_Body = TypeVar("_Body")


@dataclass(frozen=True, kw_only=True)
class Options:
    folder: Path
    host: str = "127.0.0.1"
    public: str = ""
    """The address at which other computers find the server, if they can."""
    game: str | None = None
    """Where a new visitor is taken."""
    trusted: bool = False
    desktop: bool = False
    """Started by a double-click, so perhaps with no window to close: the page can stop it."""
    limits: Limits = Limits()  # noqa: RUF009 (It is frozen.)

    @property
    def at_home(self) -> bool:
        """Whether visitors use the host's library, free of a guest's limits."""
        return self.trusted or self.desktop


class Site:
    def __init__(self, options: Options) -> None:
        self.options, limits, at_home = options, options.limits, options.at_home
        self.shop = Workshop() if at_home else Workshop(longest_move=limits.move_seconds)
        self.visitors = Visitors(options.folder, self.shop, limits, at_home=at_home)
        self.invitations = Invitations(self.visitors.host.library, at_home=at_home)
        self.catalogue = Catalogue()
        self.sockets: set[web.WebSocketResponse] = set()
        self.boards = Places("open boards", limits.boards)
        self.searches = Places("searches", limits.searches)
        self.reviews = Places("reviews", limits.reviews)
        self.imports = Places("imports", limits.imports)
        self.tournaments = Places("running tournaments", limits.tournaments)
        self.starting = asyncio.Lock()
        """Held while tournaments are counted and one more is started."""

    async def close(self) -> None:
        await self.catalogue.close()
        self.visitors.close()
        self.shop.close()


SITE = web.AppKey("site", Site)


@dataclass(frozen=True)
class Call:
    """A request from a known visitor."""

    request: web.Request
    site: Site
    visitor: Visitor

    @property
    def club(self) -> Club:
        return self.visitor.club

    @property
    def id(self) -> int:
        if not re.fullmatch("[0-9]{1,18}", id := self.request.match_info["id"]):
            raise InputError(f"nothing has the number {quoted(id)}")
        return int(id)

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
        async with site.visitors.visit(visitor_name(request)) as visitor:
            visitor.pace.spend()
            answer = await handle(Call(request, site, visitor))
        if isinstance(answer, web.StreamResponse):
            return answer
        response = web.Response(body=msgspec.json.encode(answer), content_type="application/json")
        response.enable_compression()
        return response

    return handler


def visitor_name(request: web.Request) -> str:
    if name := name_in(request):
        return name
    raise InputError("Zermelo needs a cookie to find your games. Allow it, and reload the page.")


def decode(data: bytes | str, kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = excerpt(str(error), _LONGEST_CAUSE)
        raise InputError(f"That request cannot be understood: {cause}") from None


def download(name: str, text: str) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(text=text, headers=headers)
