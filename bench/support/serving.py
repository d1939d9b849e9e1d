"""The web page's server in a process of its own, and a visitor's end of its socket."""

import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import psutil

from movegen.errors import InputError
from uci_engine.web.identity import COOKIE


@contextmanager
def running_server(folder: str, port: int = 0) -> Iterator[tuple[str, psutil.Process]]:
    """Its address and its process. It keeps its games in `folder`."""
    command = [sys.executable, "-P", "-m", "uci_engine", "play", "--web", "--port", str(port)]
    command += ["--host", "127.0.0.1"]  # So that each visitor is a guest.
    environment = {**os.environ, "ZERMELO_DATA_DIR": folder}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout
            if not (address := re.search(r"http://[\d.:]+", server.stdout.readline())):
                raise InputError("the server did not start")
            yield address[0], psutil.Process(server.pid)
        finally:
            server.terminate()


def new_visitor(address: str) -> aiohttp.ClientSession:
    """With a library of their own."""
    headers = {"Cookie": f"{COOKIE}={secrets.token_hex(16)}"}
    return aiohttp.ClientSession(address, headers=headers, raise_for_status=True)


async def hear(socket: Any, table: dict[str, Any]) -> None:
    """Bring a copy of the table's state up to date by one message."""
    received = await socket.receive()
    if received.type is not aiohttp.WSMsgType.TEXT:
        raise aiohttp.ServerDisconnectedError
    message = received.json()
    table.update(message.get("changes", {}))
    if cause := message.get("refused") or message.get("closed") or table.get("trouble"):
        raise InputError(cause)
