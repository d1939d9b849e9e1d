"""Listing, importing, downloading, deleting and restoring games."""

import asyncio
import math
import os
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
from aiohttp import web

from movegen.errors import FileError, InputError
from movegen.files import write_file
from uci_engine.catalogue.registry import load_game
from uci_engine.formats.games import check_name
from uci_engine.formats.notation import notation_of
from uci_engine.formats.text import CODE_PAGES
from uci_engine.library import collections, game_ids, search
from uci_engine.library.importing import Bounds
from uci_engine.library.searching import ALPHABETICAL, Sort, exported
from uci_engine.profile.profile import Profile
from uci_engine.web.routes.library.filters import (
    PATIENCE,
    POLL_TIME,
    attachment,
    consult,
    get_ready,
)
from uci_engine.web.site import Call, answers, download, performs

_PAGE = 25
_FAULTS_SHOWN = 20
_MOST_NAMED = 500
"""Games whose numbers fit in an address."""

routes = web.RouteTableDef()
routes.delete("/api/games/{id}")(performs(lambda call: call.profile.delete(call.id)))
routes.post("/api/library/erase")(performs(lambda call: call.profile.library.erase_deleted()))


class _Order(msgspec.Struct, frozen=True):
    sort: Sort = "date"
    reverse: bool = False
    page: int = 1


class _HostFile(msgspec.Struct, frozen=True):
    path: str

    @property
    def found(self) -> Path:
        if "\0" in self.path or not self.path.strip():
            raise FileError("that is not the name of a file")
        return Path(os.path.expanduser(self.path.strip()))


@routes.get("/api/library")
@answers
async def listing(call: Call) -> object:
    order = call.query(_Order)
    descending, offset = (order.sort in ALPHABETICAL) == order.reverse, (order.page - 1) * _PAGE
    page = await consult(call, search, order.sort, descending, offset, _PAGE)
    return {"entries": page.entries, "total": page.total, "pages": -(-page.total // _PAGE)}


@routes.get("/api/library/collections")
@answers
async def list_collections(call: Call) -> object:
    await get_ready(call)
    return list((await asyncio.to_thread(collections, call.profile.library)).items())


@routes.post("/api/library/chosen/{change:delete|restore|erase}")
@answers
async def change_chosen(call: Call) -> object:
    """The numbers come back, so that the page can undo it, unless there are too many to name."""
    profile, ids = call.profile, await consult(call, game_ids)
    changes = {
        "delete": profile.delete_many,
        "restore": profile.library.restore_many,
        "erase": profile.library.erase_many,
    }
    await asyncio.to_thread(changes[call.request.match_info["change"]], ids)
    return {"count": len(ids), "ids": ids if len(ids) <= _MOST_NAMED else []}


@routes.get("/api/library/chosen/download")
@answers
async def download_chosen(call: Call) -> object:
    """It is sent as it is written, since it may be far larger than memory."""
    _, texts = await consult(call, exported, "added", False, 1)
    game = call.request.query.get("game")
    suffix = notation_of(game, files=False).suffix if game else ".pgn"
    async with call.site.searches.held(call.visitor.name, PATIENCE):
        response = web.StreamResponse(headers=attachment(f"games{suffix}"))
        await response.prepare(call.request)
        with suppress(ConnectionError, InputError):
            while not call.is_abandoned:
                if not (text := await asyncio.to_thread(next, texts, b"")):
                    return response
                await response.write(text)
        # Breaking off tells the browser that the file is not whole.
        if transport := call.request.transport:
            transport.close()
        return response


@routes.post("/api/library")
@answers
async def upload(call: Call) -> object:
    """The body is the file, or the pasted text in UTF-8."""
    request, most = call.request, call.site.options.limits.upload_bytes
    async with call.site.imports.held(call.visitor.name, PATIENCE):
        data = bytearray()
        async for chunk in request.content.iter_any():
            data += chunk
            if len(data) > most:
                text = f"That is too large: the limit is {most / 1e6:g} MB."
                raise web.HTTPRequestEntityTooLarge(most, len(data), text=text)
        return await _import(call, bytes(data), request.query.get("name", ""))


@routes.post("/api/library/open")
@answers
async def open_host_file(call: Call) -> object:
    call.need_trust()
    return await _import(call, (await call.body(_HostFile)).found, "")


@routes.post("/api/games/{id}/save")
@answers
async def save_host_file(call: Call) -> object:
    call.need_trust()
    path = (await call.body(_HostFile)).found
    if check_name(path).exists():
        raise FileError(f"{path} exists already")
    _, text = await asyncio.to_thread(call.profile.export, call.id)
    await asyncio.to_thread(write_file, path, text)
    return {}


@routes.get("/api/games/{id}/download")
@answers
async def own_download(call: Call) -> object:
    return await _download(call, call.profile, call.id)


@routes.get("/api/invitations/{token}/download")
@answers
async def friends_download(call: Call) -> object:
    site, token = call.site, call.request.match_info["token"]
    invitation = await asyncio.to_thread(site.invitations.find, token)
    if not invitation.is_player(call.visitor.identity):
        raise web.HTTPForbidden(text="Only its players can download this game.")
    async with site.visitors.visit(invitation.inviter) as inviter:
        id = await asyncio.to_thread(invitation.game_in, inviter.profile.library)
        return await _download(call, inviter.profile, id)


async def _download(call: Call, profile: Profile, id: int) -> web.Response:
    reviewed = call.request.query.get("review") == "true"
    return download(*await asyncio.to_thread(profile.export, id, reviewed=reviewed))


async def _import(call: Call, source: bytes | Path, name: str) -> object:
    await get_ready(call)
    stop, assumed, limits = (
        threading.Event(),
        call.request.query.get("game"),
        call.site.options.limits,
    )
    spec = load_game(assumed, files=False).rules.spec if assumed else None
    if (encoding := call.request.query.get("encoding")) not in (None, *CODE_PAGES):
        raise InputError(f"the encoding must be one of {', '.join(CODE_PAGES)}")
    bounds = Bounds(math.inf if call.visitor.at_home else limits.import_seconds, limits.bad_games)
    collection = call.request.query.get("collection", "").strip() or None
    work = asyncio.to_thread(
        call.profile.import_games, source, name, spec, stop, None, bounds, encoding, collection
    )
    task = asyncio.ensure_future(work)
    try:
        while not (task.done() or call.is_abandoned):
            await asyncio.wait([task], timeout=POLL_TIME)
    finally:
        stop.set()
    imported = await task
    return {
        "text": imported.text,
        "added": imported.added,
        "duplicates": imported.duplicates,
        "collections": list(imported.collections),
        "first": imported.ids[:1],
        "is_whole": not (imported.bad or imported.cut_short),
        "faults": imported.skipped[:_FAULTS_SHOWN],
        "doubts": imported.doubts,
        "encodings": list(CODE_PAGES.items()) if imported.doubts else [],
    }
