"""What the server refuses, and its limits. These need no browser."""

import asyncio
import functools
import secrets
from contextlib import asynccontextmanager

import aiohttp
import pytest

from uci_engine.web.limits import Limits

PATIENCE = 60
PEOPLE = [{}, {}]
LEVELS = [{"kind": "level", "name": name} for name in ("Pawn", "Rook")]


def awaited(test):
    return functools.wraps(test)(
        lambda **given: asyncio.run(asyncio.wait_for(test(**given), PATIENCE))
    )


class Guest:
    def __init__(self, session, name):
        self.session, self.name = session, name

    async def ask(self, method, path, body=None, **options):
        """The answer, or for a refusal its status and text."""
        async with self.session.request(method, f"/api/{path}", json=body, **options) as response:
            return (
                await response.json()
                if response.ok
                else f"{response.status} {await response.text()}"
            )

    async def sit(self, game="chess", **wish):
        made = await self.ask("POST", "games", {"game": game, "seats": PEOPLE, **wish})
        return await self.session.ws_connect(f"/ws/game/{made['id']}")


@asynccontextmanager
async def guest(server, name=None):
    name = name or secrets.token_hex(16)
    headers = {"Cookie": f"zermelo-guest={name}"}
    async with aiohttp.ClientSession(server.address, headers=headers) as session:
        yield Guest(session, name)


async def hear(socket, key, command=None):
    """The next message, or change, that has something under this key."""
    if command:
        await socket.send_json(command)
    while True:
        message = await socket.receive_json()
        if found := message.get(key) or message.get("changes", {}).get(key):
            return found


@awaited
async def test_only_its_own_page_is_answered_and_it_cannot_be_framed(server):
    async with guest(server) as me:
        for headers in (
            {"Origin": "http://elsewhere.test"},
            {"Origin": "null"},
            {"Host": "elsewhere.test"},
        ):
            assert (await me.ask("GET", "session", headers=headers)).startswith("403")
            with pytest.raises(aiohttp.WSServerHandshakeError):
                await me.session.ws_connect("/ws/game/1", headers=headers)
        page = await me.session.get("/library", headers={"Cookie": "zermelo-guest=../elsewhere"})
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        cookie = page.cookies["zermelo-guest"]
        assert cookie["httponly"] and len(bytes.fromhex(cookie.value)) == 16
        assert (await me.session.get("/static/..%2Fserver.py")).status == 404


@awaited
async def test_only_a_trusted_visitor_names_a_file_or_a_program(server, serve, tmp_path):
    game, mark = tmp_path / "game.py", tmp_path / "ran"
    game.write_text(f"open({str(mark)!r}, 'w')")
    saved = {"path": str(tmp_path / "saved.pgn")}
    async with guest(server) as me:
        for path in ("engines", "library/open", "games/1/save"):
            assert (await me.ask("POST", path, {"command": "x", **saved})).startswith("403")
        assert "no setting" in await me.ask("PATCH", "settings", {"engines": {"a": "x"}})
        wish = {"game": str(game), "seats": LEVELS, "pairs": 1, "clock": "1"}
        for path in ("games", "position", "tournaments", f"library?game={game}"):
            assert "not by a file" in await me.ask("POST", path, wish)
        await me.ask("POST", "library", data=f'[Variant "{game}"]\n\n1. a1 *')
        seats = [{}, {"kind": "engine", "name": "x"}]
        assert "not listed" in await me.ask("POST", "games", {"game": "chess", "seats": seats})
    assert not mark.exists()

    trusting = serve(trusted=True)
    async with guest(trusting) as me, guest(trusting) as other:
        await me.ask("POST", "games", {"game": "chess", "moves": ["e2e4"]})
        assert await other.ask("POST", "games/1/save", saved) == {}
        assert "exists already" in await other.ask("POST", "games/1/save", saved)
        assert (await me.ask("POST", "library/open", saved))["added"] == 1


@awaited
async def test_a_guest_plays_the_hosts_engine_without_seeing_its_command(serve, program):
    command = program("stockfish")
    async with guest(serve(trusted=True)) as host:
        (name,) = (await host.ask("POST", "engines", {"command": command}))["engines"]
    async with guest(serve()) as me:
        session = await me.ask("PATCH", "settings", {"move_time": 0.05, "pace": 0})
        assert session["engines"] == [name] and command not in str(session)
        assert await hear(await me.sit(seats=[{"kind": "engine", "name": name}, {}]), "cursor") == 1


@awaited
async def test_an_invited_friend_commands_one_seat_and_no_more(server):
    async with guest(server) as host, guest(server) as friend, guest(server) as stranger:
        board = await host.sit(invite=1)
        token = await hear(board, "invitation")
        assert len(token) >= 22
        assert "<svg" in await (await host.session.get(f"/api/invitations/{token}/qr.svg")).text()
        seat = await friend.session.ws_connect(f"/ws/invite/{token}")
        assert host.name not in await seat.receive_str()
        assert "not your turn" in await hear(seat, "refused", {"type": "play", "move": "e4"})
        assert "wait" in await hear(seat, "refused", {"type": "analyse"})
        await hear(seat, "outcome", {"type": "resign"})
        assert "Only the player" in await hear(seat, "refused", {"type": "reseat", "seats": LEVELS})
        assert await friend.ask("DELETE", "games/1") == {}
        assert (await host.ask("GET", "library"))["total"] == 1
        assert (await friend.session.get(f"/api/invitations/{token}/download")).ok
        assert (await stranger.ask("GET", f"invitations/{token}/download")).startswith("403")
        wrong = await stranger.session.ws_connect(f"/ws/invite/{token[:-1]}")
        assert "no such invitation" in await hear(wrong, "closed")
        await host.ask("DELETE", "games/1")
        assert await hear(seat, "closed")


@awaited
async def test_nonsense_is_refused_and_changes_nothing(server):
    async with guest(server) as me:
        board = await me.sit()
        for text in (
            "{",
            "[]",
            '{"type": "fly"}',
            '{"type": "go_to", "node": -1}',
            "[" * 10**5,
            '{"type": "play", "move": "\\ud800"}',
        ):
            await board.send_str(text)
            assert await hear(board, "refused")
        assert await hear(board, "cursor", {"type": "play", "move": "e4"}) == 1
        attempt = {"game": "reversi", "origin": None, "target": "z9"}
        requests = [
            ("POST", "games", {"game": "chess", "start": "8/8"}),
            ("POST", "games", {"game": "nim", "clock": "soon"}),
            ("POST", "games", {"game": "halma:players=1", "invite": 1}),
            ("POST", "position/refusal", attempt),
            (
                "POST",
                "position/arrange",
                {"game": "nim", "mover": 0, "cells": [{"name": "1.1", "piece": 7}]},
            ),
            ("POST", "position/refusal", {"game": "checkers", "origin": "b1", "target": "a2"}),
            ("DELETE", "games/x", None),
            ("POST", "puzzles/9", {"played": 0}),
            ("POST", "tournaments", {"game": "nim", "seats": LEVELS[:1], "pairs": 1, "clock": "1"}),
            ("POST", "tournaments", {"game": "nim", "seats": LEVELS, "pairs": 0, "clock": "1"}),
            ("PATCH", "settings", {"pace": -1}),
            ("GET", "library?page=last", None),
            ("GET", "tournaments/3/download", None),
        ]
        for request in requests:
            assert (await me.ask(*request)).startswith("400"), request


@awaited
async def test_a_large_paste_is_read_and_one_past_the_limit_is_refused(serve):
    async with guest(serve(limits=Limits(upload_bytes=5_000_000, storage_bytes=100_000))) as me:
        padding = "\n" + " " * 999
        assert (await me.ask("POST", "library", data="1. e4 *" + padding * 900))["added"] == 1
        large = aiohttp.payload.BytesPayload(b" " * 5_000_001)
        assert (
            await me.ask("POST", "library", data=large)
            == "413 That is too large: the limit is 5 MB."
        )
        games = "".join(f'[Round "{n}"]\n\n1. d4 *\n\n' for n in range(90_000))
        imported = await me.ask("POST", "library", data=games)
        assert 0 < imported["added"] < 90_000 and "full, at 0.1 MB" in imported["text"]


@awaited
async def test_searches_are_counted_and_an_abandoned_one_stops(serve):
    server = serve(limits=Limits(searches=(1, 2), reviews=(1, 1), boards=(3, 9), visitors=3))
    analyse, review = {"type": "analyse"}, {"type": "review"}
    async with guest(server) as a, guest(server) as b, guest(server) as c, guest(server) as d:
        first, second = await a.sit(), await b.sit()
        for board in (first, second):
            await hear(board, "analysis", analyse)
        long_game = ["g1f3", "g8f6", "b1c3", "b8c6", "a2a3", "a7a6", "h2h3", "h7h6", "a1b1", "a8b8"]
        another = await a.sit(moves=long_game)
        assert "as one visitor may: 1" in await hear(another, "queued", analyse)
        game = await c.sit(seats=[{}, LEVELS[1]])
        assert "that it takes: 2" in await hear(game, "queued", analyse)
        await another.send_json(review)
        await hear(another, "review")
        await game.send_json({"type": "analyse", "lines": 0})
        assert "reviews" in await hear(game, "queued", review)
        await game.send_json({"type": "review", "on": False})
        await game.send_json({"type": "play", "move": "e4"})
        while await hear(game, "cursor") != 2:
            pass
        third = await a.sit()
        assert "open boards" in await hear(await a.sit(), "busy")
        assert (
            await d.ask("GET", "session") == "429 The server is full: it takes 3 visitors at once."
        )

        await first.close()
        assert await hear(another, "analysis")
        for board in (second, another, third, game):
            await board.close()
        while server.site.workers._jobs or server.site.sockets:
            await asyncio.sleep(0.02)
        assert await hear(await d.sit(), "analysis", analyse)


@awaited
async def test_requests_guests_and_tournaments_are_limited(serve):
    server = serve(limits=Limits(requests_a_second=2, guests=2))
    plan = {"game": "nim", "seats": LEVELS, "pairs": 250, "clock": "10"}
    async with guest(server) as a, guest(server) as b, guest(server) as c:
        await a.ask("PATCH", "settings", {"name": "A"})
        answers = await asyncio.gather(*(a.ask("GET", "session") for _ in range(40)))
        assert "429 That is too fast: the limit is 2 requests a second." in answers
        assert "at most 500 games" in await b.ask("POST", "tournaments", plan | {"pairs": 251})
        assert "at most 300+5" in await b.ask("POST", "tournaments", plan | {"clock": "3600"})
        assert await b.ask("POST", "tournaments", plan) == {"id": 1}
        assert "running tournaments" in await b.ask("POST", "tournaments", plan)
        assert "2 guests" in await c.ask("POST", "games", {"game": "nim"})
