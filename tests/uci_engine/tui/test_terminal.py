"""`zermelo play` as a process, on a real terminal."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.uci_engine.table.playing import PATIENCE

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals of this kind")


@contextmanager
def playing(profile):
    """The process, and a function that types at it and waits for some words."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "uci_engine", "play", "tictactoe"]
    environment = os.environ | {"ZERMELO_DATA_DIR": str(profile.folder), "TERM": "xterm-256color"}

    def converse(keys, awaited):
        os.write(ours, keys)
        heard = b""
        while awaited not in heard:
            assert select.select([ours], [], [], PATIENCE)[0], heard
            heard += os.read(ours, 65536)

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=environment, **streams) as process:
        os.close(theirs)
        try:
            yield process, converse
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.slow
def test_a_move_that_was_drawn_outlives_a_kill_and_quitting_is_clean(profile):
    with playing(profile) as (_, converse):
        converse(b"", b"X to move.")
        converse(b"b2\r", b"O to move.")
    with playing(profile) as (process, converse):
        converse(b"", b"O to move.")
        leaves_the_alternate_screen = b"\x1b[?1049l"
        converse(b"\x11", leaves_the_alternate_screen)
        assert process.wait(PATIENCE) == 0
    assert [profile.record(each.id).main_line for each in profile.library.page().entries] == [
        ["b2"]
    ]
