"""What the library's routes share: the filter in an address, and asking with it."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, Literal, TypeVar

import msgspec

from uci_engine.library import Filter, compiling
from uci_engine.library.filters import SIDES, read_ids, read_moves, read_ratings, read_tag
from uci_engine.web.site import Call

# Both in seconds.
POLL_TIME = 0.1
PATIENCE = 3.0
"""For work that has been abandoned to give up its place."""

_Answer = TypeVar("_Answer")


class _Asked(msgspec.Struct, frozen=True):
    """As on the command line. An empty part is one that was not given."""

    game: str = ""
    position: str = ""
    moves: str = ""
    material: str = ""
    player: str = ""
    side: Literal["", "first", "second"] = ""
    opponent: str = ""
    since: str = ""
    until: str = ""
    result: str = ""
    rating: str = ""
    collection: str = ""
    tag: str = ""
    words: str = ""
    ids: str | None = None
    """An empty list chooses no game, and not every one."""
    deleted: bool = False


def filter_in(call: Call) -> Filter:
    asked = call.query(_Asked)
    return Filter(
        game=asked.game or None,
        position=asked.position or None,
        moves=read_moves(asked.moves),
        material=asked.material or None,
        player=asked.player or None,
        side=SIDES.get(asked.side),
        opponent=asked.opponent or None,
        since=asked.since or None,
        until=asked.until or None,
        result=asked.result or None,
        rating=read_ratings(asked.rating) if asked.rating else None,
        collection=asked.collection or None,
        tags=dict([read_tag(asked.tag)] if asked.tag else []),
        words=asked.words,
        ids=None if asked.ids is None else read_ids(asked.ids),
        deleted=asked.deleted,
    )


async def get_ready(call: Call) -> None:
    await call.site.catalogue.games()
    await asyncio.to_thread(compiling.prepare)


async def consult(
    call: Call, question: Callable[..., _Answer], *more: Any, is_long: bool = False
) -> _Answer:
    """`question` takes a library and a filter. One that replays every game counts as a search."""
    site, wanted = call.site, filter_in(call)
    await get_ready(call)
    place = site.searches.held(call.visitor.name, PATIENCE)
    async with place if is_long or wanted.material else nullcontext():
        return await asyncio.to_thread(question, call.profile.library, wanted, *more)


def attachment(name: str) -> dict[str, str]:
    disposition = f'attachment; filename="{name}"'
    return {"Content-Disposition": disposition, "Content-Type": "application/octet-stream"}
