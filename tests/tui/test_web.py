import asyncio
import http.client
import os
import re
import socket
import subprocess
import sys
import time

import aiohttp
import pytest

from tests.tui.driving import PATIENCE, until
from uci_engine.tui.command import main
from uci_engine.tui.storage import Storage


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The port of `zermelo play tictactoe --web`, and the folder where its guests' games go."""
    folder = tmp_path_factory.mktemp("served")
    command = [sys.executable, "-m", "uci_engine", "play", "tictactoe", "--web", "--port", "0"]
    environment = {**os.environ, "ZERMELO_DATA_DIR": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())
            yield int(address[1]), folder / "guests"
        finally:
            server.terminate()


def moves_kept(folder):
    record = Storage(folder).game_in_progress("tictactoe")
    return record.moves if record else ()


def test_a_click_in_chromium_makes_a_move_and_the_engine_answers(served, program):
    playwright = pytest.importorskip("playwright.sync_api")
    port, folder = served
    frames, requests = [], []

    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            page.wait_for_timeout(100)

    def shown(text):
        return any(text.encode() in data for data in frames if isinstance(data, bytes))

    def moves():
        return moves_kept(folder / name)

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 800, "height": 480})
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda ws: ws.on("framereceived", lambda data: frames.append(data)))
        page.goto(f"http://127.0.0.1:{port}")
        (name,) = (cookie["value"] for cookie in page.context.cookies())
        wait_for(lambda: shown("X to move"))
        page.keyboard.press("z")
        wait_for(lambda: shown("Enter plays it"))
        page.keyboard.press("Backspace")
        page.mouse.click(200, 240)
        wait_for(lambda: len(moves()) == 2)
        browser.close()
    assert moves()[0] == "b2"
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in requests)


async def name_given(session, cookie=""):
    async with session.get("/", headers={"Cookie": f"zermelo-guest={cookie}"}) as response:
        return response.cookies["zermelo-guest"].value


async def test_each_browser_has_a_game_of_its_own(served):
    port, folder = served

    async def play(move):
        name = await name_given(session)
        async with session.ws_connect("/ws", headers={"Cookie": f"zermelo-guest={name}"}) as page:
            async with asyncio.timeout(PATIENCE):
                while b"X to move" not in await page.receive_bytes():
                    pass
            await page.send_json(["stdin", f"{move}\r"])
            await until(lambda: moves_kept(folder / name))
        return name

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        names = [await play("a1"), await play("c3")]
        assert await name_given(session, names[0]) == names[0]
        assert re.fullmatch("[0-9a-f]{32}", await name_given(session, "../elsewhere"))
    assert [moves_kept(folder / name)[0] for name in names] == ["a1", "c3"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Origin": "http://elsewhere.test"}, 403), ({"Host": "elsewhere.test"}, 403)],
)
def test_only_its_own_page_is_answered(served, headers, status):
    connection = http.client.HTTPConnection("127.0.0.1", served[0])
    connection.request("GET", "/", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_port_that_is_taken_is_reported(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--web", "--port", str(taken.getsockname()[1])]) == 1
    assert "cannot listen" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["go"], "unknown game 'go'"),
        (["--port", "80"], "need --web"),
        (["--web", "--port", "70000"], "from 0 to 65535"),
        ([], "needs a terminal"),
    ],
)
def test_bad_command_lines(capsys, arguments, cause):
    with pytest.raises(SystemExit):
        main(arguments)
    assert cause in capsys.readouterr().err
