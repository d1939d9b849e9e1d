"""Choosing a game, starting one, and finding those in progress."""

import asyncio
import io
from contextlib import suppress
from typing import Literal

import msgspec
import segno
from aiohttp import web

from movegen.errors import InputError
from uci_engine.registry import Game, load_game
from uci_engine.table import HUMAN, Club, Entry, Seat, Seats
from uci_engine.web.scenes import Json, picture_of
from uci_engine.web.site import Call, answers

_IN_PROGRESS_SHOWN = 12

routes = web.RouteTableDef()


class _Wish(msgspec.Struct, frozen=True):
    game: str
    """A name alone means the parameters that were last chosen, unless `exact`."""
    exact: bool = False
    seats: Seats | None = None
    """By default the person moves first, against the usual opponent."""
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


@routes.post("/api/games")
@answers
async def start(call: Call) -> object:
    wish = await call.body(_Wish)
    await call.site.catalogue.games()
    return {"id": await asyncio.to_thread(_start, call, wish)}


@routes.get("/api/in-progress")
@answers
async def in_progress(call: Call) -> object:
    site, club = call.site, call.club
    await site.catalogue.games()
    page = await asyncio.to_thread(club.library.page, in_progress=True, limit=_IN_PROGRESS_SHOWN)
    found = {f"/game/{entry.id}": (club, entry) for entry in page.entries}
    accepted = await asyncio.to_thread(site.invitations.accepted_by, call.visitor.name)
    for invitation in accepted[:_IN_PROGRESS_SHOWN]:
        with suppress(InputError):  # The friend has deleted it.
            async with site.visitors.visit(invitation.owner) as owner:
                entry = await asyncio.to_thread(owner.club.library.entry, invitation.game)
            if site.options.at_home:
                found.pop(f"/game/{entry.id}", None)
            if entry.in_progress:
                found[f"/invite/{invitation.token}"] = owner.club, entry
    return await asyncio.to_thread(_pictured, found)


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
    club = call.club
    is_exact = wish.exact or ":" in wish.game
    game = load_game(wish.game, files=False) if is_exact else club.usual_game(wish.game.lower())
    if wish.resume and (id := _unfinished(call, game)):
        return id
    if wish.invite is not None and (game.rules.is_solitaire or wish.analysis):
        raise InputError("Only a game for two can have an invitation.")
    seats, spec = _seats(club, game, wish), game.rules.spec
    id = club.new_game(spec, seats, wish.clock, wish.start, wish.moves, wish.analysis)
    if wish.invite is not None:
        call.site.invitations.make(call.visitor.name, id, wish.invite)
    return id


def _seats(club: Club, game: Game, wish: _Wish) -> Seats:
    if wish.analysis:
        return HUMAN, HUMAN
    person = Seat(name=club.settings.name)
    if wish.invite is not None:
        return (person, HUMAN) if wish.invite else (HUMAN, person)
    seats = wish.seats or (HUMAN, club.usual_opponents(game)[0])
    for seat in seats:
        if seat.kind == "engine" and seat not in club.opponents(game):
            raise InputError(f"{seat.title} is not listed, or cannot play {game.rules.title}.")
    return club.with_own_name(seats)


def _unfinished(call: Call, game: Game) -> int | None:
    library = call.club.library
    for entry in library.page(game=game.rules.name, in_progress=True).entries:
        is_private = not call.site.invitations.to_game(call.visitor.name, entry.id)
        has_person = any(seat.is_human for seat in library.sheet(entry.id).seats)
        if entry.game == game.rules.spec and is_private and has_person:
            return entry.id
    return None


def _pictured(entries: dict[str, tuple[Club, Entry]]) -> list[Json]:
    described = []
    for address, (club, entry) in sorted(entries.items(), key=lambda item: -item[1][1].updated):
        with suppress(InputError):  # Its game is no longer installed.
            scene = picture_of(club.position(entry))
            described.append({"address": address, "entry": entry, "scene": scene})
    return described
