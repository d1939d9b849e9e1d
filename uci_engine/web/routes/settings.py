"""A visitor's choices, the host's list of engines, and stopping the server."""

import asyncio
from typing import Any, NotRequired, TypedDict

import msgspec
from aiohttp import web

from movegen.errors import InputError, quoted
from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO
from uci_engine.library.settings import Settings
from uci_engine.web.limits import Limits
from uci_engine.web.site import Call, answers

_OFFERED = ("name", "specs", "mode", "sides", "opponent", "rival", "clock", "move_time", "pace")
"""Not `engines`, whose commands are the host's alone to see and to change."""
_OfferedSettings = msgspec.defstruct(
    "Settings",
    [(it.name, it.type) for it in msgspec.structs.fields(Settings) if it.name in _OFFERED],
)
_MOST_BYTES = 16_000

routes = web.RouteTableDef()


class _Engine(msgspec.Struct, frozen=True):
    command: str = ""
    name: str = ""


class Session(TypedDict):
    settings: _OfferedSettings  # type: ignore[valid-type]
    engines: list[str]
    levels: list[str]
    ratings: tuple[int, int]
    trusted: bool
    at_home: bool
    owner: bool
    desktop: bool
    public: str
    limits: Limits
    warnings: NotRequired[list[str]]
    fault: NotRequired[str]
    damage: NotRequired[str]


@routes.get("/api/session")
@answers
async def session(call: Call) -> object:
    profile = call.profile
    await asyncio.to_thread(profile.reload_settings)
    damage = await asyncio.to_thread(lambda: profile.damage)
    warnings, profile.warnings = profile.warnings, []
    return _session(call) | {"warnings": warnings, "fault": profile.fault, "damage": damage}


@routes.delete("/api/damage")
@answers
async def dismiss_damage(call: Call) -> object:
    await asyncio.to_thread(call.profile.dismiss_damage)
    return {}


@routes.patch("/api/settings")
@answers
async def change(call: Call) -> object:
    values = await call.body(dict[str, Any])
    if len(await call.request.read()) > _MOST_BYTES:
        raise InputError(f"settings have at most {_MOST_BYTES} bytes")
    if unknown := [name for name in values if name not in _OFFERED]:
        raise InputError(f"the page has no setting {quoted(unknown[0])}")
    await asyncio.to_thread(call.profile.change_settings, **values)
    return _session(call)


@routes.post("/api/engines")
@answers
async def add_engine(call: Call) -> object:
    call.need_trust()
    await asyncio.to_thread(call.profile.add_engine, (await call.body(_Engine)).command)
    return _session(call)


@routes.delete("/api/engines")
@answers
async def remove_engine(call: Call) -> object:
    call.need_trust()
    await asyncio.to_thread(call.profile.remove_engine, (await call.body(_Engine)).name)
    return _session(call)


@routes.post("/api/quit")
@answers
async def quit_program(call: Call) -> object:
    if not call.site.options.desktop:
        raise web.HTTPForbidden(text="Only the host may stop this server.")
    # Requests that have begun, as this one has, are answered before it stops.
    asyncio.get_running_loop().call_soon(_stop)
    return {}


def _stop() -> None:
    raise web.GracefulExit


def _session(call: Call) -> Session:
    options, settings = call.site.options, call.profile.settings
    return {
        "settings": _OfferedSettings(**{name: getattr(settings, name) for name in _OFFERED}),
        "engines": list(settings.engines),
        "levels": list(LEVELS),
        "ratings": (LOWEST_ELO, HIGHEST_ELO),
        "trusted": options.trusted,
        "at_home": call.visitor.at_home,
        "owner": call.site.recognition.is_owner(call.request),
        "desktop": options.desktop,
        "public": options.public,
        "limits": options.limits,
    }
