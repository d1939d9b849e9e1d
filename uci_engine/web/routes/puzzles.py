"""Puzzles from the visitor's own games. The solution stays here until it is found or given up."""

import asyncio

import msgspec
from aiohttp import web

from movegen.position import Position
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.drawing.scenes import gesture_json, picture_of
from uci_engine.formats.notation import notation_of
from uci_engine.study.practice import Practice
from uci_engine.web.site import Call, Json, answers

_STOCK = 20

routes = web.RouteTableDef()


class _Choice(msgspec.Struct, frozen=True):
    theme: str = ""


class _Try(msgspec.Struct, frozen=True):
    played: int
    move: str | None = None


@routes.post("/api/puzzles/next")
@answers
async def next_puzzle(call: Call) -> object:
    """With none due, it looks through a few more moves. The page asks until it has an answer, so
    the search ends when the page is closed."""
    theme = call.query(_Choice).theme
    await _look(call, theme, 1)
    return await asyncio.to_thread(_standing, call.profile.practice, theme)


@routes.post("/api/puzzles/{id}/others")
@answers
async def others(call: Call) -> object:
    """While one is being solved the page asks for more to be found, to have themes to offer."""
    has_looked = await _look(call, "", _STOCK)
    themes = await asyncio.to_thread(call.profile.practice.themes, call.id)
    return {"themes": themes, "is_complete": not has_looked}


@routes.get("/api/puzzles/{id}")
@answers
async def puzzle(call: Call) -> object:
    await call.site.catalogue.games()
    return await asyncio.to_thread(_set, call.profile.practice, call.id)


@routes.post("/api/puzzles/{id}")
@answers
async def attempt(call: Call) -> object:
    return await asyncio.to_thread(_answer, call.profile.practice, call.id, await call.body(_Try))


async def _look(call: Call, theme: str, stock: int) -> bool:
    """Through a few more moves, if fewer puzzles than that are due. Says whether it did."""
    site, practice = call.site, call.profile.practice
    await site.catalogue.games()
    if entry := await asyncio.to_thread(practice.next_to_search, theme, stock):
        async with site.reviews.held(call.visitor.name):
            if entry.game.partition(":")[0] in game_names():
                await site.catalogue.prepare(load_game(entry.game, files=False))
            await asyncio.wrap_future(practice.search(entry))
    return bool(entry)


def _standing(practice: Practice, theme: str) -> Json:
    cards, due, wanted = practice.cards(), {it.id for it in practice.due()}, practice.due(theme)
    later = [card.due for card in cards if card.due is not None and card.id not in due]
    return {
        "next": wanted[0].id if wanted else None,
        "others": len(due) - len(wanted),
        "unsearched": len(practice.unsearched()),
        "later": len(later),
        "returns": min(later, default=None),
        "learned": sum(card.is_learned for card in cards),
    }


def _set(practice: Practice, id: int) -> Json:
    card, position = practice.card(id), practice.position(id)
    return {
        "game": card.puzzle.game,
        "goal": card.puzzle.goal,
        "mover": position.mover,
        "played": card.played,
        "source": f"/game/{card.game}/review#{card.node}",
        "is_back": card.memory is not None,
        "choices": practice.themes(id),
        **_shown(position),
    }


def _answer(practice: Practice, id: int, attempt: _Try) -> Json:
    answer = practice.answer(id, attempt.played, attempt.move)
    position, steps = practice.position(id, attempt.played), []
    texts = notation_of(position.rules.spec, files=False).spell(position, answer.moves)
    for move, text in zip(answer.moves, texts, strict=False):
        last = gesture_json(position.rules.scene(position.state).gestures[move])
        position = position.play(move)
        steps.append({"text": text, "last": last, **_shown(position)})
    card = practice.card(id)
    return {
        "right": answer.right,
        "solved": answer.solved,
        "steps": steps,
        "returns": card.due,
        "themes": card.themes if answer.solved else (),
    }


def _shown(position: Position) -> Json:
    return {"position": str(position), "scene": picture_of(position, playable=True)}
