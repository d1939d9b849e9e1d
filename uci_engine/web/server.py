"""Starts the server, and says where it is."""

import asyncio
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import segno
from aiohttp import WSCloseCode, web
from yarl import URL

from uci_engine.profile.profile import default_folder
from uci_engine.web import files, guards
from uci_engine.web.identity import SECRET_PARAMETER, owners_secret
from uci_engine.web.routes import (
    games,
    guests,
    library,
    positions,
    preparation,
    puzzles,
    repertoires,
    settings,
    table,
    tournaments,
)
from uci_engine.web.site import SITE, Options, Site

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000

_SHUTDOWN_TIME = 3.0
"""Seconds that requests get to finish."""
_THREAD_SLICE = 0.001
"""Seconds. Answering one move waits this long, several times over, for a thread that is busy."""
_THREADS = 40
"""Enough that no move waits behind those that only wait: for compilers, imports or engines."""
_LONGEST_HEADER = 1 << 20
"""Bytes. A browser sends the cookies of every program that has served pages on this address."""
_OPEN_FILES = 4096
"""Each visitor has a socket, and three files for a library."""


def make_app(options: Options) -> web.Application:
    async def run_site(app: web.Application) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS, "request"))
        site = app[SITE] = Site(options)
        yield
        await site.close()

    async def close_sockets(app: web.Application) -> None:
        app[SITE].is_stopping = True
        for each in list(app[SITE].sockets):
            await each.close(code=WSCloseCode.GOING_AWAY)

    app = web.Application(
        middlewares=[guards.own_pages_only, guards.plain_refusals],
        handler_args={"max_field_size": _LONGEST_HEADER},
    )
    app.cleanup_ctx.append(run_site)
    app.on_shutdown.append(close_sockets)
    app.on_response_prepare.append(guards.add_headers)
    study = preparation, puzzles, repertoires
    for module in (files, games, guests, library, positions, settings, table, tournaments, *study):
        app.add_routes(module.routes)
    return app


def serve(spec: str | None, host: str | None, port: int | None, *, trusted: bool) -> int:
    folder = default_folder()
    secret = owners_secret(folder) if host else None
    host, port = host or DEFAULT_HOST, DEFAULT_PORT if port is None else port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        print(f"zermelo play: cannot listen on {host}, port {port}: {error}", file=sys.stderr)
        return 1
    own, public = addresses(host, *listener.getsockname()[:2])
    options = Options(
        folder=folder, host=host, public=public, game=spec, secret=secret, trusted=trusted
    )
    query = {"game": spec} if spec else {}

    def announce() -> None:
        owners = query | ({SECRET_PARAMETER: secret} if secret else {})
        address = str(URL(own).with_path("/").with_query(owners))
        print(f"Zermelo is at {address} until Ctrl+C is pressed.")
        if secret:
            print("That address opens your own library, so keep it to yourself.")
        if public:
            print_invitation(str(URL(public).with_path("/").with_query(query)))
        if has_screen() and sys.stdin.isatty() and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    run(make_app(options), listener, announce)
    return 0


def run(app: web.Application, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Until it is told to stop. `announce` is called once it answers."""

    def ready(_: str) -> None:
        announce()
        sys.stdout.flush()

    sys.setswitchinterval(_THREAD_SLICE)
    _allow_open_files()
    web.run_app(app, sock=listener, print=ready, shutdown_timeout=_SHUTDOWN_TIME)


def addresses(host: str, bound: str, port: int) -> tuple[str, str]:
    """The server's address for this computer, and the one for others, if it has any."""
    listening = ipaddress.ip_address(bound)
    own, public = host, "" if listening.is_loopback else host
    if listening.is_unspecified:
        own = DEFAULT_HOST if listening.version == 4 else "::1"
        public = _network_address(listening.version) or socket.gethostname()
    first, second = (
        name and str(URL.build(scheme="http", host=name, port=port)) for name in (own, public)
    )
    return first, second


def print_invitation(address: str) -> None:
    print(f"On a phone or another computer: {address}")
    try:
        segno.make_qr(address).terminal(sys.stdout, compact=True, border=2)
    except UnicodeEncodeError:
        print("This terminal cannot draw a QR code.")


def _network_address(version: int) -> str | None:
    """A home network's is preferred to that of a container's bridge or a VPN."""
    states = psutil.net_if_stats()
    found = [
        ipaddress.ip_address(each.address)
        for name, listed in psutil.net_if_addrs().items()
        for each in listed
        if each.family in (socket.AF_INET, socket.AF_INET6) and name in states and states[name].isup
    ]
    usable = [
        str(a) for a in found if a.version == version and not (a.is_loopback or a.is_link_local)
    ]
    return min(usable, key=lambda address: not address.startswith("192.168."), default=None)


def has_screen() -> bool:
    """Without a screen, Python would open a text browser in the server's own terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
