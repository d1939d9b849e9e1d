"""The page itself. Every view's address gives the same document, whose script does the rest."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from aiohttp import web
from yarl import URL

from uci_engine import drawing
from uci_engine.drawing.scenes import PICTURES
from uci_engine.web.identity import SECRET_PARAMETER, name_in
from uci_engine.web.site import SITE

# A module's `../../../drawing/` is the right path both on disk and here, where `..` stops at `/`.
_FOLDERS = Path(__file__).parent / "static", drawing.FOLDER
# Windows takes these from its registry, where they are often wrong.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_FILES = {
    f"/{path.relative_to(folder.parent).as_posix()}": path
    for folder in _FOLDERS
    for path in folder.rglob("*")
    if path.suffix in _TYPES
}
_PAGE = _FILES["/static/index.html"]
_VIEWS = (
    "game|invite|new|rules|library|puzzles|repertoire|analysis|editor|tournaments|settings|guests"
)

routes = web.RouteTableDef()


@routes.get("/")
@routes.get(f"/{{view:{_VIEWS}}}{{rest:(/.*)?}}")
async def page(request: web.Request) -> web.Response:
    site, query = request.app[SITE], dict(request.query)
    secret = query.pop(SECRET_PARAMETER, None)
    if secret is not None and site.recognition.is_secret(secret):
        # The secret goes into a cookie, and out of the address bar.
        response = _redirect(request.rel_url.with_query(query))
    elif site.options.game and request.path_qs == "/" and not name_in(request):
        response = _redirect(URL("/").with_query(game=site.options.game))
    else:
        response = _file(request, _PAGE)
    site.recognition.give_cookies(request, response)
    return response


@routes.get("/{mistyped:(?!(api|ws|static|drawing|pieces)/).+}")
async def no_page(request: web.Request) -> web.Response:
    """The page says so, and shows the way on."""
    response = _file(request, _PAGE)
    response.set_status(404 if response.status == 200 else response.status)
    request.app[SITE].recognition.give_cookies(request, response)
    return response


@routes.get("/static/{name:.+}")
@routes.get("/drawing/{name}")
async def static(request: web.Request) -> web.Response:
    if path := _FILES.get(request.path):
        return _file(request, path)
    raise web.HTTPNotFound


@routes.get("/pieces/{name}.svg")
async def piece(request: web.Request) -> web.Response:
    if picture := PICTURES.get(request.path):
        headers = {"Cache-Control": "max-age=31536000, immutable"}
        return web.Response(text=picture, content_type=_TYPES[".svg"], headers=headers)
    raise web.HTTPNotFound


def _redirect(address: URL) -> web.Response:
    return web.Response(status=302, headers={"Location": str(address)})


def _file(request: web.Request, path: Path) -> web.Response:
    body, packed, tag = _read(path, path.stat().st_mtime_ns)
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = packed, "gzip"
    kind = _TYPES[path.suffix]
    return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)


@cache
def _read(path: Path, changed: int) -> tuple[bytes, bytes, str]:
    body = path.read_bytes()
    return body, gzip.compress(body), f'W/"{hashlib.blake2b(body, digest_size=8).hexdigest()}"'
