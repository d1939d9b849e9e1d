"""What the server answers about many games at once. These need no browser."""

import json

import aiohttp
import pytest

from movegen.errors import FileError
from tests.uci_engine.library.archives import rounds
from tests.uci_engine.web.test_guards import awaited, guest
from uci_engine.web.limits import Limits

MARKUP = "<i>Cy</i>"
LINES = [
    ("Ann Lee", "Bob", "e4 e5 Nf3 Nc6", "1-0", 20),
    ("Ann Lee", MARKUP, "e4 c5 Nf3 d6", "0-1", 6),
    ("Bob", "Ann Lee", "Nf3 (d4 d5) Nc6 e4 e5 Bc4", "1/2-1/2", 2),
]
SEASON = "".join(
    f'[White "{white}"]\n[Black "{black}"]\n[Date "{2000 + n}.01.02"]\n[WhiteElo "1500"]\n\n'
    f"{moves} {result}\n\n"
    for white, black, moves, result, count in LINES
    for n in range(count)
)
SHORT = "".join(
    f'[Variant "tictactoe"]\n[White "Ann"]\n[Round "{n}"]\n\na1 b2 b1 c1 a2 a3 0-1\n\n'
    for n in range(2)
)


@awaited
async def test_a_review_of_many_is_stored_and_summed_up(serve):
    async def review(query):
        async with me.session.post(f"/api/library/chosen/review?{query}") as response:
            return list(map(json.loads, (await response.text()).splitlines()))

    async with guest(serve()) as me:
        await me.ask("POST", "library", data=SHORT)
        assert [game["id"] for it in await review("ids=2") for game in it.get("games", [])] == [2]
        first, *_, last = await review("player=ann")
        assert (first["total"], last["recalled"]) == (2, 1)
        assert last["headline"][0].endswith("in 2 games, scoring 0%")


@awaited
async def test_a_full_library_stores_no_more_reviews(serve):
    async with guest(serve(limits=Limits(storage_bytes=100_000))) as me:
        await me.ask("POST", "library", data=SHORT + rounds(2000))
        async with me.session.post("/api/library/chosen/review?game=tictactoe") as response:
            assert "this library is full" in await response.text()


@awaited
async def test_a_download_that_fails_does_not_pass_for_a_whole_one(serve, monkeypatch):
    def fail(*_):
        raise FileError("the library was changed meanwhile")

    async with guest(serve()) as me:
        await me.ask("POST", "library", data=SEASON)
        async with me.session.get("/api/library/chosen/download?result=draw") as response:
            assert (await response.read()).count(b"[Event") == 2
        monkeypatch.setattr("uci_engine.library.searching.format_batch", fail)
        with pytest.raises(aiohttp.ClientPayloadError):
            await (await me.session.get("/api/library/chosen/download")).read()


@awaited
async def test_a_question_that_means_nothing_is_refused_and_changes_nothing(serve):
    async with guest(serve()) as me:
        await me.ask("POST", "library", data=SEASON)
        for path in (
            "library?sort=luck",
            "library?rating=high",
            "library?tag=ECO",
            "library?game=docs/examples/hex.py",
            "library/explore?position=nonsense",
            "library/line?moves=e5",
            "library/report",
            "library/chosen/book?plies=0",
            "library/chosen/download?collection=none",
            "games/99/reaches",
        ):
            assert (await me.ask("GET", path)).startswith("400"), path
        assert (await me.ask("POST", "library/chosen/review?player=nobody")).startswith("400")
        for path in ("delete?ids=", "erase?ids=1"):
            await me.ask("POST", f"library/chosen/{path}")
        assert (await me.ask("GET", "library"))["total"] == 28
