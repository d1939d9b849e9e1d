"""Who a request is from: the owner of the data folder, or a guest.

Where a request comes from says nothing, since a proxy or a tunnel makes every visitor local.
"""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from aiohttp import web

from movegen.errors import InputError

COOKIE = "zermelo-guest"
SECRET_PARAMETER = "owner"
HOST = ""
"""As the name of a library: the owner's."""
NAME = re.compile("[0-9a-f]{32}")
"""Of a browser. It goes into a path, so a cookie of any other form counts as none."""

_SECRET_FILE = "owner.secret"
_COOKIE_SECONDS = 365 * 24 * 3600


class Identity(msgspec.Struct, frozen=True):
    """Both names are secrets, and are never sent to anybody else."""

    browser: str
    library: str
    """`HOST`, or a guest's, which is named for their browser."""


def owners_secret(folder: Path) -> str:
    """The same from one run to the next, if the folder can be written to."""
    path = folder / _SECRET_FILE
    with suppress(OSError, UnicodeError):
        if NAME.fullmatch(kept := path.read_text().strip()):
            return kept
    secret = secrets.token_hex(16)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secret)
    return secret


class Recognition:
    """With no `secret`, everybody is the owner. With `shared`, guests use the owner's library."""

    def __init__(self, secret: str | None, *, shared: bool) -> None:
        self._secret, self._shared = secret, shared
        # A browser sends a cookie to every port, so two servers must not use one name.
        self._cookie = f"zermelo-owner-{hashlib.sha256((secret or '').encode()).hexdigest()[:8]}"

    def is_owner(self, request: web.Request) -> bool:
        return self.is_secret(request.cookies.get(self._cookie, ""))

    def is_secret(self, text: str) -> bool:
        return not self._secret or (text.isascii() and secrets.compare_digest(text, self._secret))

    def identity(self, request: web.Request) -> Identity:
        name = name_in(request)
        if self._shared or self.is_owner(request):
            return Identity(name or "nameless", HOST)
        if not name:
            raise InputError("Zermelo needs a cookie to find your games. Allow it, and reload.")
        return Identity(name, name)

    def give_cookies(self, request: web.Request, response: web.StreamResponse) -> None:
        cookies = {COOKIE: name_in(request) or secrets.token_hex(16)}
        has_secret = self.is_secret(request.query.get(SECRET_PARAMETER, ""))
        if self._secret and (has_secret or self.is_owner(request)):
            cookies[self._cookie] = self._secret
        for name, value in cookies.items():
            response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")


def name_in(request: web.Request) -> str | None:
    name = request.cookies.get(COOKIE, "")
    return name if NAME.fullmatch(name) else None
