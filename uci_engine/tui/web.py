"""Serves the interface to a browser."""

import ipaddress
import os
import re
import secrets
import shlex
import socket
import subprocess
import sys
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from aiohttp import web
from textual_serve.server import Server
from yarl import URL

from uci_engine.tui import visit

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000

_SHUTDOWN_TIME = 3.0
"""Seconds that open pages get to close."""
_COOKIE = "zermelo-guest"
_COOKIE_SECONDS = 365 * 24 * 3600
_NAME_DIGITS = 32


def _guest_name(request: web.Request) -> str:
    """What a browser's games are kept under. It goes into a path and a command, so a cookie of any
    other form counts as none."""
    name = request.cookies.get(_COOKIE, "")
    is_sound = re.fullmatch(f"[0-9a-f]{{{_NAME_DIGITS}}}", name)
    return name if is_sound else secrets.token_hex(_NAME_DIGITS // 2)


class _Server(Server):
    trusted = False

    async def handle_index(self, request: web.Request) -> web.StreamResponse:
        response = await super().handle_index(request)
        name = _guest_name(request)
        response.set_cookie(_COOKIE, name, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        # A server has one command for all of its visits, so each visit gets a copy of the server.
        own = copy(self)
        own.command += " " + (visit.TRUSTED if self.trusted else _guest_name(request))
        return await Server.handle_websocket(own, request)

    async def _make_app(self) -> web.Application:
        app = await super()._make_app()
        app.middlewares.append(self._own_pages_only)
        return app

    async def on_startup(self, app: web.Application) -> None:
        print(f"Zermelo is at {self.public_url} until Ctrl+C is pressed.", flush=True)

    @web.middleware
    async def _own_pages_only(self, request: web.Request, handler: Any) -> web.StreamResponse:
        """Any site that the user has open could otherwise drive the interface through a socket,
        directly or by pointing a name of its own at this address."""
        origin = request.headers.get("Origin")
        try:
            foreign = origin is not None and URL(origin).raw_authority != request.host
            known = self._is_own_name(request.url.host or "")
        except ValueError:
            foreign, known = True, False
        if foreign or not known:
            raise web.HTTPForbidden(text=f"Zermelo answers only its own page, {self.public_url}")
        response: web.StreamResponse = await handler(request)
        return response

    def _is_own_name(self, name: str) -> bool:
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name))
        computer = socket.gethostname().lower()
        return name in ("localhost", self.host.lower(), computer, f"{computer}.local")


def serve(spec: str | None, host: str | None, port: int | None, *, trusted: bool) -> int:
    host, port = host or DEFAULT_HOST, DEFAULT_PORT if port is None else port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        print(f"zermelo play: cannot listen on {host}, port {port}: {error}", file=sys.stderr)
        return 1
    port = listener.getsockname()[1]
    os.environ[visit.GAME_VARIABLE] = spec or ""
    words = [sys.executable, "-P", "-m", visit.__name__]
    server = _Server(
        subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words),
        host,
        port,
        "Zermelo",
        str(URL.build(scheme="http", host=host, port=port)),
        templates_path=Path(__file__).parent,
    )
    server.trusted = trusted
    web.run_app(server._make_app(), sock=listener, print=None, shutdown_timeout=_SHUTDOWN_TIME)
    return 0
