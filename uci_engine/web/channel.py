"""A websocket that keeps the page's copy of some state up to date.

Each message from the server is an object with one key: `changes`, the fields that differ from those
last sent; `refused`, why a command was not taken; `taken`, the outcome of one that the page waits
for; `waiting`, what it is getting ready; `busy`, why the page must try again later; `moved`,
the address at which to look instead; or `closed`, why there will be no more. A slow page misses
states in between, and never falls behind.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial, wraps

import msgspec
from aiohttp import WSMsgType, web

from movegen.errors import InputError
from uci_engine.web.limits import Busy
from uci_engine.web.site import SITE, Call, Handler, Json

_HEARTBEAT_SECONDS = 20
"""A page that has gone without a word is noticed, and its searches are stopped."""
_LARGEST_MESSAGE = 1 << 20


class Channel:
    def __init__(self, socket: web.WebSocketResponse, request: web.Request) -> None:
        self._fit = partial(request.app[SITE].fit_for, request)
        self._socket, self._loop = socket, asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._sent: Json = {}

    def wake(self) -> None:
        """Say, from any thread, that the state has changed."""
        if not self._changed.is_set():
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._changed.set)

    async def say(self, **message: object) -> None:
        text = msgspec.json.encode(message).decode()
        with suppress(ConnectionError):
            await self._socket.send_str(self._fit(text))

    async def messages(self) -> AsyncIterator[str]:
        async for message in self._socket:
            if message.type is WSMsgType.TEXT:
                yield message.data

    @asynccontextmanager
    async def showing(
        self, look: Callable[[], Awaitable[Json]], rest: float
    ) -> AsyncIterator[None]:
        """Send what `look` gives after each change, and then rest for so many seconds."""

        async def show() -> None:
            try:
                while True:
                    self._changed.clear()
                    state, sent = await look(), self._sent
                    changes = {k: v for k, v in state.items() if k not in sent or sent[k] != v}
                    self._sent = sent | changes
                    if changes:
                        await self.say(changes=changes)
                        await asyncio.sleep(rest)
                    await self._changed.wait()
            except InputError as error:
                await self.say(closed=str(error))
            finally:
                await self._socket.close()

        task = asyncio.create_task(show())
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task


def converses(talk: Callable[[Call, Channel], Awaitable[None]]) -> Handler:
    """Makes a handler of a function that talks to a page. A browser is not told why a handshake
    failed, so refusals wait until the socket is open."""

    @wraps(talk)
    async def handler(request: web.Request) -> web.StreamResponse:
        site = request.app[SITE]
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_LARGEST_MESSAGE, compress=False, timeout=1
        )
        await socket.prepare(request)
        channel = Channel(socket, request)
        site.sockets.add(socket)
        try:
            async with site.visit(request) as visitor, site.boards.held(visitor.name):
                await talk(Call(request, site, visitor), channel)
        except Busy as error:
            await channel.say(busy=str(error))
        except InputError as error:
            await channel.say(closed=str(error))
        finally:
            site.sockets.discard(socket)
            await socket.close()
        return socket

    return handler
