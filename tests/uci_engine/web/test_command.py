import http.client
import os
import re
import socket
import subprocess
import sys

import pytest

from uci_engine.cli import main
from uci_engine.web.server import addresses, print_invitation


def test_the_command_serves_on_loopback_and_takes_a_new_visitor_to_its_game(tmp_path):
    command = [sys.executable, "-m", "uci_engine", "play", "nim", "--web", "--port", "0"]
    environment = {**os.environ, "ZERMELO_DATA_DIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/\?game=nim ", server.stdout.readline())[1]
            connection = http.client.HTTPConnection("127.0.0.1", int(port))
            connection.request("GET", "/")
            assert connection.getresponse().getheader("Location") == "/?game=nim"
            connection.close()
        finally:
            server.terminate()
        assert server.stdout.read() == ""


def test_only_a_server_that_others_can_reach_has_an_address_for_them(capsys):
    assert addresses("localhost", "127.0.0.1", 81) == ("http://localhost:81", "")
    assert addresses("192.0.2.7", "192.0.2.7", 81) == ("http://192.0.2.7:81",) * 2
    own, public = addresses("0.0.0.0", "0.0.0.0", 81)
    assert own == "http://127.0.0.1:81"
    assert re.fullmatch(r"http://(?!127\.|0\.).+:81", public)
    print_invitation("http://192.0.2.7:81")
    first, *code = capsys.readouterr().out.splitlines()
    assert first.endswith("http://192.0.2.7:81")
    assert len(code) > 10
    assert set("".join(code)) == set(" ▀▄█")


def test_a_port_that_is_taken_is_reported(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["play", "--web", "--port", str(taken.getsockname()[1])]) == 1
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
        main(["play", *arguments])
    assert cause in capsys.readouterr().err
