"""What every request must pass, and what every answer carries."""

import ipaddress
import socket
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from movegen.errors import InputError
from uci_engine.web.limits import Busy
from uci_engine.web.site import SITE

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # An invitation's address is a secret.
    "Referrer-Policy": "same-origin",
}


@web.middleware
async def own_pages_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any site that the user has open could otherwise drive the server, directly or by pointing a
    name of its own at this address."""
    origin = request.headers.get("Origin")
    try:
        is_foreign = origin is not None and URL(origin).raw_authority != request.host
        is_known = _is_own_name(request.url.host or "", request.app[SITE].options.host)
    except ValueError:
        is_foreign, is_known = True, False
    if is_foreign or not is_known:
        raise web.HTTPForbidden(text="Zermelo answers only its own page.")
    return await handler(request)


@web.middleware
async def plain_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        text = request.app[SITE].fit_for(request, str(error))
        return web.Response(status=429 if isinstance(error, Busy) else 400, text=text)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


def _is_own_name(name: str, host: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    computer = socket.gethostname().lower()
    return name in ("localhost", host.lower(), computer, f"{computer}.local")
