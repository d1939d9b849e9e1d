"""The owner's view of the guests' libraries."""

import asyncio
from typing import Annotated

import msgspec
from aiohttp import web

from uci_engine.web.guests import Guests
from uci_engine.web.site import Call, answers

_PAGE = 25

routes = web.RouteTableDef()


class _Query(msgspec.Struct, frozen=True):
    page: Annotated[int, msgspec.Meta(ge=1)] = 1
    removed: bool = False


@routes.get("/api/guests")
@answers
async def listing(call: Call) -> object:
    query = call.query(_Query)
    entries, total = await asyncio.to_thread(
        _guests(call).page, (query.page - 1) * _PAGE, _PAGE, removed=query.removed
    )
    return {"entries": entries, "total": total, "pages": -(-total // _PAGE)}


@routes.post("/api/guests/{guest}/take")
@answers
async def take_in(call: Call) -> object:
    await call.site.catalogue.games()
    return {"added": await asyncio.to_thread(_guests(call).take_in, _id(call))}


@routes.delete("/api/guests/{guest}")
@answers
async def remove(call: Call) -> object:
    await _guests(call).remove(_id(call))
    return {}


@routes.post("/api/guests/{guest}/restore")
@answers
async def restore(call: Call) -> object:
    await _guests(call).restore(_id(call))
    return {}


@routes.post("/api/guests/{guest}/erase")
@answers
async def erase(call: Call) -> object:
    await asyncio.to_thread(_guests(call).erase, _id(call))
    return {}


def _guests(call: Call) -> Guests:
    if not call.site.recognition.is_owner(call.request):
        raise web.HTTPForbidden(text="Only the host may see the guests' libraries.")
    return call.site.guests


def _id(call: Call) -> str:
    return call.request.match_info["guest"]
