"""What a double-click does: it starts one server for each data folder, and shows its page."""

import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from movegen.errors import InputError
from uci_engine.profile.profile import default_folder
from uci_engine.web.server import DEFAULT_HOST, DEFAULT_PORT, has_screen, make_app, run
from uci_engine.web.site import Options

_POLL_SECONDS = 0.1
_PATIENCE = 60
"""Seconds, for another copy that is starting or stopping."""


def open_games() -> int:
    folder = default_folder()
    lock, notice = FileLock(folder / "desktop.lock"), folder / "desktop.port"
    # Where the folder cannot be written to, play goes on without it, and the page says so.
    with suppress(OSError):
        if port := _claim(lock, notice):
            print(f"Zermelo is already running, at {_address(port)}", flush=True)
            _show(port)
            return 0
    try:
        _serve(folder, notice)
    finally:
        lock.release()
    return 0


def _claim(lock: FileLock, notice: Path) -> int | None:
    """Takes the lock, or else finds the port of the copy that holds it."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(_POLL_SECONDS)
            notice.unlink(missing_ok=True)  # One that was killed has left it behind.
            return None
        with suppress(OSError, ValueError):
            return int(notice.read_bytes())
    raise InputError(f"another copy is running, but {notice} does not say where")


def _serve(folder: Path, notice: Path) -> None:
    try:
        listener = socket.create_server((DEFAULT_HOST, DEFAULT_PORT))
    except OSError:
        listener = socket.create_server((DEFAULT_HOST, 0))
    port = listener.getsockname()[1]

    def announce() -> None:
        with suppress(OSError):
            notice.write_text(str(port))
        print(f"Zermelo is at {_address(port)} until you choose Quit there, or close this window.")
        print("To use it in a chess program, give that program this file as a UCI engine.")
        threading.Thread(target=_show, args=[port], daemon=True).start()

    async def withdraw(_: object) -> None:
        with suppress(OSError):
            notice.unlink()

    app = make_app(Options(folder=folder, desktop=True))
    app.on_shutdown.insert(0, withdraw)
    run(app, listener, announce)


def _show(port: int) -> None:
    if has_screen():
        webbrowser.open(_address(port))


def _address(port: int) -> str:
    return f"http://{DEFAULT_HOST}:{port}/"
