"""Tournaments, which go on whether or not a page is watching."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal, TypedDict

import msgspec
from aiohttp import web

from movegen.errors import InputError
from uci_engine.catalogue.registry import load_game
from uci_engine.client import TimeControl
from uci_engine.drawing.scenes import gesture_json, scene_json
from uci_engine.formats.notation import notation_of
from uci_engine.library.listing import wording_of
from uci_engine.library.seats import Seat
from uci_engine.profile.tournaments import LiveTournament
from uci_engine.web.channel import Channel, converses
from uci_engine.web.site import Call, Json, answers, download, performs

_REST_SECONDS = 0.15

routes = web.RouteTableDef()
routes.delete("/api/tournaments/{id}")(
    performs(lambda call: call.profile.delete_tournament(call.id))
)
routes.post("/api/tournaments/{id}/restore")(
    performs(lambda call: call.profile.library.restore_tournament(call.id))
)
routes.post("/api/tournaments/{id}/erase")(
    performs(lambda call: call.profile.library.erase_tournament(call.id))
)
routes.post("/api/tournaments/{id}/stop")(
    performs(lambda call: call.profile.tournament(call.id).stop(wait=True))
)


class ListedTournament(TypedDict):
    id: int
    title: str
    names: tuple[str, ...]
    date: str
    games: int
    total: int
    state: Literal["running", "over", "stopped", "failed"]


class _Query(msgspec.Struct, frozen=True):
    deleted: bool = False


class _Plan(msgspec.Struct, frozen=True):
    game: str
    seats: list[Seat]
    pairs: int
    clock: str


@routes.get("/api/tournaments")
@answers
async def listing(call: Call) -> object:
    running, deleted = call.profile.running_tournaments(), call.query(_Query).deleted
    return [
        ListedTournament(
            id=entry.id,
            title=wording_of(entry.game).title,
            names=entry.names,
            date=entry.date,
            games=entry.games,
            total=entry.total,
            state="running" if entry.id in running else entry.state,
        )
        for entry in await asyncio.to_thread(call.profile.library.tournaments, deleted=deleted)
    ]


@routes.post("/api/tournaments")
@answers
async def start(call: Call) -> object:
    plan, most = await call.body(_Plan), call.site.options.limits.entrants
    if not 2 <= (players := len(plan.seats)) <= most:
        raise InputError(f"A tournament has from 2 to {most} players.")
    async with _starting(call, plan.game, plan.pairs * players * (players - 1), plan.clock):
        arguments = plan.game, plan.seats, plan.pairs, plan.clock
        return {"id": await asyncio.to_thread(call.profile.start_tournament, *arguments)}


@routes.post("/api/tournaments/{id}/resume")
@answers
async def resume(call: Call) -> object:
    entry = await asyncio.to_thread(call.profile.library.tournament, call.id)
    if entry.id not in call.profile.running_tournaments():
        async with _starting(call, entry.game, entry.total, entry.clock):
            await asyncio.to_thread(call.profile.resume_tournament, entry.id)
    return {}


@routes.get("/api/tournaments/{id}/download")
@answers
async def games(call: Call) -> object:
    live = await asyncio.to_thread(call.profile.tournament, call.id)
    name = f"tournament-{live.id}{notation_of(live.game).suffix}"
    return download(name, await asyncio.to_thread(live.export))


@routes.get("/ws/tournaments/{id}")
@converses
async def watch(call: Call, channel: Channel) -> None:
    live = await asyncio.to_thread(call.profile.tournament, call.id)
    unsubscribe = live.subscribe(channel.wake)
    try:
        async with channel.showing(lambda: asyncio.to_thread(_describe, live), _REST_SECONDS):
            async for _ in channel.messages():
                call.visitor.pace.spend()
    finally:
        unsubscribe()


@asynccontextmanager
async def _starting(call: Call, spec: str, games: int, clock: str) -> AsyncIterator[None]:
    site, limits, control = call.site, call.site.options.limits, TimeControl.parse(clock)
    seconds, increment = limits.tournament_clock
    if not call.visitor.at_home and games > limits.tournament_games:
        most = limits.tournament_games
        raise InputError(f"A guest's tournament has at most {most} games, and this has {games:,}.")
    is_slow = control.moves or control.seconds > seconds or control.increment > increment
    if not call.visitor.at_home and is_slow:
        raise InputError(f"A guest's tournament has a clock of at most {seconds}+{increment}.")
    await site.catalogue.games()
    await site.catalogue.prepare(load_game(spec, files=False))
    async with site.starting:
        everybodys = sum(len(each.running_tournaments()) for each in site.visitors.profiles())
        site.tournaments.check(len(call.profile.running_tournaments()), everybodys)
        yield


def _describe(live: LiveTournament) -> Json:
    snapshot = live.snapshot()
    state = msgspec.structs.asdict(snapshot)
    if board := snapshot.board:
        drawn = {"scene": scene_json(board.scene, playable=False), "last": gesture_json(board.last)}
        state["board"] = msgspec.structs.asdict(board) | drawn
    return state
