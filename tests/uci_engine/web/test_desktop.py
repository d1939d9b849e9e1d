"""The download's way in, run by this Python in place of the frozen one."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.uci_engine.web.driving import DESKTOP, Person

PROGRAM = """
import sys, webbrowser
from bench.bundle import frozen
from uci_engine.web import desktop
webbrowser.open = lambda address: print("Opened", address, flush=True)
desktop.DEFAULT_PORT = {port}
sys.exit(frozen.main())
"""


@pytest.fixture
def double_click(tmp_path):
    """Returns the process, what it said and the address that it opened. Its port is taken."""
    with ExitStack() as stack:
        taken = stack.enter_context(socket.create_server(("127.0.0.1", 0)))

        def start(folder=tmp_path / "data"):
            process = subprocess.Popen(
                [sys.executable, "-c", PROGRAM.format(port=taken.getsockname()[1])],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                text=True,
                env={**os.environ, "ZERMELO_DATA_DIR": str(folder), "BROWSER": "any"},
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            said = ""
            while not (opened := re.search(r"Opened (\S+)/\n", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            return process, said, opened[1]

        yield start


@pytest.mark.slow
def test_a_second_start_finds_the_first_and_the_page_quits(double_click, browser, tmp_path):
    first, _, address = double_click()
    second, said, again = double_click()
    assert (again, "already running" in said, second.wait(60)) == (address, True, 0)

    person = Person(browser, address, DESKTOP)
    person.start("nim")
    refusal = person.context.request.post("/api/engines", data={"command": "no-such-engine"})
    assert refusal.status == 403
    person.page.set_viewport_size({"width": 390, "height": 844})
    leave = person.page.get_by_role("button", name="Quit")
    box = leave.bounding_box()
    assert box["x"] + box["width"] <= 390
    leave.click()
    person.page.get_by_role("dialog").get_by_role("button", name="Quit").click()
    person.page.get_by_text("Zermelo has stopped").wait_for()
    assert (first.wait(60), person.faults) == (0, [])
    person.context.close()
    assert not (tmp_path / "data" / "guests").exists()


@pytest.mark.slow
def test_a_copy_that_was_killed_is_not_taken_for_a_running_one(double_click):
    first, _, _ = double_click()
    first.kill()
    first.wait()
    assert "already running" not in double_click()[1]


def test_it_starts_though_its_folder_cannot_be_made(double_click, tmp_path):
    (tmp_path / "file").touch()
    assert "Zermelo is at" in double_click(tmp_path / "file" / "data")[1]


def test_no_other_server_can_be_stopped_from_its_page(visit):
    person = visit()
    person.page.goto("/")
    person.page.get_by_text("Mancala").first.wait_for()
    assert not person.page.get_by_role("button", name="Quit").count()
    assert person.context.request.post("/api/quit").status == 403
