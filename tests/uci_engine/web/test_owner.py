"""Whose library a browser gets, and what an import may cost. These need no browser."""

import asyncio
import gzip
import shutil
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest

from tests.uci_engine.web.serving import SECRET
from tests.uci_engine.web.test_guards import LEVELS, Guest, awaited, guest, hear
from uci_engine.formats.entries import GameEntry
from uci_engine.web.identity import owners_secret
from uci_engine.web.limits import Limits

VERSION_1 = Path(__file__).parent.parent / "library" / "version1"
GUS, FRIEND = "fedcba9876543210fedcba9876543210", "00112233445566778899aabbccddeeff"
ACCEPTED, MISNUMBERED = "D0gz09aNeLPVE643K0fEjWl-", "OhfrxZjAnlEJaWQXIY8Qr3Ec"
"""Gus's invitations there. The number in the second is now that of a private game."""
PRIVATE = '[White "Private"]\n\n1. c4 *'


@asynccontextmanager
async def owner(server, name=None, secret=SECRET):
    """A browser that opens the address with the secret."""
    jar = aiohttp.CookieJar(unsafe=True)
    jar.update_cookies({"zermelo-guest": name} if name else {})
    async with aiohttp.ClientSession(server.address, cookie_jar=jar) as session:
        page = await session.get("/library", params={"owner": secret})
        assert ("owner" in page.url.query) == (secret != SECRET)
        yield Guest(session, name)


async def listed(person, query=""):
    return [it["pairing"] for it in (await person.ask("GET", f"library?{query}"))["entries"]]


@awaited
async def test_with_no_host_every_browser_has_the_terminals_library(serve, profile):
    server = serve(secret=None)
    async with guest(server) as one, aiohttp.ClientSession(server.address) as cookieless:
        await one.ask("POST", "library", data=PRIVATE)
        assert await listed(Guest(cookieless, "")) == ["Private – Black"]
    assert profile.library.page().total == 1 and not (profile.folder / "guests").exists()


@awaited
async def test_only_the_secret_makes_an_owner_and_no_crowd_keeps_them_out(serve):
    server = serve(limits=Limits(guests=1, visitors=1))
    async with guest(server) as local, owner(server) as me, owner(server, secret="é") as other:
        board = await local.sit()
        await hear(board, "position")
        await me.ask("POST", "library", data=PRIVATE)
        assert await listed(me) == ["Private – Black"] and await listed(local) == []
        assert "full" in await other.ask("GET", "library")
        assert (await local.ask("GET", "guests")).startswith("403")
    assert owners_secret(server.folder) == owners_secret(server.folder) != SECRET


@awaited
async def test_a_visit_that_stores_nothing_leaves_nothing(serve):
    server = serve()
    async with guest(server) as me:
        for path in ("session", "library", "in-progress", "tournaments", "variants"):
            assert not isinstance(await me.ask("GET", path), str)
        await me.ask("POST", "puzzles/next")
        await me.ask("PATCH", "settings", {"name": ""})
        await me.ask("POST", "library", data="1. e5 *")
        assert not (server.folder / "guests").exists()


@awaited
async def test_an_empty_library_gives_way_to_a_new_guest(serve):
    server = serve(limits=Limits(guests=1))
    (server.folder / "guests" / GUS).mkdir(parents=True)
    async with guest(server) as me:
        assert (await me.ask("POST", "library", data=PRIVATE))["added"] == 1
        assert [path.name for path in (server.folder / "guests").iterdir()] == [me.name]


@awaited
async def test_a_guest_who_comes_back_as_the_owner_brings_games_and_invitations(serve, tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "data")
    server = serve()
    async with guest(server, FRIEND) as friend, owner(server, GUS) as me:
        session = await me.ask("GET", "session")
        assert "2 games that this browser had kept apart" in session["warnings"][0]
        assert session["settings"]["name"] == "Ann Lee"
        assert (await listed(me, "words=private"), await listed(me, "words=gus")) == (
            ["Private – Black"],
            ["Gus – Yellow"],
        )
        assert (await me.ask("GET", "guests?removed=true"))["total"] == 1
        assert await listed(friend) == ["Gus – Yellow"]
        seat = await friend.session.ws_connect(f"/ws/invite/{ACCEPTED}")
        assert await hear(seat, "side") == 1
        wrong = await friend.session.ws_connect(f"/ws/invite/{MISNUMBERED}")
        assert "no such invitation" in await hear(wrong, "closed")


@awaited
async def test_an_invitation_dies_with_its_library(serve):
    server = serve()
    async with guest(server) as host, guest(server) as friend:
        token = await hear(await host.sit(invite=1), "invitation")
        shutil.rmtree(server.folder / "guests" / host.name)
        assert (await host.ask("POST", "library", data=PRIVATE))["first"] == [1]
        seat = await friend.session.ws_connect(f"/ws/invite/{token}")
        assert "not there any more" in await hear(seat, "closed")


@awaited
async def test_a_friend_is_named_and_keeps_the_game_with_its_result(server):
    async with guest(server) as host, guest(server) as friend:
        await friend.ask("PATCH", "settings", {"name": "Bo"})
        board = await host.sit(invite=1)
        token = await hear(board, "invitation")
        assert await listed(host) == ["White – Black"]
        seat = await friend.session.ws_connect(f"/ws/invite/{token}")
        assert (await hear(seat, "tags"))["Black"] == "Bo"
        await seat.close()
        assert (
            await hear(await friend.session.ws_connect("/ws/game/1"), "moved") == f"/invite/{token}"
        )
        await board.send_json({"type": "play", "move": "e4"})
        await hear(board, "outcome", {"type": "resign"})
        await host.ask("DELETE", "games/1")
        assert await listed(friend, "words=0-1") == ["White – Bo"]
        assert await hear(await friend.session.ws_connect("/ws/game/1"), "own") == 1


@awaited
async def test_other_programs_cookies_and_plain_mistakes(server):
    async with guest(server) as me:
        others = "; ".join(f'c{n}={{"a": "{"x" * 3000}"}}' for n in range(20))
        headers = {"Cookie": f"{others}; zermelo-guest={me.name}"}
        assert (await me.ask("GET", "library", headers=headers))["total"] == 0
        seats = [LEVELS[0], {"kind": "rating", "name": "100"}]
        plan = {"game": "nim", "seats": seats, "pairs": 1, "clock": "1"}
        refusal = await me.ask("POST", "tournaments", plan)
        assert refusal == "400 a rating is from 400 to 3000, not '100'"


@awaited
async def test_a_file_of_bad_games_is_given_up(serve):
    async with guest(serve(limits=Limits(bad_games=20))) as me:
        imported = await me.ask("POST", "library", data=gzip.compress(b"1. e5 *\n\n" * 30_000))
        assert "20 could not be read. The rest was left out" in imported["text"]


@pytest.mark.parametrize("cause", ["the page goes", "the server stops"])
@awaited
async def test_an_import_stops_when(serve, monkeypatch, cause):
    server, begun, read, games = serve(secret=None), threading.Event(), GameEntry.read, []

    def slowly(entry):
        begun.set()
        games.append(threading.Event().wait(0.01))
        return read(entry)

    monkeypatch.setattr(GameEntry, "read", slowly)
    async with guest(server) as me:
        upload = asyncio.create_task(me.ask("POST", "library", data="1. e4 *\n\n" * 5000))
        await asyncio.to_thread(begun.wait)
        if cause == "the page goes":
            upload.cancel()
            assert (await me.ask("POST", "library", data=PRIVATE))["added"] == 1
        else:
            await asyncio.to_thread(server.stop)
            assert "the import was stopped" in (await upload)["text"]
            await asyncio.to_thread(server.start)
    assert len(games) < 5000
