"""Choosing a game, starting one, and finding those in progress."""

import asyncio
import io
from contextlib import suppress
from typing import Literal

import msgspec
import segno
from aiohttp import web

from movegen.errors import InputError
from uci_engine.catalogue.registry import Game, game_names, load_game
from uci_engine.drawing.scenes import picture_of
from uci_engine.library.listing import Entry
from uci_engine.library.seats import HUMAN, Seat, Seats
from uci_engine.profile.profile import Profile
from uci_engine.web.catalogue import describe
from uci_engine.web.site import Call, Json, answers

_IN_PROGRESS_SHOWN = 12

routes = web.RouteTableDef()


class _Wish(msgspec.Struct, frozen=True):
    game: str
    seats: Seats | None = None
    """By default the person has the side that can win, against the usual opponent."""
    clock: str = ""
    start: str | None = None
    moves: tuple[str, ...] = ()
    analysis: bool = False
    invite: Literal[0, 1] | None = None
    """The side that a friend is to take."""
    resume: bool = False
    """Take up an unfinished game of this kind, if there is one."""


@routes.get("/api/catalogue")
@answers
async def catalogue(call: Call) -> object:
    return await call.site.catalogue.games()


@routes.get("/api/catalogue/{spec}")
@answers
async def variant(call: Call) -> object:
    await call.site.catalogue.games()
    spec = call.request.match_info["spec"]
    return await asyncio.to_thread(lambda: describe(load_game(spec, files=False)))


@routes.get("/api/variants")
@answers
async def variants(call: Call) -> object:
    """The games for which the visitor last chose other parameters than the usual ones."""
    await call.site.catalogue.games()
    specs = call.profile.settings.specs
    names = [name for name in game_names() if specs.get(name, name) != name]
    return await asyncio.to_thread(lambda: [describe(call.profile.usual_game(it)) for it in names])


@routes.post("/api/games")
@answers
async def start(call: Call) -> object:
    wish = await call.body(_Wish)
    await call.site.catalogue.games()
    return {"id": await asyncio.to_thread(_start, call, wish)}


@routes.get("/api/in-progress")
@answers
async def in_progress(call: Call) -> object:
    await call.site.catalogue.games()
    library = call.profile.library
    page = await asyncio.to_thread(library.page, in_progress=True, limit=_IN_PROGRESS_SHOWN)
    return await asyncio.to_thread(_pictured, call.profile, page.entries)


@routes.get("/api/invitations/{token}/qr.svg")
@answers
async def qr_code(call: Call) -> object:
    request, site = call.request, call.site
    invitation = await asyncio.to_thread(site.invitations.find, request.match_info["token"])
    address = f"{site.options.public or request.url.origin()}/invite/{invitation.token}"
    picture = io.BytesIO()
    segno.make_qr(address).save(picture, "svg", light="#fff", border=2, omitsize=True)
    return web.Response(body=picture.getvalue(), content_type="image/svg+xml")


def _start(call: Call, wish: _Wish) -> int:
    profile = call.profile
    game = load_game(wish.game, files=False)
    if wish.resume and (id := _unfinished(call, game)):
        return id
    if wish.invite is not None and (game.rules.is_solitaire or wish.analysis):
        raise InputError("Only a game for two can have an invitation.")
    seats, spec = _seats(profile, game, wish), game.rules.spec
    own = None if wish.invite is None else 1 - wish.invite
    id = profile.new_game(spec, seats, wish.clock, wish.start, wish.moves, wish.analysis, own)
    if wish.invite is not None:
        call.site.invitations.make(
            call.visitor.identity, profile.library.stamp(id).key, wish.invite
        )
    return id


def _seats(profile: Profile, game: Game, wish: _Wish) -> Seats:
    if wish.analysis:
        return HUMAN, HUMAN
    person = Seat(name=profile.settings.name)
    if wish.invite is not None:
        return (person, HUMAN) if wish.invite else (HUMAN, person)
    opponent = profile.usual_opponents(game)[0]
    seats = wish.seats or ((opponent, HUMAN) if game.rules.favoured_side else (HUMAN, opponent))
    for seat in seats:
        if seat.kind == "engine" and seat not in profile.opponents(game):
            raise InputError(f"{seat.title} is not listed, or cannot play {game.rules.title}.")
    return profile.with_own_name(seats)


def _unfinished(call: Call, game: Game) -> int | None:
    library = call.profile.library
    for entry in library.page(game=game.rules.name, in_progress=True).entries:
        is_private = not call.site.invitations.to_game(entry.key)
        has_person = any(seat.is_human for seat in library.sheet(entry.id).seats)
        if entry.game == game.rules.spec and is_private and has_person:
            return entry.id
    return None


def _pictured(profile: Profile, entries: list[Entry]) -> list[Json]:
    described = []
    for entry in entries:
        with suppress(InputError):  # Its game is no longer installed.
            described.append({"entry": entry, "scene": picture_of(profile.position(entry))})
    return described
