"""Importing and exporting by each program, in a process of its own, and what that costs."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from movegen.errors import InputError, excerpt
from uci_engine.catalogue.compiling import OWN_ARGUMENTS
from uci_engine.client.programs import find_program

_POLL_SECONDS = 0.025
_SCID_IMPORT = """
set base [sc_base create [lindex $argv 0]]
sc_base import $base [lindex $argv 1]
sc_base close $base
exit
"""
_SCID_EXPORT = """
sc_base open [lindex $argv 0]
sc_base export filter PGN [lindex $argv 1] -comments 1 -variations 1
exit
"""


class Cost(NamedTuple):
    wall: float
    processor: float
    """Both in seconds, from start to exit."""
    memory: int
    """The most bytes that were resident."""


class Program:
    """It keeps whatever it makes in `folder`."""

    name: str

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()

    def take(self, games: Path) -> Cost:
        raise NotImplementedError

    def give(self, games: Path, out: Path) -> Cost:
        """Write the games that it took."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())

    def run(self, *command: str | Path) -> Cost:
        return _cost(command, {**os.environ, "ZERMELO_DATA_DIR": str(self.folder)})


class Zermelo(Program):
    name = "Zermelo"

    def take(self, games: Path) -> Cost:
        return self.command("import", games)

    def give(self, games: Path, out: Path) -> Cost:
        return self.command("search", "--pgn", out)

    def command(self, *words: str | Path) -> Cost:
        return self.run(sys.executable, *OWN_ARGUMENTS, "library", *words)


class Scid(Program):
    name = "Scid"
    most_games = 500_000
    """It has room for 2**19 names of sites, and each of lichess's games has its own."""

    def take(self, games: Path) -> Cost:
        return self._script(_SCID_IMPORT, games)

    def give(self, games: Path, out: Path) -> Cost:
        return self._script(_SCID_EXPORT, out)

    def _script(self, text: str, file: Path) -> Cost:
        (script := self.folder / "script.tcl").write_text(text)
        return self.run(_found("tkscid"), script, self.folder / "base", file)


class PgnExtract(Program):
    """It has no store: it checks a file, and writes one by reading it again."""

    name = "pgn-extract"

    def take(self, games: Path) -> Cost:
        return self.run(_found("pgn-extract"), "--quiet", "-s", "-r", games)

    def give(self, games: Path, out: Path) -> Cost:
        return self.run(_found("pgn-extract"), "--quiet", "-s", "-o", out, games)


def _found(name: str) -> str:
    if not (path := find_program(name)):
        raise InputError(f"{name} is not installed; --alone does without it")
    return path


def _cost(command: Sequence[str | Path], environment: dict[str, str]) -> Cost:
    memory, done, before, began = 0, threading.Event(), os.times(), time.perf_counter()
    process = psutil.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )

    def watch() -> None:
        nonlocal memory
        with suppress(psutil.Error):
            while not done.wait(_POLL_SECONDS):
                memory = max(memory, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    _, errors = process.communicate()
    wall, after = time.perf_counter() - began, os.times()
    done.set()
    if process.returncode:
        raise InputError(f"{command[0]} failed: {excerpt(errors.decode(errors='replace'), 400)}")
    return Cost(wall, sum(after[2:4]) - sum(before[2:4]), memory)
