"""Questions about many games at once: the explorer, a player's report, a book, and reviews."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

import msgspec
from aiohttp import web

from movegen.errors import InputError
from search.cores import usable_cores
from uci_engine.catalogue.registry import load_game
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.player import PlayerTally
from uci_engine.coach.printing import player_headline, player_tables
from uci_engine.coach.results import Accuracies
from uci_engine.library import Filter, Library, Season, explore, player_report
from uci_engine.library.books import USUAL_PLIES, book_of
from uci_engine.library.scoresheet import START
from uci_engine.table.state import State
from uci_engine.web.routes.library.filters import PATIENCE, POLL_TIME, attachment, consult
from uci_engine.web.site import Call, answers

routes = web.RouteTableDef()


class _Book(msgspec.Struct, frozen=True):
    plies: int = USUAL_PLIES
    least: int = 1


class SeasonGame(msgspec.Struct, frozen=True):
    id: int
    heading: str
    occasion: str
    accuracy: Accuracies


class SeasonNews(msgspec.Struct, omit_defaults=True):
    """What a review of many games has found since its last news."""

    total: int = 0
    progress: float = 0.0
    """In games."""
    games: list[SeasonGame] = []
    faults: list[str] = []
    is_done: bool = False
    recalled: int = 0
    headline: list[str] = []
    tables: Sequence[Sequence[Sequence[str]]] = ()


@routes.get("/api/library/explore")
@answers
async def explorer(call: Call) -> object:
    return await consult(call, explore)


@routes.get("/api/library/line")
@answers
async def line(call: Call) -> object:
    """The way to the filter's position, as a new analysis board takes it."""

    def way(_: Library, wanted: Filter) -> object:
        start, moves = wanted.line()
        return {"game": start.rules.spec, "start": wanted.position and str(start), "moves": moves}

    return await consult(call, way)


@routes.get("/api/games/{id}/reaches")
@answers
async def reaches(call: Call) -> object:
    """The node at which the game's main line first has the filter's position."""

    def node_in(library: Library, wanted: Filter) -> int:
        state, key = State(library.sheet(call.id)), wanted.board().state.key
        nodes = START, *state.sheet.onward(START)
        return next((node for node in nodes if state.position(node).state.key == key), START)

    return {"node": await consult(call, node_in)}


@routes.get("/api/library/report")
@answers
async def report(call: Call) -> object:
    return await consult(call, player_report, is_long=True)


@routes.get("/api/library/chosen/book")
@answers
async def book(call: Call) -> object:
    wish = call.query(_Book)
    if min(wish.plies, wish.least) < 1:
        raise InputError("a book needs at least 1 ply, and 1 game for each move")
    parts = await consult(call, book_of, wish.plies, wish.least, is_long=True)
    return web.Response(body=b"".join(parts), headers=attachment("book.bin"))


@routes.post("/api/library/chosen/review")
@answers
async def review(call: Call) -> object:
    """The answer is a line of JSON for each piece of news. Leaving the page stops the work."""
    site, season = call.site, await consult(call, Season)
    if not season:
        raise InputError("there is no such game to review; one in progress has to end first")
    async with site.reviews.held(call.visitor.name, PATIENCE):
        for spec in season.specs:
            with suppress(InputError):  # Each game of it will be named as it is skipped.
                await site.catalogue.prepare(load_game(spec, files=False))
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(call.request)
        stop, news = threading.Event(), [SeasonNews(total=len(season))]
        work = asyncio.ensure_future(asyncio.to_thread(_review, season, stop, news.append))
        try:
            with suppress(ConnectionError):
                while (news or not work.done()) and not call.is_abandoned:
                    await asyncio.wait([work], timeout=POLL_TIME)
                    lines = [msgspec.json.encode(news.pop(0)) + b"\n" for _ in range(len(news))]
                    text = site.fit_for(call.request, b"".join(lines).decode())
                    await response.write(text.encode())
        finally:
            stop.set()
            await work
        return response


def _review(season: Season, stop: threading.Event, tell: Callable[[SeasonNews], None]) -> None:
    """Half of the cores are left for play."""
    tally, done = PlayerTally(), 0
    reviews = season.review(
        threads=max(1, usable_cores() // 2),
        stop=stop,
        on_progress=lambda move, moves: tell(SeasonNews(progress=done + move / moves)),
    )
    try:
        with closing(reviews):
            for found in reviews:
                done += 1
                if isinstance(found, ReviewedGame):
                    tally.add(found)
                    facts = found.line, found.heading, found.occasion, found.review.accuracy
                    tell(SeasonNews(progress=done, games=[SeasonGame(*facts)]))
                else:
                    tell(SeasonNews(progress=done, faults=[f"Game {found.line}: {found.cause}."]))
    except InputError as error:
        tell(SeasonNews(faults=[f"The review has stopped: {error}."]))
    last = SeasonNews(is_done=True, recalled=season.recalled)
    if player := tally.review():
        last.headline, last.tables = player_headline(player), player_tables(player)
    tell(last)
